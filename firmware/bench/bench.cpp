// The sketch behind `flashgram bench`. It runs in the simulator.

#include <Arduino.h>
#include <avr/sleep.h>
#include <fg_sentences.h>
#include <notes_model.h>

#include "marks.h"

#define NOINLINE __attribute__((noinline, noclone))

extern "C" fg_result baseline_next(fg_state *state, char *text);

namespace {

const uint16_t MANY_WORDS = 20000, SOME_WORDS = 2000, FEW_WORDS = 300, TYPED_WORDS = 50;

fg_state state;
char spelling[FG_WORD_SIZE];
char typed[3 * FG_WORD_SIZE];

void beginSeries(const char *name) {
    announceSeries(name);
    fg_seed(&state, 1);
    fg_prompt(&state, "");
}

typedef fg_result (*Kernel)(fg_state *, char *);

// The kernel is called through a pointer, so that the compiler cannot fit it to this one use.
NOINLINE void timeWords(const char *name, Kernel volatile kernel, uint16_t words, uint16_t temperature, uint8_t topK) {
    beginSeries(name);
    state.temperature = temperature;
    state.top_k = topK;
    for (uint16_t calls = 2 * words; words && calls; calls--) {
        Kernel next = kernel;
        mark(START);
        bool written = next(&state, spelling) == FG_OK;
        mark(written ? COUNTED : UNCOUNTED);
        if (written) {
            words--;
        } else {
            fg_prompt(&state, "");
        }
    }
}

// Until the reply can start, after a prompt of unknown words, which is the slowest to look up.
NOINLINE void timeSentences(uint8_t count, uint16_t temperature, uint8_t topK, uint8_t width, bool about) {
    fg_sentence sentence = FG_DEFAULT_SENTENCE;
    state.temperature = temperature;
    state.top_k = topK;
    sentence.width = width;
    fg_spell(&state, about ? FG_FIRST_WORD_CLASS << 8 : FG_END_OF_LINE, spelling);
    fg_write_about(&state, &sentence, spelling);
    while (count--) {
        mark(START);
        fg_start_sentence(&state, &sentence, count % 2 ? "" : "szq rezq");
        mark(COUNTED);
    }
}

inline void timeWriting() {
    beginSeries(PSTR("choosing a sentence\n"));
    timeSentences(10, 100, 0, 0, false);
    beginSeries(PSTR("the same, other settings\n"));
    timeSentences(2, 100, 0, 12, false);
    timeSentences(2, 100, 0, 32, true);
    timeSentences(2, 50, 0, 0, false);
    timeSentences(2, 200, 0, 0, false);
    timeSentences(2, 100, 8, 0, false);
}

NOINLINE void timeSuggestions() {
    static fg_state copy;  // suggesting starts a new line
    fg_guess best[3];
    copy = state;
    mark(START);
    uint8_t found = fg_suggest(&copy, typed, best, 3);
    for (uint8_t i = 0; i < found; i++) fg_spell(&copy, best[i].word, spelling);
    mark(COUNTED);
}

// Each letter and none, after some words that the model lacks: looking for one searches all classes in vain.
void timeAfterUnknownWords(uint8_t words, uint8_t wordSize, char lastLetter) {
    for (char letter = 'a'; letter <= lastLetter; letter++) {
        char *end = typed;
        for (uint8_t left = words; left; left--) {
            memset(end, 'e', wordSize);
            *end = letter;
            end += wordSize;
            *end++ = ' ';
        }
        end[0] = '\0';
        timeSuggestions();
        end[0] = letter;
        end[1] = '\0';
        timeSuggestions();
        strcpy_P(end + 1, PSTR("hzq"));
        timeSuggestions();
    }
}

// Hard cases first; then the model's own lines, asking before each word and after its first letters.
inline void timeTyping() {
    beginSeries(PSTR("three suggestions\n"));
    state.temperature = 100;
    state.top_k = 0;
    timeAfterUnknownWords(0, 0, 'z');
    timeAfterUnknownWords(2, 5, 'z');
    timeAfterUnknownWords(2, 40, 'e');
    timeAfterUnknownWords(15, 5, 'e');
    typed[0] = '\0';
    for (uint16_t i = 0; i < TYPED_WORDS; i++) {
        char word[FG_WORD_SIZE];
        if (fg_next(&state, word) != FG_OK) {
            fg_prompt(&state, "");
            typed[0] = '\0';
            continue;
        }
        size_t size = strlen(typed);
        if (size > FG_WORD_SIZE) memmove(typed, typed + size - FG_WORD_SIZE, FG_WORD_SIZE + 1);
        char *end = typed + strlen(typed);
        for (uint8_t letters = 1; letters <= 4 && word[letters - 1]; letters++) {
            strlcpy(end, word, letters + 1);
            timeSuggestions();
        }
        strcpy(end, word);
    }
}

}  // namespace

void setup() {
    noInterrupts();
    if (fg_open(&state, notes_model()) == FG_OK) {
        beginSeries(PSTR("nothing\n"));
        mark(START);
        mark(COUNTED);

#ifdef BASELINE  // a firmware of its own, as two kernels do not fit beside a full model
        timeWords(PSTR("baseline\n"), baseline_next, MANY_WORDS, 100, 0);
#else
        timeWords(PSTR("default\n"), fg_next, MANY_WORDS, 100, 0);
        timeWords(PSTR("temperature 0.5\n"), fg_next, SOME_WORDS, 50, 0);
        timeWords(PSTR("temperature 0.8\n"), fg_next, SOME_WORDS, 80, 0);
        timeWords(PSTR("temperature 1.5\n"), fg_next, SOME_WORDS, 150, 0);
        timeWords(PSTR("temperature 2\n"), fg_next, SOME_WORDS, 200, 0);
        timeWords(PSTR("greedy\n"), fg_next, FEW_WORDS, 0, 0);
        timeWords(PSTR("top-k 5\n"), fg_next, FEW_WORDS, 100, 5);
        timeTyping();
        if (fg_byte(notes_model().start + FG_AT_PURPOSE) == FG_FOR_WRITING) timeWriting();
#endif
    }
    sleep_enable();
    sleep_cpu();
}

void loop() {}
