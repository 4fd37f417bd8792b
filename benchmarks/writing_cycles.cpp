// The sketch behind writing_cycles.py, which puts PROMPTS before it. It runs in the simulator.

#include <avr/sleep.h>
#include <fg_sentences.h>
#include <notes_model.h>

#include "marks.h"

fg_state state;
fg_sentence sentence = FG_DEFAULT_SENTENCE;
char prompt[97], word_[FG_WORD_SIZE];

// Until the first word is ready to print.
__attribute__((noinline, noclone)) void timeStart() {
    mark(START);
    fg_start_sentence(&state, &sentence, prompt);
    fg_next_in_sentence(&state, &sentence, word_);
    mark(COUNTED);
}

// Each prompt, with so many characters left to write in; 0 is no width.
void timePrompts(const char *prompts, uint8_t room) {
    for (; pgm_read_byte(prompts); prompts += strlen(prompt) + 1) {
        strcpy_P(prompt, prompts);
        sentence.width = room ? strlen(prompt) + room : 0;
        timeStart();
    }
}

// The first word of every class, and so the largest classes too.
void timeWords(uint8_t width) {
    sentence.width = width;
    for (uint8_t word_class = FG_FIRST_WORD_CLASS; word_class < fg_byte(state.image + FG_AT_CLASSES); word_class++) {
        fg_spell(&state, word_class << 8, word_);
        if (fg_write_about(&state, &sentence, word_)) timeStart();
    }
}

void setup() {
    noInterrupts();
    fg_open(&state, notes_model());
    announceSeries(PSTR("nothing\n"));
    mark(START);
    mark(COUNTED);

    announceSeries(PSTR("No prompt\n"));
    for (uint16_t left = 400; left; left--) timeStart();
    announceSeries(PSTR("No prompt, widths from 1 to 80\n"));
    for (sentence.width = 80; sentence.width; sentence.width--) timeStart();
    announceSeries(PSTR("The start of a sentence\n"));
    timePrompts(STARTS, 0);
    announceSeries(PSTR("A question\n"));
    timePrompts(QUESTIONS, 0);
    announceSeries(PSTR("A word to hold, with and without a width\n"));
    *prompt = 0;
    timeWords(0);
    timeWords(12);
    timeWords(32);
    announceSeries(PSTR("Awkward prompts, words and widths together\n"));
    strcpy_P(prompt, AWKWARD);
    timeWords(strlen(prompt) + 24);
    fg_write_about(&state, &sentence, "");
    for (uint8_t room = 0; room <= 32; room += 8) {
        timePrompts(STARTS, room);
        timePrompts(AWKWARD, room);
    }
    sleep_enable();
    sleep_cpu();
}

void loop() {}
