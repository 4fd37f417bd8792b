/* The next letter. flashgram/reference/typing/suggestions.py explains the method. */
#include "fg_typing.h"

#define LIKELIEST_WORDS 12
#define RARER_WORDS 6 /* all further completions together count as so many times the last of the likeliest */
#define SAMPLED_WORDS 128
#define FIRST_BYTE_OF_GREEK 0xCE /* in UTF-8; Cyrillic and the other scripts follow */
#define A_LETTER_FITS 24 /* in 256ths: about how often an unknown word has a given letter in a given place */
enum { ANYWHERE = 1, AFTER_SAME_LETTER = 32, AFTER_SAME_TWO = 256 }; /* what a letter in the sample counts */

/* A list of letters, the heaviest first. Their `probability` is a count until the sample has been read. */
typedef struct {
    const fg_state *state;
    fg_letter *first, *end;
    bool is_latin;             /* whether what was typed is */
    uint8_t before_last, last; /* the last bytes of the last two typed letters; 0 before the word's start */
} tally;

FG_INLINE bool is_latin(const char *word) { return (uint8_t)*word < FIRST_BYTE_OF_GREEK; }

/* Digits, and all signs but the apostrophe, are left out of the list. */
FG_INLINE bool is_offered(const fg_state *state, const char *letter) {
    if (fg_is_a_to_z((uint8_t)*letter) || *letter == '\'' || *letter == ' ') return true;
    uint8_t kind = fg_kind_at(state, letter);
    return kind == FG_LETTER || kind == FG_MARK;
}

/* Adds to the text's first letter, or to the space if a word ends there, and moves it up behind its equals. In a full
 * list, a new letter takes the place of the last if it weighs more. */
static FG_NOINLINE void add(tally *list, const char *text, uint16_t weight) {
    fg_letter letter = {{(uint8_t)*text > ' ' ? *text : ' '}, weight}, *slot = list->first;
    for (uint8_t size = 1; *text & 0x80 && fg_is_continuation(text[size]); size++) {
        if (size == FG_LETTER_BYTES) return;
        letter.text[size] = text[size];
    }
    for (; slot != list->end; slot++) {
        if (slot->text[1] == letter.text[1] && slot->text[0] == letter.text[0] && slot->text[2] == letter.text[2]) break;
    }
    if (slot != list->end) {
        letter.probability = weight < UINT16_MAX - slot->probability ? (uint16_t)(slot->probability + weight) : UINT16_MAX;
    } else {
        bool is_full = slot == list->first + FG_MAX_LETTERS;
        if ((is_full && weight <= slot[-1].probability) || !is_offered(list->state, letter.text)) return;
        if (!is_full) list->end++;
        slot = list->end - 1;
    }
    for (; slot != list->first && letter.probability > slot[-1].probability; slot--) slot[0] = slot[-1];
    *slot = letter;
}

/* A word in small letters. As in fg_expand's text, a byte up to the space ends it. Most letters count only ANYWHERE.
 * For the space and a to z, that is summed much faster in an array, where each has the place of its code modulo 32. */
static void count_letters(tally *counts, uint16_t anywhere[27], const char *word) {
    if (counts->last && is_latin(word) != counts->is_latin) return; /* no word goes on in another script */
    for (uint8_t before_last = 0, last = 0;;) {
        uint8_t byte = (uint8_t)*word > ' ' ? (uint8_t)*word : ' ';
        if (last && last == counts->last) {
            add(counts, word, before_last == counts->before_last ? AFTER_SAME_TWO : AFTER_SAME_LETTER);
        } else if (fg_is_a_to_z(byte) || byte == ' ') {
            anywhere[byte % 32] += ANYWHERE;
        } else {
            add(counts, word, ANYWHERE);
        }
        if (byte == ' ' || !counts->last) return; /* for a first letter, only first letters count */
        before_last = last;
        do last = (uint8_t)*word++;
        while (fg_is_continuation(*word));
    }
}

static void to_small_letters(const fg_state *state, const char *word, char small[FG_WORD_SIZE - 1]) {
    while (*word) {
        char *end = fg_change_case(state, word, small, FG_TO_LOWER);
        if (end) {
            small = end;
            word = fg_past_letter(word);
        } else {
            *small++ = *word++;
        }
    }
    *small = 0;
}

