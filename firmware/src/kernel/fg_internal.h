/* What the kernel's files share. They are listed from the bottom up, and each calls only those before it.
 * flashgram/reference does in Python what all of the C does, and the tests hold the two to the same bytes. */
#ifndef FG_INTERNAL_H
#define FG_INTERNAL_H

#include <stddef.h>

#include "fg_kernel.h"
#include "fg_scans.h"

#define FG_NO_WORD 0xFFFF
#define FG_LANGUAGES (FG_FIRST_LANGUAGE | FG_SECOND_LANGUAGE)

FG_INLINE uint8_t fg_class_of(fg_word word) { return (uint8_t)(word >> 8); }
FG_INLINE uint8_t fg_rank_of(fg_word word) { return (uint8_t)word; }
FG_INLINE fg_word fg_word_at(uint8_t word_class, uint8_t rank) { return fg_pair(word_class, rank); }
FG_INLINE bool fg_is_found(fg_word word) { return fg_class_of(word) != fg_class_of(FG_NO_WORD); }

FG_INLINE uint8_t fg_field(const fg_state *state, uint8_t offset) { return fg_byte(state->image + offset); }

/* Where a class's block begins. In the directory, the trigram buckets and then the sections follow the classes. */
FG_INLINE fg_address fg_block(const fg_state *state, uint16_t index) {
    bool is_small_chip = sizeof(fg_size) == 2; /* it holds no image that needs three bytes for a pointer */
    if (is_small_chip || state->pointer_bytes == 2) {
        return state->image + fg_number(state->directory + (uint16_t)(2 * index));
    }
    fg_cursor entry = fg_go(state->directory + (uint16_t)(3 * index));
    uint8_t low = fg_take(&entry), middle = fg_take(&entry);
    return state->image + (fg_size)((fg_size)fg_take(&entry) << 8 << 8 | fg_pair(middle, low));
}

/* Returns how many words a class has, and puts the cursor on their heads. Its last band ends at that number. */
FG_INLINE uint8_t fg_open_class(const fg_state *state, uint8_t word_class, fg_cursor *heads) {
    *heads = fg_go(fg_block(state, word_class) + FG_IN_BANDS);
    fg_skip(heads, fg_take(heads) - 2);
    uint8_t words = fg_take(heads);
    fg_skip(heads, 1);
    return words;
}

/* The sum of the weights in a table that is not empty. */
FG_INLINE uint8_t fg_total(const fg_table *table) { return fg_byte(table->start + (uint8_t)(table->size - 1)); }

/* The weight that such a table leaves to the next ones, of 256. */
FG_INLINE uint8_t fg_escape(const fg_table *table) { return (uint8_t)(256 - fg_total(table)); }

/* For long loops. An ESP8266 resets unless its system gets a turn every three seconds. */
#if defined(ESP8266)
void optimistic_yield(uint32_t interval_us);
FG_INLINE void fg_yield(void) { optimistic_yield(10000); }
#else
FG_INLINE void fg_yield(void) {}
#endif

/* fg_arithmetic.c */

/* Four bytes, the lowest first. */
uint32_t fg_long_number(fg_address at);

/* p * weight / 256, rounded down. A weight of 0 stands for 256. */
uint32_t fg_scale(uint32_t p, uint8_t weight);

uint32_t fg_quotient(uint32_t number, uint8_t divisor);

/* In 256ths, and right to about two of them. */
int16_t fg_log2(uint32_t x);

/* Doty-Humphrey's small fast chaotic generator (SFC), in bytes. */
FG_INLINE uint8_t fg_step(fg_generator *generator) {
    uint8_t b = generator->b, c = generator->c, result = (uint8_t)(generator->a + b + generator->counter++);
    generator->a = b ^ (uint8_t)(b >> 2);
    generator->b = (uint8_t)(c + (c << 1));
    generator->c = (uint8_t)(c << 3 | c >> 5) + result;
    return result;
}

