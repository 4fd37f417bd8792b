// A model in a sketch: it writes lines and suggests words.
#ifndef FLASHGRAM_MODEL_H
#define FLASHGRAM_MODEL_H

#include <Arduino.h>

#include "fg_kernel.h"

class Flashgram {
public:
    static const uint8_t MAX_SUGGESTIONS = 5;

    // False if the model is damaged. Until it succeeds, the other calls give nothing.
    bool begin(fg_image model) { return ready_ = fg_open(&state_, model) == FG_OK; }

    // Settings, for after begin(). The same seed gives the same lines.
    void seed(uint32_t seed) { fg_seed(&state_, seed); }
    void setTemperature(float temperature) {  // 0 is greedy; a constant here links no floating-point code
        state_.temperature = constrain(temperature * 100 + 0.5f, 0, FG_MAX_TEMPERATURE);
    }
    void setTopK(long words) { state_.top_k = constrain(words, 0, FG_MAX_TOP_K); }
    void setLength(long tokens) { state_.length = constrain(tokens, 1, 255); }

    // Prints the prompt, its continuation and a line end.
    size_t printLine(Print &out, const char *prompt = "") {
        size_t size = out.print(prompt);
        start(prompt);
        while (const char *word = nextWord()) size += out.print(word);
        return size + out.println();
    }

    // Begins a line for nextWord().
    void start(const char *prompt = "") {
        if (ready_) fg_prompt(&state_, prompt);
        writing_ = ready_;
        spaced_ = *prompt && prompt[strlen(prompt) - 1] == ' ';
    }

    // The next word with the space before it, or nullptr once the line is over. Valid until the next call.
    const char *nextWord() {
        writing_ = writing_ && fg_next(&state_, word_) == FG_OK;
        bool spaced = spaced_;
        spaced_ = false;
        return writing_ ? word_ + (spaced && *word_ == ' ') : nullptr;
    }

    // Finds the likeliest completions of the text's last word, and returns how many. Ends a line in progress.
    uint8_t suggest(const char *text, uint8_t count = 3) {
        fg_guess best[MAX_SUGGESTIONS];
        writing_ = false;
        found_ = ready_ ? fg_suggest(&state_, text, best, count < MAX_SUGGESTIONS ? count : +MAX_SUGGESTIONS) : 0;
        for (uint8_t i = 0; i < found_; i++) suggestions_[i] = best[i].word;
        return found_;
    }

    // The whole word, best first; empty past the last. Valid until the next call.
    const char *suggestion(uint8_t index) {
        if (index >= found_) return "";
        fg_spell(&state_, suggestions_[index], word_);
        return word_;
    }

    // Where in the text the word begins that a suggestion would replace.
    size_t wordStart(const char *text) const { return ready_ ? fg_unfinished(&state_, text) - text : strlen(text); }

protected:
    fg_state state_;
    bool ready_ = false, writing_ = false, spaced_ = false;
    uint8_t found_ = 0;
    fg_word suggestions_[MAX_SUGGESTIONS];
    char word_[FG_WORD_SIZE];
};

#endif
