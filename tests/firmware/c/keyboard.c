/* keyboard MEMORY STORAGE IMAGE: calls the input method as each line of standard input says, and prints what it gives.
 * A line is a letter for the call and its arguments, with tabs between them. */
#include <string.h>

#include "fg_keyboard.h"
#include "load.h"

static uint8_t *cells;
static long writes, power; /* after `power` writes, a cell gets garbage and the rest stay as they are */

static uint8_t read_cell(const fg_storage *storage, uint16_t address) { return (void)storage, cells[address]; }

static void write_cell(const fg_storage *storage, uint16_t address, uint8_t byte) {
    (void)storage;
    if (cells[address] == byte) abort();
    if (writes++ <= power) cells[address] = writes > power ? (uint8_t)~byte : byte;
}

static void print_words(const fg_keyboard *keyboard, const fg_guess *best, uint8_t count) {
    for (; count--; best++) {
        char word[FG_WORD_SIZE];
        fg_spell_guess(keyboard, best, word);
        printf("%s %lu\t", word, (unsigned long)best->probability);
    }
}

static void print_letters(fg_keyboard *keyboard, const char *text) {
    fg_letter best[FG_MAX_LETTERS];
    for (uint8_t count = fg_next_letters(keyboard, text, best), i = 0; i < count; i++) {
        printf("%s %u\t", best[i].text, best[i].probability);
    }
}

/* In a heap block of just its size, so that AddressSanitizer sees a read past its end. */
static char *take_field(char **line) {
    size_t size = strcspn(*line, "\t\n");
    char *field = memcpy(calloc(size + 1, 1), *line, size);
    *line += size + ((*line)[size] == '\t');
    return field;
}

int main(int count, char **arguments) {
    static char line[1 << 18];
    fg_image image = load(arguments[count - 1]);
    fg_state state;
    fg_keyboard keyboard;
    fg_storage storage = {read_cell, write_cell, (uint16_t)atoi(arguments[2])};
    uint16_t size = (uint16_t)atoi(arguments[1]);
    uint8_t *memory = malloc(size ? size : 1);
    char *layout = NULL;
    cells = memset(malloc(storage.size), 0xFF, storage.size);
    if (fg_open(&state, image) != FG_OK) abort();
    fg_keyboard_open(&keyboard, &state);
    if (size) fg_use_memory(&keyboard, memory, size);

    for (char *rest; (rest = fgets(line, sizeof line, stdin)) != NULL; putchar('\n')) {
        char call = *rest++, *text = take_field(&rest), *keys = take_field(&rest);
        uint8_t wanted = (uint8_t)atoi(rest);
        fg_guess *best = malloc(wanted * sizeof *best + !wanted);
        if (call == 'c') print_words(&keyboard, best, fg_complete(&keyboard, text, best, wanted));
        if (call == 'k') print_words(&keyboard, best, fg_keypad(&keyboard, text, keys, best, wanted));
        if (call == 'w') print_words(&keyboard, best, fg_keypad_whole(&keyboard, text, keys, best, wanted));
        if (call == 'n') print_letters(&keyboard, text);
        if (call == 'l') fg_learn(&keyboard, text);
        if (call == 'f') fg_forget(&keyboard, text);
        if (call == 'F') fg_forget_all(&keyboard);
        if (call == 'L') printf("%d", fg_load_memory(&keyboard, &storage));
        if (call == 'S') { /* perhaps with the number of writes that the power lasts for */
            writes = 0;
            power = *text ? atol(text) : 1 << 20;
            int saved = fg_save_memory(&keyboard, &storage);
            printf("%d %ld ", saved, writes);
            for (uint16_t at = 0; at < storage.size; at++) printf("%02x", cells[at]);
        }
        if (call == 'E') { /* the storage's bytes, in hex */
            for (uint16_t at = 0; at < storage.size; at++) sscanf(text + 2 * at, "%2hhx", cells + at);
        }
        if (call == 'y') {
            free(layout);
            layout = *text ? strcpy(malloc(strlen(text) + 1), text) : NULL;
            fg_use_layout(&keyboard, layout);
        }
        free(text), free(keys), free(best);
    }
    free(layout), free(cells), free(memory);
    unload(image);
    return 0;
}