uint8_t fg_random_byte(fg_state *state);
uint16_t fg_random_wide(fg_state *state);
uint8_t fg_random_below(fg_state *state, uint8_t limit);

/* fg_tables.c */

/* `barred` is a set of roles, and a word with any of them is left out; so is the unknown word, always. Nothing ever
 * bars FG_GLUE_LEFT, so in such a set its bit is free to stand for the end of the line. */
#define FG_BAR_END FG_GLUE_LEFT

FG_INLINE uint8_t fg_bars(uint8_t barred, uint8_t word_class, uint8_t role) {
    if (word_class == fg_class_of(FG_UNKNOWN_WORD)) return true;
    if (word_class == fg_class_of(FG_END_OF_LINE)) return barred & FG_BAR_END;
    return barred & role & (uint8_t)~FG_BAR_END;
}

uint8_t fg_in_block(const fg_state *state, uint8_t word_class, uint8_t offset);
FG_INLINE uint8_t fg_role_of(const fg_state *state, uint8_t word_class) { return fg_in_block(state, word_class, FG_IN_ROLE); }
bool fg_is_barred(const fg_state *state, uint8_t word_class, uint8_t barred);

/* Makes a word the last of the context, and finds the context's tables. */
void fg_advance(fg_state *state, fg_word word);
void fg_start_line(fg_state *state);

/* A word's probability in the state's context, of FG_CERTAIN. */
uint32_t fg_probability(const fg_state *state, fg_word word);

/* fg_check.c */

/* Whether the parts of an image fit together, so that no call reads outside it or runs for ever. */
bool fg_is_sound(fg_image image);

/* fg_image.c */

/* Formats 3 and 4 each added two sections. */
FG_INLINE uint8_t fg_section_count(uint8_t version) { return (uint8_t)(2 * (version - 2)); }

/* Where a section lies. Its size is 0 if the image lacks it. Whoever reads a section checks its contents. */
fg_image fg_section(const fg_state *state, uint8_t name);

/* fg_letters.c */

/* The directions of fg_change_case. Each is also the offset, in a stored pair of cases, of the letter to look for. */
enum { FG_TO_LOWER = 0, FG_TO_CAPITAL = FG_LETTER_BYTES };

uint8_t fg_kind_at(const fg_state *state, const char *text);
const char *fg_past_letter(const char *text);
char *fg_change_case(const fg_state *state, const char *text, char *changed, uint8_t direction);

/* A letter without its case and accent, in one byte; 0 at the end of a word. See flashgram/image/letters.py. */
uint8_t fg_plain_letter(const fg_state *state, const char *letter);

/* If `open_ended`, the text is still being typed, so a last apostrophe or hyphen belongs to its word. */
const char *fg_skip_spaces(const fg_state *state, const char *text);
const char *fg_token_end(const fg_state *state, const char *text, bool open_ended);

/* Finds the starts of the last two tokens, or NULL, not counting an unfinished word. Returns where the rest begins. */
const char *fg_last_tokens(const fg_state *state, const char *text, bool open_ended, const char *last[2]);

/* fg_words.c */

/* A word as it is stored: its letters in lower case, marks up to FG_SKIP_MARK for its capitals, and a zero. Returns
 * where the zero is. */
char *fg_expand(const fg_state *state, fg_word word, char text[FG_WORD_SIZE - 1]);

/* Takes the marks from behind a word's letters, and makes the capitals that they stand for. */
void fg_apply_capitals(const fg_state *state, char *text, uint8_t role);

/* fg_search.c */

/* Which words a search finds: those whose head lies in a range, and that `accepts` then agrees to. */
typedef struct fg_filter {
    uint8_t first_head, last_head;
    const uint8_t *heads; /* NULL, or a bit for each head, which must be set too: bit head / 32 of byte head % 32 */
    bool (*accepts)(const struct fg_filter *filter, const fg_state *state, fg_word word);
} fg_filter;

