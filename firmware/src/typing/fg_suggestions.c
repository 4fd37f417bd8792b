/* One list of the best words for letters or for keys, from the model and the memory. */
#include "fg_typing.h"

/* Splitting text is slow, and only its last three tokens matter. A token surely begins where a visible ASCII character
 * or a letter of two bytes follows a space. */
FG_INLINE const char *last_three_tokens(const char *text) {
    const char *starts[3] = {text, text, text};
    for (uint8_t before = 0, byte; (byte = (uint8_t)*text) != 0; text++, before = byte) {
        if (before != ' ' || byte <= ' ' || (byte >= 0x7F && byte < 0xC3) || byte >= 0xE0) continue;
        starts[0] = starts[1];
        starts[1] = starts[2];
        starts[2] = text;
    }
    return starts[0];
}

FG_NOINLINE void fg_start_query(fg_query *query, const fg_keyboard *keyboard, const char *text, const char *keys) {
    const char *unfinished = fg_read_context(keyboard->state, last_three_tokens(text), !keys, &query->typed);
    fg_read_unfinished(keyboard->state, keys ? keys : unfinished, &query->typed);
    query->keyboard = keyboard;
    query->state = keyboard->state;
    query->by_keys = query->whole = query->has_met_near_match = false;
    query->wanted = FG_EXACTLY;
    query->accepts = fg_matches_as_wanted;
}

/* A word of the model that is in the list already moves up from its place. Any other word pushes the last one out. */
FG_NOINLINE void fg_offer(const fg_query *query, fg_word word, const char *learned, uint32_t probability) {
    fg_guess *slot = query->best;
    while (slot != query->last && (learned || slot->word != word)) slot++;
    if (probability <= slot->probability) return;
    for (; slot != query->best && probability > slot[-1].probability; slot--) slot[0] = slot[-1];
    *slot = (fg_guess){word, probability, learned};
}

/* Adds the memory's words to a list of the model's. Returns how many the list then has. */
static FG_NOINLINE uint8_t finish_list(fg_query *query) {
    uint8_t scale = query->keyboard->offer_memory ? query->keyboard->offer_memory(query) : 0, found = 0;
    for (fg_guess *guess = query->best; guess <= query->last && fg_is_found(guess->word); guess++, found++) {
        guess->probability = fg_scale(guess->probability, scale);
    }
    return found;
}

FG_NOINLINE uint8_t fg_find_words(fg_query *query, fg_guess *best, uint8_t count) {
    query->best = best;
    query->last = best + count - 1;
    fg_rank(query->state, &query->typed.filter, FG_NEVER_OFFERED, best, count);
    return finish_list(query);
}

/* Typos: a swapped, wrong, missing or extra letter. */

#define FEWEST_LETTERS 3 /* in which a typo is forgiven; if there are no more, they must be a whole word */

/* What may have happened to the first letter that differs. An extra or a wrong letter could have been any other as
 * well, so a word that needs one of those counts for only an eighth. */
enum { NO_TYPO, EXTRA, WRONG, MISSING, SWAPPED };
#define ONE_EIGHTH 32 /* for fg_scale */

/* `plain` may be the text itself. Returns how many letters there are. */
static uint8_t to_plain_letters(const fg_keyboard *keyboard, const char *text, char *plain) {
    uint8_t count = 0;
    for (;; count++) {
        uint8_t letter = fg_is_a_to_z((uint8_t)*text) ? (uint8_t)*text : fg_plain_letter(keyboard->state, text);
        *plain++ = (char)letter;
        if (!letter) return count;
        while (fg_is_continuation(*++text)) {}
    }
}

