/* The words that are one typo away from what was typed: a swapped, wrong, missing or extra letter. */
#include "fg_typing.h"

#define FEWEST_LETTERS 3 /* So few say too little about a longer word, so they are only taken for a whole word. */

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

void fg_spell_class(fg_query *query, uint8_t word_class) {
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

/* The words' heads come first, and then their tails, in runs that each begin with their size. */
FG_NOINLINE void fg_skim_class(fg_query *query, uint8_t word_class) {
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

uint8_t fg_find_typos(fg_query *query, fg_typo_search *search) {
    const fg_state *state = query->state;
    uint8_t letters = to_plain_letters(query->keyboard, query->typed.bytes, query->typed.bytes);
    bool is_number = (uint8_t)*query->typed.bytes < 'a'; /* a wrong digit makes another number */
    if (letters < FEWEST_LETTERS || is_number) return 0;
    query->whole = letters == FEWEST_LETTERS;
    query->accepts = is_one_typo_away;
    query->typed.filter.first_head = FG_NO_PIECE; /* no word has this head, so the memory adds only its own words */
    for (uint8_t word_class = FG_FIRST_WORD_CLASS; word_class < fg_field(state, FG_AT_CLASSES); word_class++) {
        if (!fg_is_barred(state, word_class, FG_NEVER_OFFERED)) search(query, word_class);
    }
    return fg_finish_list(query);
}
