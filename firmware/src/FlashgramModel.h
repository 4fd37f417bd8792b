// A model in a sketch: it writes lines and suggests words.
#ifndef FLASHGRAM_MODEL_H
#define FLASHGRAM_MODEL_H

#include <Arduino.h>

#include "FlashgramDisplay.h"
#include "fg_sentences.h"

class Flashgram {
public:
    static const uint8_t MAX_SUGGESTIONS = 5;

    // False if the model is damaged. Until it succeeds, the other calls give nothing.
    bool begin(fg_image model) {
        sentence_.tries = FG_DEFAULT_TRIES;
        sentence_.width = sentence_.about = sentence_.is_off_topic = 0;
        endLine();
        return ready_ = fg_open(&state_, model) == FG_OK;
    }

    // Settings, for after begin(). The same seed gives the same lines.
    void seed(uint32_t seed) { fg_seed(&state_, seed); }
    void setTemperature(float temperature) {  // 0 is greedy; a constant here links no floating-point code
        state_.temperature = constrain(temperature * 100 + 0.5f, 0, FG_MAX_TEMPERATURE);
    }
    void setTopK(long words) { state_.top_k = constrain(words, 0, FG_MAX_TOP_K); }
    void setLength(long tokens) { state_.length = constrain(tokens, 1, 255); }

    // Settings for whole sentences. A width counts the prompt too, and 0 is no limit.
    void setTries(long tries) { sentence_.tries = constrain(tries, 1, 255); }
    void setWidth(long characters) { sentence_.width = constrain(characters, 0, 255); }

    // Makes sentences hold a word; "" ends that. False if the model lacks it.
    bool setAbout(const char *word) { return ready_ && fg_write_about(&state_, &sentence_, word); }

    // Prints the prompt, its plainly sampled continuation and a line end.
    size_t printLine(Print &out, const char *prompt = "") {
        start(prompt);
        return printStarted(out, prompt);
    }

    // The same for a whole sentence. Prints nothing if none has the width and the word.
    size_t printSentence(Print &out, const char *prompt = "") {
        return startSentence(prompt) ? printStarted(out, prompt) : 0;
    }

    // Clears a display, and shows a sentence that fits it when wrapped. False if none was found.
    template <class Screen>
    bool showSentence(FlashgramDisplay<Screen> &display, const char *prompt = "") {
        uint8_t ownWidth = sentence_.width;
        uint16_t width = ownWidth ? ownWidth : 255;
        if (width > display.cells()) width = display.cells();
        bool fits = false;
        for (uint8_t searches = 8; searches && width && !fits; searches--, width -= width / 16) {
            sentence_.width = width;
            fits = startSentence(prompt) && fitsOn(display.unseen(), prompt);
        }
        sentence_.width = ownWidth;
        display.clear();
        if (fits) printStarted(display, prompt);
        endLine();
        return fits;
    }

    // Begins a line for nextWord().
    void start(const char *prompt = "") {
        if (ready_) fg_prompt(&state_, prompt);
        beginLine(prompt, ready_ ? nextPlainly : nullptr);
    }

    // Chooses a whole sentence for nextWord(), which takes an Uno up to a tenth of a second. False if none was found.
    bool startSentence(const char *prompt = "") {
        bool found = ready_ && fg_start_sentence(&state_, &sentence_, prompt) == FG_OK;
        beginLine(prompt, found ? fg_next_in_sentence : nullptr);
        return found;
    }

    // Whether the last sentence's prompt was a question or a finished sentence, with none of the model's topics.
    bool wasOffTopic() const { return ready_ && sentence_.is_off_topic; }

    // The next word with the space before it, or nullptr once the line is over. Valid until the next call.
    const char *nextWord() {
        if (next_ && next_(&state_, &sentence_, word_) != FG_OK) next_ = nullptr;
        bool spaced = spaced_;
        spaced_ = false;
        return next_ ? word_ + (spaced && *word_ == ' ') : nullptr;
    }

    // Finds the likeliest completions of the text's last word, and returns how many. Ends a line in progress.
    uint8_t suggest(const char *text, uint8_t count = 3) {
        fg_guess best[MAX_SUGGESTIONS];
        endLine();
        found_ = ready_ ? fg_suggest(&state_, text, best, count < MAX_SUGGESTIONS ? count : +MAX_SUGGESTIONS) : 0;
        for (uint8_t i = 0; i < found_; i++) suggestions_[i] = best[i].word;
        return found_;
    }

    // The whole word, best first; empty past the last. Valid until the next call.
    const char *suggestion(uint8_t index) {
        if (index >= found_) return "";
        fg_guess guess = {suggestions_[index], 0, nullptr};
        fg_spell_suggestion(&state_, &guess, word_);
        return word_;
    }

    // Where in the text the word begins that a suggestion would replace.
    size_t wordStart(const char *text) const { return ready_ ? fg_unfinished(&state_, text) - text : strlen(text); }

protected:
    void endLine() { next_ = nullptr; }

    fg_state state_;
    bool ready_ = false;
    uint8_t found_ = 0;
    fg_word suggestions_[MAX_SUGGESTIONS];
    char word_[FG_WORD_SIZE];

private:
    // Through a pointer, so that a sketch without sentences does not pay for them.
    typedef fg_result (*Next)(fg_state *, fg_sentence *, char *);
    static fg_result nextPlainly(fg_state *state, fg_sentence *, char *word) { return fg_next(state, word); }

    void beginLine(const char *prompt, Next next) {
        next_ = next;
        spaced_ = *prompt && prompt[strlen(prompt) - 1] == ' ';
    }

    size_t printStarted(Print &out, const char *prompt) {
        size_t size = out.print(prompt);
        while (const char *word = nextWord()) size += out.print(word);
        return size + out.println();
    }

    // A copy of the writer writes the same sentence.
    template <class Screen>
    bool fitsOn(FlashgramDisplay<Screen> unseen, const char *prompt) const {
        Flashgram(*this).printStarted(unseen, prompt);
        return !unseen.overflowed();
    }

    fg_sentence sentence_;
    Next next_ = nullptr;
    bool spaced_ = false;
};

#endif