/* The likeliest typo that turns the word's beginning into what was typed. */
static uint8_t find_typo(const fg_query *query, const char *letters) {
    char plain[FG_WORD_SIZE - 1];
    const char *word = plain, *typed = query->typed.bytes;
    to_plain_letters(query->keyboard, letters, plain);
    for (; *word && *word == *typed; word++) typed++;
    if (!*typed) return MISSING; /* all letters agree, so a capital is missing, which matters in tokenized text */
    for (uint8_t typo = *word ? SWAPPED : EXTRA; typo != NO_TYPO; typo--) {
        /* After the typo, the rest must agree. The word lacks an extra letter, and what was typed a missing one. */
        const char *rest = word + (typo != EXTRA), *rest_typed = typed + (typo != MISSING);
        if (typo == SWAPPED && (*rest++ != *typed || *rest_typed++ != *word)) continue;
        for (; *rest_typed && *rest == *rest_typed; rest++) rest_typed++;
        if (!*rest_typed && !(query->whole && *rest)) return typo;
    }
    return NO_TYPO;
}

static bool is_one_typo_away(fg_query *query, const char *letters) { return find_typo(query, letters) != NO_TYPO; }

static FG_NOINLINE void try_word(fg_query *query, fg_word word) {
    const fg_state *state = query->state;
    char letters[FG_WORD_SIZE - 1];
    fg_expand(state, word, letters);
    uint8_t typo = find_typo(query, letters);
    if (typo == NO_TYPO) return;
    uint32_t probability = fg_probability(state, word);
    fg_offer(query, word, NULL, typo == EXTRA || typo == WRONG ? fg_scale(probability, ONE_EIGHTH) : probability);
}

/* There are two ways to offer the words of a class that are one typo away. A program links only the one it names. */
typedef void typo_search(fg_query *query, uint8_t word_class);

/* One spells every word. */
static void spell_class(fg_query *query, uint8_t word_class) {
    fg_cursor heads;
    uint8_t words = fg_open_class(query->state, word_class, &heads);
    for (uint8_t rank = 0; rank < words; rank++) try_word(query, fg_word_at(word_class, rank));
}

/* The next byte of a word, as fg_expand finds it. `code` is the link of the piece before. */
FG_INLINE char next_byte(fg_address pieces, uint8_t *code, fg_address *tails) {
    if (*code == FG_NO_PIECE) *code = fg_byte((*tails)++);
    fg_cursor piece = fg_go(pieces + (uint16_t)(4 * *code));
    char byte = (char)fg_take(&piece);
    *code = fg_take(&piece);
    return byte;
}

/* After one typo, all but one of a word's first letters were typed in their place or next to it. Most words fail that
 * within three letters. A byte beyond ASCII is no whole letter, so a word with one always passes. */
FG_INLINE bool begins_alike(fg_address pieces, uint8_t head, fg_address tails, const char typed[4]) {
    fg_cursor piece = fg_go(pieces + 2 + (uint16_t)(4 * head));
    char first = (char)fg_take(&piece);
    uint8_t code = fg_take(&piece);
    char second = next_byte(pieces, &code, &tails);
    if ((first | second) & 0x80) return true;
    if (!second || (first != typed[0] && first != typed[1] && second != typed[0] && second != typed[1])) return false;
    char third = next_byte(pieces, &code, &tails);
    if (!third || third & 0x80) return true;
    bool first_two_fit = (first == typed[0] && (second == typed[1] || second == typed[2])) ||
                         (first == typed[1] && (second == typed[0] || second == typed[2]));
    bool third_fits = third == typed[1] || third == typed[2] || third == typed[3];
    if (first_two_fit == third_fits) return third_fits;
    char fourth = next_byte(pieces, &code, &tails);
    return (uint8_t)fourth <= ' ' || fourth & 0x80 || fourth == typed[2] || fourth == typed[3];
}

/* The other skims their first letters, which is four times as fast and takes more flash. The words' heads come
 * first, and then their tails, in runs that each begin with their size. */
