/* What the input method's files share. They are listed from the bottom up, and each calls only those before it. */
#ifndef FG_TYPING_H
#define FG_TYPING_H

#include "fg_internal.h"
#include "fg_keyboard.h"

typedef enum __attribute__((packed)) {
    FG_NO_MATCH,
    FG_TOO_SHORT, /* the word ends first, so a longer word that begins with it may match */
    FG_FORGIVEN,
    FG_EXACT /* it has the bit of FG_FORGIVEN too */
} fg_match;

enum { FG_BY_KEYS = 1, FG_WHOLE = 2 };

/* What was typed, and the list of words for it. The small fields come first, where an AVR reaches them cheaply. */
typedef struct fg_query {
    fg_keyboard keyboard;
    uint8_t how; /* FG_BY_KEYS and FG_WHOLE */
    fg_match wanted;
    fg_guess *best, *last;
    fg_key key;
    uint8_t possible_heads[32];
} fg_query;

/* fg_keys.c */

/* A letter without its case and accent, in one byte; 0 at the end of a word. See flashgram/image/keypad.py. */
uint8_t fg_plain_letter(const char *letter, const fg_keyboard *keyboard);

/* fg_matching.c */

fg_match fg_match_letters(const fg_query *query, const char *letters);

/* Turns the key's filter into one that accepts the words that match as `wanted`. */
void fg_use_matcher(fg_query *query);

/* fg_suggestions.c */

/* Without `keys`, what was typed is the text's unfinished word. */
uint8_t fg_find_words(fg_keyboard *keyboard, const char *text, const char *keys, uint8_t how, fg_guess *best,
                      uint8_t count);

/* fg_memory.c. The memory is a list of entries, the most recent first, closed by a zero. */

enum { FG_IN_USES, FG_IN_AFTER, FG_IN_WORD }; /* in an entry: a class and a rank, or letters and a zero */
enum { FG_MOST_USES = 15, FG_SPELLED = 0x80 }; /* in its first byte */
#define FG_KNOWN_ENTRY_BYTES (FG_IN_WORD + 2)

FG_INLINE fg_word fg_word_in(const uint8_t *entry) { return fg_word_at(entry[FG_IN_WORD + 1], entry[FG_IN_WORD]); }
FG_INLINE const char *fg_letters_in(const uint8_t *entry) { return (const char *)entry + FG_IN_WORD; }
uint8_t fg_entry_size(const uint8_t *entry);

/* A token on its way into the memory, or out of it. */
typedef struct {
    const char *text, *end;
    fg_word word;
    uint8_t size;  /* of its entry; 0 if such a token gets none */
    uint8_t first; /* the entry's first byte: FG_SPELLED or 0, and then its uses */
    fg_query query;
} fg_token;

/* Looks up the first token of a text that begins with no space. Its `query` has the keyboard. */
void fg_read_token(fg_token *token, const char *text);
bool fg_holds(const fg_token *token, const uint8_t *entry);
void fg_write_entry(const fg_token *token, uint8_t *entry, uint8_t after);

#endif
