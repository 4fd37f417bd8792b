// The sketch behind typing_cycles.py, which puts MESSAGES and UNTIMED_BYTES before it. It runs in the simulator.

#include <avr/sleep.h>
#include <fg_keyboard.h>
#include <notes_model.h>

#include "marks.h"

enum Way { BY_LETTERS, BY_KEYS, NEXT_LETTERS, LEARNING };

const char ALPHABET[] PROGMEM = "abcdefghijklmnopqrstuvwxyz", COMMON_LETTERS[] PROGMEM = "aceorst";
const char DIGITS[] PROGMEM = "23456789";

fg_state state;
fg_keyboard keyboard;
uint8_t memory[1024];
char line[161], keys[FG_WORD_SIZE];

__attribute__((noinline, noclone)) void timeThreeWords(Way way) {
    static char spelling[FG_WORD_SIZE];
    fg_guess best[3];
    mark(START);
    uint8_t found = way == BY_KEYS ? fg_keypad(&keyboard, line, keys, best, 3) : fg_complete(&keyboard, line, best, 3);
    for (uint8_t i = 0; i < found; i++) fg_spell_guess(&keyboard, best + i, spelling);
    mark(COUNTED);
}

__attribute__((noinline, noclone)) void timeNextLetters() {
    fg_letter best[FG_MAX_LETTERS];
    mark(START);
    fg_next_letters(&keyboard, line, best);
    mark(COUNTED);
}

void timeCall(Way way) { way == NEXT_LETTERS ? timeNextLetters() : timeThreeWords(way); }

char keyOf(char letter) { return isalpha(letter) ? "22233344455566677778889999"[tolower(letter) - 'a'] : '1'; }

// Asks before each word of the line, and after each of its letters.
void type(const char *message, Way way) {
    size_t length = strlen(line), start = 0;
    for (size_t end = 0; end <= length; end++) {
        memcpy_P(line, message, end);
        line[end] = '\0';
        if (end && !isalpha(line[end - 1]) && line[end - 1] != '\'') start = end;
        if (end - start >= sizeof keys) continue;
        for (size_t at = start; at < end; at++) keys[at - start] = keyOf(line[at]);
        keys[end - start] = '\0';
        if (way == BY_KEYS) line[start] = '\0';
        timeCall(way);
    }
    strcpy_P(line, message);
}

// Every beginning of up to `length` of these symbols. The two unknown words before it take longest to look up.
void typeHardCases(Way way, const char *symbols, uint8_t length, const char *ending = "") {
    uint16_t base = strlen_P(symbols), count = 1;
    while (length--) count = count * base + 1;
    for (uint16_t number = 0; number < count; number++) {
        strcpy_P(line, PSTR("sxxxx cxxxx "));
        char *end = way == BY_KEYS ? keys : line + strlen(line);
        for (uint16_t rest = number; rest--; rest /= base) *end++ = pgm_read_byte(symbols + rest % base);
        strcpy(end, ending);
        timeCall(way);
    }
}

// The first messages only fill the memory.
void timeMessages(const char *name, Way way) {
    announceSeries(name);
    fg_use_memory(&keyboard, memory, sizeof memory);
    for (const char *message = MESSAGES; strlen(strcpy_P(line, message)); message += strlen(line) + 1) {
        bool timed = message >= MESSAGES + UNTIMED_BYTES;
        if (timed && way != LEARNING) type(message, way);
        if (timed && way == LEARNING) mark(START);
        fg_learn(&keyboard, line);
        if (timed && way == LEARNING) mark(COUNTED);
    }
}

void setup() {
    noInterrupts();
    fg_open(&state, notes_model());
    fg_keyboard_open(&keyboard, &state);
    announceSeries(PSTR("nothing\n"));
    mark(START);
    mark(COUNTED);
    timeMessages(PSTR("words for letters\n"), BY_LETTERS);
    timeMessages(PSTR("words for keys\n"), BY_KEYS);
    timeMessages(PSTR("next letters\n"), NEXT_LETTERS);
    timeMessages(PSTR("learning a message\n"), LEARNING);
    announceSeries(PSTR("words for letters, hard cases\n"));
    typeHardCases(BY_LETTERS, ALPHABET, 2);
    typeHardCases(BY_LETTERS, COMMON_LETTERS, 3, "x");  // few of these match, so that a typo is looked for
    announceSeries(PSTR("words for keys, hard cases\n"));
    typeHardCases(BY_KEYS, DIGITS, 3);
    announceSeries(PSTR("next letters, hard cases\n"));
    typeHardCases(NEXT_LETTERS, ALPHABET, 1);
    typeHardCases(NEXT_LETTERS, COMMON_LETTERS, 2);
    sleep_enable();
    sleep_cpu();
}

void loop() {}
