/* flashgram's kernel: a language model read straight from flash. C99, integers only, no heap.
 *
 *     fg_state state;
 *     char word[FG_WORD_SIZE];
 *     if (fg_open(&state, notes_model()) != FG_OK) return;
 *     fg_prompt(&state, "the voltage");
 *     while (fg_next(&state, word) == FG_OK) fputs(word, stdout);
 *
 * Text is UTF-8 and ends with a zero. Call nothing else on a state that fg_open has refused.
 */
#ifndef FG_KERNEL_H
#define FG_KERNEL_H

#include <stdbool.h>

#include "fg_flash.h"
#include "fg_layout.h"

#ifdef __cplusplus
extern "C" {
#endif

#define FG_WORD_SIZE (FG_MAX_WORD_BYTES + 2) /* a space, the longest word and a zero */
#define FG_MAX_TOP_K 8
#define FG_MAX_TEMPERATURE 1000
#define FG_END_OF_LINE 0
#define FG_CERTAIN ((uint32_t)1 << 31)
#define FG_TRAIL 8

typedef enum __attribute__((packed)) {
    FG_OK,
    FG_END,           /* the line ended by itself */
    FG_LENGTH,        /* the line reached the length limit */
    FG_CYCLE,         /* greedy decoding would repeat itself for ever */
    FG_DAMAGED,       /* the image's checksum is wrong, or its parts do not fit together */
    FG_WRONG_VERSION, /* the image is whole, but of another format than this kernel reads */
    FG_NO_SENTENCE    /* none was found that has the width and the word */
} fg_result;

typedef struct {
    fg_address start;
    fg_size size;
} fg_image;

/* A word's class in the high byte, and its rank there in the low byte. */
typedef uint16_t fg_word;

/* The two words that the next one depends on. */
typedef struct {
    fg_word before_last, last;
} fg_context;

typedef struct {
    fg_word word;
    uint32_t probability; /* of FG_CERTAIN */
    const char *learned;  /* only the keyboard sets it; see fg_keyboard.h */
} fg_guess;

typedef struct {
    fg_address start;
    uint8_t size;
} fg_table;

typedef struct {
    uint8_t a, b, c, counter;
} fg_generator;

typedef struct {
    /* Yours to set after fg_open. */
    uint16_t temperature; /* in hundredths, to FG_MAX_TEMPERATURE; 0 is greedy; at first 100 */
    uint8_t top_k;        /* choose among so many of the likeliest words, to FG_MAX_TOP_K; at first 0, no limit */
    uint8_t length;       /* the most tokens in a line; at first 60 */

    /* The kernel's own. */
    fg_address image, directory;
    uint8_t pointer_bytes;
    fg_context context;
    uint8_t role; /* of the last word, with the languages of all words of the line */
    uint8_t written;
    uint8_t typed_capitals; /* of the word that was last completed: a bit for each of its first eight bytes */
    fg_generator random;
    fg_table chain[FG_LEVELS];   /* the context's tables, in the order of escape */
    fg_word trail[FG_TRAIL + 1]; /* a stretch of greedy decoding, to notice its return */
    uint8_t trail_size;
} fg_state;

/* Checks the image, sets the defaults, seeds with 1 and starts an empty line.
 * On an AVR an image is compiled in, so its checksum is enough. Elsewhere it may come from anywhere, and every part of
 * it is checked. */
fg_result fg_open(fg_state *state, fg_image image);

/* Adler-32. */
uint32_t fg_checksum(fg_address start, fg_size size);

void fg_seed(fg_state *state, uint32_t seed);

/* Starts a line that continues the text. Only its last two words matter. */
void fg_prompt(fg_state *state, const char *text);

/* On FG_OK, `text` holds the next word, with the space and the capital that prose needs there. */
fg_result fg_next(fg_state *state, char text[FG_WORD_SIZE]);

/* The likeliest next words, or FG_END_OF_LINE, best first. Returns how many it found. */
uint8_t fg_predict(const fg_state *state, fg_guess *best, uint8_t count);

/* The likeliest words that complete the text's unfinished word. Starts a new line, as fg_prompt does. */
uint8_t fg_suggest(fg_state *state, const char *text, fg_guess *best, uint8_t count);

/* Where the unfinished word begins: the end of the text, if that is a space or punctuation. */
const char *fg_unfinished(const fg_state *state, const char *text);

/* Whether a byte of UTF-8 is a character's second or later. */
FG_INLINE bool fg_is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

/* A word with its usual capitals. FG_END_OF_LINE is spelled as nothing. */
void fg_spell(const fg_state *state, fg_word word, char text[FG_WORD_SIZE]);

/* A word of the latest list, with the capitals that were typed too: "Tomo" gives "Tomorrow", and "TOM" "TOMORROW". */
void fg_spell_suggestion(const fg_state *state, const fg_guess *guess, char text[FG_WORD_SIZE]);

#ifdef __cplusplus
}
#endif

#endif
