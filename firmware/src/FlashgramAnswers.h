// A model for answers in a sketch: it answers questions, draws cards and completes topics.
#ifndef FLASHGRAM_ANSWERS_H
#define FLASHGRAM_ANSWERS_H

#include "FlashgramConsole.h"
#include "fg_answers.h"

class FlashgramAnswers {
public:
    static const uint8_t MAX_SUGGESTIONS = 5;

    // False if the model is damaged. Until it succeeds, the other calls give nothing.
    bool begin(fg_image model) {
        answer_ = fg_answer();
        found_ = 0;
        return ready_ = fg_open(&state_, model) == FG_OK;
    }

    // Shuffles the cards. The same seed gives the same order.
    void seed(uint32_t seed) {
        fg_seed(&state_, seed);
        answer_.stride = 0;
    }

    // Each chooses what the two calls below print. False if it knows nothing about the question, or has no cards.
    bool ask(const char *question) { return ready_ && fg_ask(&state_, &answer_, question); }
    bool drawCard() { return ready_ && fg_draw_card(&state_, &answer_); }

    // A fortune has no topic, and neither has the answer to a question that asked for nothing but its topic.
    size_t printTopic(Print &out) const { return print(out, answer_.topic); }
    size_t printAnswer(Print &out) const { return print(out, answer_.sentence); }

    // Finds topics that begin as the text does, and returns how many. Each can be printed, or asked for.
    uint8_t suggest(const char *text) {
        return found_ = ready_ ? fg_suggest_topics(&state_, text, suggestions_, MAX_SUGGESTIONS) : 0;
    }
    size_t printSuggestion(Print &out, uint8_t index) const { return index < found_ ? print(out, suggestions_[index]) : 0; }
    void askSuggestion(uint8_t index) {
        if (index < found_) fg_choose_topic(&answer_, suggestions_ + index);
    }

private:
    size_t print(Print &out, fg_passage passage) const {
        char word[FG_WORD_SIZE];
        size_t size = 0;
        while (fg_next_in_passage(&state_, &passage, word) == FG_OK) size += out.print(word);
        return size;
    }

    fg_state state_;
    fg_answer answer_ = fg_answer();
    fg_passage suggestions_[MAX_SUGGESTIONS];
    uint8_t found_ = 0;
    bool ready_ = false;
};

// It answers a line, and draws a card for an empty one.
class FlashgramAnswersConsole : public FlashgramConsoleOf<fg_answers_console, fg_answers_console_start> {};

#endif