/* The sample is every n-th word of the model, and the memory's words that the model lacks. If there is room,
 * a to z and the apostrophe are listed even with a count of 0. */
static FG_NOINLINE void count_sample(tally *counts, const fg_keyboard *keyboard) {
    const fg_state *state = keyboard->state;
    char word[FG_WORD_SIZE - 1];
    uint16_t anywhere[27] = {0}, step = fg_number(state->image + FG_AT_WORDS) / SAMPLED_WORDS + 1, rank = 0;
    for (uint8_t word_class = FG_FIRST_WORD_CLASS; word_class < fg_field(state, FG_AT_CLASSES); word_class++) {
        if (fg_is_barred(state, word_class, FG_NEVER_OFFERED)) continue;
        fg_cursor heads;
        uint8_t words = fg_open_class(state, word_class, &heads);
        for (; rank < words; rank += step) {
            fg_expand(state, fg_word_at(word_class, (uint8_t)rank), word);
            count_letters(counts, anywhere, word);
        }
        rank -= words;
    }
    for (const uint8_t *entry = keyboard->memory; keyboard->offer_memory && *entry; entry += fg_entry_size(entry)) {
        if (!fg_is_spelled(entry)) continue;
        to_small_letters(state, fg_letters_in(entry), word);
        count_letters(counts, anywhere, word);
    }
    add(counts, "'", 0);
    if (counts->last) add(counts, " ", *anywhere);
    for (char letter[] = "a"; *letter <= 'z'; letter[0]++) add(counts, letter, anywhere[*letter % 32]);
}

static FG_NOINLINE void add_next_letter_of(tally *list, const fg_guess *guess, uint8_t typed_letters) {
    char word[FG_WORD_SIZE - 1];
    const char *letter = word;
    if (fg_learned(guess)) {
        to_small_letters(list->state, guess->learned, word);
    } else {
        fg_expand(list->state, guess->word, word);
    }
    for (; typed_letters && (uint8_t)*letter > ' '; typed_letters--) letter = fg_past_letter(letter);
    add(list, letter, (uint16_t)guess->probability);
}

/* Turns probabilities into parts of FG_LETTER_CERTAIN, and returns the part of the words that are not listed. */
static FG_NOINLINE uint16_t normalize(fg_guess *words, uint8_t found, uint32_t unlisted) {
    uint32_t total = unlisted;
    for (uint8_t i = 0; i < found; i++) total += words[i].probability;
    uint16_t left = FG_LETTER_CERTAIN;
    for (uint8_t i = 0; i < found; i++) {
        words[i].probability /= total / FG_LETTER_CERTAIN + 1;
        left = (uint16_t)(left - words[i].probability);
    }
    return left;
}

FG_NOINLINE uint8_t fg_next_letters(fg_keyboard *keyboard, const char *text, fg_letter best[FG_MAX_LETTERS]) {
    fg_query query;
    fg_guess words[LIKELIEST_WORDS];
    fg_start_query(&query, keyboard, text, NULL);
    uint8_t found = fg_find_words(&query, words, LIKELIEST_WORDS), typed_letters = 0;

    tally list = {keyboard->state, best, best, is_latin(query.typed.bytes), 0, 0};
    uint32_t unlisted = fg_probability(keyboard->state, FG_UNKNOWN_WORD) / 2;
    for (const char *typed = query.typed.bytes; *typed; typed_letters++) {
        typed = fg_past_letter(typed);
        list.before_last = list.last;
        list.last = (uint8_t)typed[-1];
        unlisted = fg_scale(unlisted, A_LETTER_FITS);
    }
    if (found == LIKELIEST_WORDS) unlisted += words[found - 1].probability * RARER_WORDS;
    uint16_t unlisted_part = normalize(words, found, unlisted);

    count_sample(&list, keyboard);
    uint32_t total = 0;
    for (fg_letter *letter = best; letter != list.end; letter++) total += letter->probability;
    for (fg_letter *letter = best; total && letter != list.end; letter++) {
        letter->probability = (uint16_t)((uint32_t)letter->probability * unlisted_part / total);
    }
    for (uint8_t i = 0; i < found; i++) add_next_letter_of(&list, words + i, typed_letters);
    return (uint8_t)(list.end - best);
}
