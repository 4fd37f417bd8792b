/* What the input method's files share. They are listed from the bottom up, and each calls only those before it. */
#ifndef FG_TYPING_H
#define FG_TYPING_H

#include "fg_internal.h"
#include "fg_keyboard.h"

#define FG_NEVER_OFFERED (FG_PUNCTUATION | FG_BAR_END) /* roles */

typedef enum __attribute__((packed)) {
    FG_NO_MATCH,
    FG_TOO_SHORT, /* the word ends first, so a longer word that begins with it may match */
    FG_NEARLY,    /* but for an accent, an apostrophe or half a double letter */
    FG_EXACTLY
} fg_match;

/* What was typed, and the list of words for it. The small fields come first, where an AVR reaches them cheaply. */
typedef struct fg_query {
    const fg_keyboard *keyboard;
    fg_state *state; /* the keyboard's */
    bool by_keys; /* whether keys were typed, and not letters */
    bool whole;   /* whether the word ends with what was typed */
    fg_match wanted;
    bool has_met_near_match; /* in the search for exact ones; if not, a search for near ones can be spared */
    bool (*accepts)(struct fg_query *query, const char *letters); /* for the words that only the memory has */
    bool (*begins_exactly)(const fg_filter *filter, const fg_state *state, fg_word word); /* from fg_make_key */
    fg_guess *best, *last;
    fg_key typed; /* with the filter for the model's words */
} fg_query;

FG_INLINE bool fg_is_a_to_z(uint8_t byte) { return byte >= 'a' && byte <= 'z'; }

/* fg_matching.c */

#define FG_HEAD_SET_BYTES 32

fg_match fg_match_letters(const fg_query *query, const char *letters);

/* Whether the letters match as the query wants. */
bool fg_matches_as_wanted(fg_query *query, const char *letters);

/* Makes the filter find the words that match as the query wants. A word's head is the code for its first letters.
 * Each head is tried once, and one that cannot match rules out all its words. The set must outlast the query. */
void fg_filter_by_heads(fg_query *query, uint8_t possible_heads[FG_HEAD_SET_BYTES]);

/* fg_suggestions.c */

/* Starts a line with the text as its context. Without `keys`, what was typed is the text's unfinished word. The query
 * wants the words that begin with exactly those letters. */
void fg_start_query(fg_query *query, const fg_keyboard *keyboard, const char *text, const char *keys);

/* Puts a word in its place in the query's list, behind its equals. A learned word comes with its letters. */
void fg_offer(const fg_query *query, fg_word word, const char *learned, uint32_t probability);

/* The likeliest words of the model and the memory that the query accepts. `count` is at least 1. */
uint8_t fg_find_words(fg_query *query, fg_guess *best, uint8_t count);

/* As fg_complete, in less flash. A typo takes longer to find. */
uint8_t fg_complete_slowly(fg_keyboard *keyboard, const char *text, fg_guess *best, uint8_t count);

/* fg_memory.c. The memory is a list of entries, the most recent first, closed by a zero. */

/* An entry's bytes. The word is a rank and a class or, if the model lacks it, its letters and a zero. */
enum { FG_IN_USES, FG_IN_AFTER, FG_IN_WORD };
#define FG_KNOWN_ENTRY_BYTES (FG_IN_WORD + 2)

/* The bits of its first byte: the count of uses, a hash of the word before last, and whether it holds letters. */
enum { FG_MOST_USES = 0x0F, FG_BEFORE_LAST = 0x70, FG_SPELLED = 0x80 };

FG_INLINE bool fg_is_spelled(const uint8_t *entry) { return entry[FG_IN_USES] & FG_SPELLED; }
FG_INLINE uint8_t fg_uses_in(const uint8_t *entry) { return entry[FG_IN_USES] & FG_MOST_USES; }
FG_INLINE fg_word fg_word_in(const uint8_t *entry) { return fg_word_at(entry[FG_IN_WORD + 1], entry[FG_IN_WORD]); }
FG_INLINE const char *fg_letters_in(const uint8_t *entry) { return (const char *)entry + FG_IN_WORD; }

static inline uint8_t fg_entry_size(const uint8_t *entry) {
    if (!fg_is_spelled(entry)) return FG_KNOWN_ENTRY_BYTES;
    uint8_t size = FG_IN_WORD + 1;
    for (const char *letter = fg_letters_in(entry); *letter; letter++) size++;
    return size;
}

/* Hashes of the context's two words, as they stand in an entry's first two bytes. */
typedef struct {
    uint8_t before_last, last;
} fg_hashes;
fg_hashes fg_hash_context(const fg_state *state);

/* Walks through the memory, and weighs each entry after the state's context. */
typedef struct {
    fg_hashes context;
    uint8_t recency;
    uint32_t total; /* of the model and the entries so far */
} fg_weighing;

#define FG_MODEL_WEIGHT ((uint32_t)1 << 18) /* of all the model's words together */
enum { FG_PER_USE = 2, FG_AFTER_SAME_WORD = 32, FG_AFTER_SAME_TWO = 96 }; /* an entry's weight, before its recency */

/* The start of a line, whose hash is 0, does not count as two words: it gets a `before_last` that no entry has. */
FG_INLINE fg_weighing fg_start_weighing(const fg_state *state) {
    fg_hashes context = fg_hash_context(state);
    if (!context.last) context.before_last = 1;
    return (fg_weighing){context, 255, FG_MODEL_WEIGHT};
}

/* The next entry's weight, beside FG_MODEL_WEIGHT. */
FG_INLINE uint16_t fg_weigh(fg_weighing *weighing, const uint8_t *entry) {
    uint8_t points = FG_PER_USE * fg_uses_in(entry);
    if (entry[FG_IN_AFTER] == weighing->context.last) {
        bool follows_both = (entry[FG_IN_USES] & FG_BEFORE_LAST) == weighing->context.before_last;
        points = (uint8_t)(points + (follows_both ? FG_AFTER_SAME_TWO : FG_AFTER_SAME_WORD));
    }
    uint16_t weight = (unsigned)points * weighing->recency;
    weighing->total += weight;
    weighing->recency -= weighing->recency / 64;
    return weight;
}

/* After the last entry: the weight for fg_scale that makes all probabilities sum to 1. */
FG_INLINE uint8_t fg_memory_scale(const fg_weighing *weighing) {
    size_t total = (size_t)(weighing->total / (FG_MODEL_WEIGHT / 256) + 1); /* in 256ths, rounded up */
    return (uint8_t)(weighing->recency == 255 ? 0 : UINT16_MAX / total);    /* an empty memory changes nothing */
}

/* A token on its way into the memory, or out of it. */
typedef struct {
    const char *text, *end;
    fg_word word;
    bool is_spelled;    /* whether the model lacks it */
    uint8_t entry_size; /* 0 if such a token gets no entry */
    fg_query query;     /* for just this word */
} fg_token;

/* Looks up the first token of a text that begins with no space. */
void fg_read_token(fg_token *token, const fg_keyboard *keyboard, const char *text);

/* The token's entry, or else the zero that closes the memory. Capitals do not count. */
uint8_t *fg_find_entry_of(const fg_token *token);

/* `uses` includes the bits of FG_BEFORE_LAST. */
void fg_write_entry(const fg_token *token, uint8_t *entry, uint8_t uses, uint8_t after);

/* Puts the token's entry first, and makes its word the last of the context. */
void fg_learn_token(const fg_token *token);

#endif