static FG_NOINLINE void skim_class(fg_query *query, uint8_t word_class) {
    const fg_state *state = query->state;
    const char typed[] = {query->typed.bytes[0], query->typed.bytes[1], query->typed.bytes[2], query->typed.bytes[3]};
    fg_address pieces = state->image + FG_AT_PIECES;
    uint8_t first_final = fg_field(state, FG_AT_FIRST_FINAL_CODE);
    fg_cursor cursor;
    uint8_t words = fg_open_class(state, word_class, &cursor);
    fg_address heads = fg_where(cursor), tails = heads + words;
    for (uint8_t rank = 0; rank < words; rank++) {
        if (rank % FG_SPELLING_RUN == 0) tails++;
        if (begins_alike(pieces, fg_byte(heads++), tails, typed)) try_word(query, fg_word_at(word_class, rank));
        cursor = fg_go(tails);
        while (fg_take(&cursor) < first_final) {}
        tails = fg_where(cursor);
    }
}

/* Fills a list that fg_find_words has left empty with the words that are one typo away, and overwrites the query. */
static uint8_t find_typos(fg_query *query, typo_search *search) {
    const fg_state *state = query->state;
    uint8_t letters = to_plain_letters(query->keyboard, query->typed.bytes, query->typed.bytes);
    bool is_number = (uint8_t)*query->typed.bytes < 'a'; /* a wrong digit makes another number */
    if (letters < FEWEST_LETTERS || is_number) return 0;
    query->whole = letters == FEWEST_LETTERS;
    query->accepts = is_one_typo_away;
    /* No word has this head, so the memory adds only its own words. */
    query->typed.filter.first_head = query->typed.filter.last_head = FG_NO_PIECE;
    for (uint8_t word_class = FG_FIRST_WORD_CLASS; word_class < fg_field(state, FG_AT_CLASSES); word_class++) {
        if (!fg_is_barred(state, word_class, FG_NEVER_OFFERED)) search(query, word_class);
    }
    return finish_list(query);
}

/* Whole searches. */

static uint8_t find_by_letters(const fg_keyboard *keyboard, const char *text, typo_search *search, fg_guess *best,
                               uint8_t count) {
    fg_query query;
    uint8_t possible_heads[FG_HEAD_SET_BYTES];
    if (!count) return 0;
    fg_start_query(&query, keyboard, text, NULL);
    fg_filter_by_heads(&query, possible_heads);
    uint8_t found = fg_find_words(&query, best, count);
    if (found < count && query.has_met_near_match) { /* the list is not full, so the search has seen every word */
        query.wanted = FG_NEARLY;
        found += fg_find_words(&query, best + found, count - found);
    }
    return found ? found : find_typos(&query, search);
}

static uint8_t find_by_keys(const fg_keyboard *keyboard, const char *text, const char *keys, bool whole,
                                        fg_guess *best, uint8_t count) {
    fg_query query;
    uint8_t possible_heads[FG_HEAD_SET_BYTES];
    if (!count) return 0;
    fg_start_query(&query, keyboard, text, keys);
    query.by_keys = true;
    query.whole = whole && *query.typed.bytes; /* before the first key, every word matches */
    fg_filter_by_heads(&query, possible_heads);
    return fg_find_words(&query, best, count);
}

uint8_t fg_complete(fg_keyboard *keyboard, const char *text, fg_guess *best, uint8_t count) {
    return find_by_letters(keyboard, text, skim_class, best, count);
}

uint8_t fg_complete_slowly(fg_keyboard *keyboard, const char *text, fg_guess *best, uint8_t count) {
    return find_by_letters(keyboard, text, spell_class, best, count);
}

uint8_t fg_keypad(fg_keyboard *keyboard, const char *text, const char *keys, fg_guess *best, uint8_t count) {
    return find_by_keys(keyboard, text, keys, false, best, count);
}

uint8_t fg_keypad_whole(fg_keyboard *keyboard, const char *text, const char *keys, fg_guess *best, uint8_t count) {
    return find_by_keys(keyboard, text, keys, true, best, count);
}
