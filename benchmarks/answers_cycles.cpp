// The sketch behind answers_cycles.py, which puts QUESTIONS and AWKWARD before it. It runs in the simulator.

#include <avr/sleep.h>
#include <fg_answers.h>
#include <notes_model.h>

#include "marks.h"

fg_state state;
fg_answer answer;
char line[97], word_[FG_WORD_SIZE];

// Until the first word is ready to print.
void timeQuestions(const char *questions) {
    for (; pgm_read_byte(questions); questions += strlen(line) + 1) {
        strcpy_P(line, questions);
        mark(START);
        fg_ask(&state, &answer, line);
        fg_next_in_answer(&state, &answer, word_);
        mark(COUNTED);
    }
}

void setup() {
    noInterrupts();
    fg_open(&state, notes_model());
    announceSeries(PSTR("nothing\n"));
    mark(START);
    mark(COUNTED);

    announceSeries(PSTR("A card\n"));
    for (uint16_t left = 400; left; left--) {
        mark(START);
        fg_draw_card(&state, &answer);
        fg_next_in_answer(&state, &answer, word_);
        mark(COUNTED);
    }
    announceSeries(PSTR("A question\n"));
    timeQuestions(QUESTIONS);
    announceSeries(PSTR("A full line of awkward words\n"));
    timeQuestions(AWKWARD);
    sleep_enable();
    sleep_cpu();
}

void loop() {}
