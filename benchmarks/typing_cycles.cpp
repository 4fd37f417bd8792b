// The sketch behind typing_cycles.py, which puts MESSAGES and UNTIMED_BYTES before it. It runs in the simulator.

#include <avr/sleep.h>
#include <fg_keyboard.h>
#include <notes_model.h>

#include "marks.h"

enum Way { BY_LETTERS, BY_KEYS, LEARNING };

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
        timeThreeWords(way);
    }
    strcpy_P(line, message);
}

// Every beginning of two letters or three keys, after two unknown words, for which all classes are searched in vain.
void typeHardCases(Way way) {
    for (uint16_t number = 0; number < (way == BY_KEYS ? 1000 : 27 * 27); number++) {
        strcpy_P(line, PSTR("sxxxx cxxxx "));
        char *end = way == BY_KEYS ? keys : line + strlen(line);
        for (uint16_t rest = number, base = way == BY_KEYS ? 10 : 27; rest; rest /= base) {
            if (rest % base) *end++ = (way == BY_KEYS ? '0' : 'a' - 1) + rest % base;
        }
        *end = '\0';
        timeThreeWords(way);
    }
}

// The first messages only fill the memory.
void timeMessages(const char *name, Way way, uint16_t memoryBytes) {
    announceSeries(name);
    fg_use_memory(&keyboard, memory, memoryBytes);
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
    UCSR0B = _BV(TXEN0);
    fg_open(&state, notes_model());
    fg_keyboard_open(&keyboard, &state);
    announceSeries(PSTR("nothing\n"));
    mark(START);
    mark(COUNTED);
    timeMessages(PSTR("letters, no memory\n"), BY_LETTERS, 0);
    timeMessages(PSTR("keypad, no memory\n"), BY_KEYS, 0);
    timeMessages(PSTR("letters\n"), BY_LETTERS, sizeof memory);
    timeMessages(PSTR("keypad\n"), BY_KEYS, sizeof memory);
    timeMessages(PSTR("learning a message\n"), LEARNING, sizeof memory);
    announceSeries(PSTR("letters, hard cases\n"));
    typeHardCases(BY_LETTERS);
    announceSeries(PSTR("keypad, hard cases\n"));
    typeHardCases(BY_KEYS);
    sleep_enable();
    sleep_cpu();
}

void loop() {}