/* A filter for the words that begin with some text, or that are it. */
typedef struct {
    fg_filter filter;
    bool whole;
    uint8_t capitals, compared; /* a bit for each of the first eight bytes: is it a capital, and does that matter */
    char bytes[FG_MAX_WORD_BYTES + FG_LETTER_BYTES + 1]; /* in lower case, up to a zero */
} fg_key;

/* Capitals matter only in tokenized text. What is too long for a word gets a key that matches none. */
void fg_make_key(const fg_state *state, const char *text, const char *end, bool whole, fg_key *key);

/* The first that the filter finds among `count` words of one class from `word` on, or FG_NO_WORD. Without a filter
 * every word is found. */
fg_word fg_search(const fg_state *state, const fg_filter *filter, fg_word word, uint8_t count);

/* fg_ranking.c */

/* The likeliest words that the filter finds and that have none of the barred roles, best first. Returns how many;
 * the places after them hold FG_NO_WORD. */
uint8_t fg_rank(const fg_state *state, const fg_filter *filter, uint8_t barred, fg_guess *best, uint8_t count);

/* fg_prompt.c. The caller lends these a key to work in, so that the stack holds only one. */

/* An unknown word as a context, from its first and last byte. Its last letter hints at its part of speech, and in
 * tokenized text so does a capital. */
FG_INLINE fg_word fg_unknown_context(uint8_t first, uint8_t last, bool tokenized) {
    uint8_t hint = tokenized && first >= 'A' && first <= 'Z' ? 32 : last >= '@' ? last % 32 : 0;
    return fg_word_at(fg_class_of(FG_UNKNOWN_WORD), hint);
}

/* The word for a token, which may lie in the key's own bytes. An unknown one gets the class of FG_UNKNOWN_WORD, and a
 * rank that serves it as a context. */
fg_word fg_look_up(const fg_state *state, const char *text, const char *end, fg_key *key);

/* Starts a line whose context is the end of the text. Returns where the unfinished word begins. */
const char *fg_read_context(fg_state *state, const char *text, bool open_ended, fg_key *key);

/* Makes a key for the words that begin with the text, and notes its capitals in the state. */
FG_INLINE void fg_read_unfinished(fg_state *state, const char *text, fg_key *key) {
    const char *end = text;
    while (*end) end++;
    fg_make_key(state, text, end, false, key);
    state->typed_capitals = key->capitals & (uint8_t)~key->compared; /* where they are compared, a match has them */
}

/* What a word or an ending does in a question, as bits of fg_asking. Its letter case does not matter. */
uint8_t fg_asking_roles(const fg_state *state, const char *word, const char *end);

/* fg_sampling.c */

#define FG_ATTEMPTS 4096 /* draws for one word, before it is given up */

/* The roles of what would look broken as the next word. */
FG_INLINE uint8_t fg_barred_next(const fg_state *state) {
    uint8_t barred = FG_MUTED | (state->role & FG_PUNCTUATION);
    if (!state->written) barred |= FG_STOP | FG_BAR_END;
    if ((state->role & (FG_PUNCTUATION | FG_STOP)) == FG_PUNCTUATION) barred |= FG_BAR_END;
    uint8_t languages = state->role & FG_LANGUAGES;
    if (languages == FG_FIRST_LANGUAGE) barred |= FG_SECOND_LANGUAGE;
    if (languages == FG_SECOND_LANGUAGE) barred |= FG_FIRST_LANGUAGE;
    return barred;
}

/* The next word by the state's settings, without those roles and some more; FG_NO_WORD if there is none. */
fg_word fg_choose(fg_state *state, uint8_t also_barred);

#define FG_IS_GREEDY(state) (!(state)->temperature || (state)->top_k == 1)

/* fg_lines.c */

/* Adds a word to the line, and spells it with the space and the capital that prose needs there. */
void fg_write(fg_state *state, fg_word word, char text[FG_WORD_SIZE]);

#endif
