/* The next letter. flashgram/runtime/reference/typing/next_letters.py explains the method. */
#include "fg_typing.h"

#define LIKELIEST_WORDS 12
#define SAMPLED_WORDS 128
#define FIRST_BYTE_OF_GREEK 0xCE /* in UTF-8; Cyrillic and the other scripts follow */
#define A_LETTER_FITS 24 /* in 256ths: about how often an unknown word has a given letter in a given place */
#define LEAST_UNLISTED 32 /* the sample's letters get at least one part in so many */
enum { ANYWHERE = 1, AFTER_SAME_LETTER = 32, AFTER_SAME_TWO = 256 }; /* what a letter in the sample counts */

/* A hash table of letters, whose `probability` is a count at first. An empty slot has no text. */
typedef struct {
    fg_letter *slots;
    bool is_latin;             /* whether what was typed is */
    uint8_t before_last, last; /* the last bytes of the last two typed letters; 0 before the word's start */
} tally;

FG_INLINE bool is_latin(const char *word) { return (uint8_t)*word < FIRST_BYTE_OF_GREEK; }

FG_INLINE bool is_heavier(const fg_letter *one, const fg_letter *other) {
    if (one->probability != other->probability) return one->probability > other->probability;
    uint8_t at = 0;
    while (at < FG_LETTER_BYTES && one->text[at] == other->text[at]) at++;
    return (uint8_t)one->text[at] < (uint8_t)other->text[at];
}

FG_INLINE void add_to(fg_letter *slot, uint16_t weight) {
    slot->probability = weight < UINT16_MAX - slot->probability ? (uint16_t)(slot->probability + weight) : UINT16_MAX;
}

/* In a full table, a new letter takes the place of the lightest if it weighs more. */
static FG_NOINLINE void add_any(fg_letter *slots, const char *letter, uint8_t size, uint16_t weight) {
    fg_letter fresh = {{0}, weight}, *slot = slots + (uint8_t)letter[size - 1] % 32, *lightest = slot;
    for (uint8_t i = 0; i < size; i++) fresh.text[i] = letter[i];
    for (uint8_t left = FG_MAX_LETTERS; left && *slot->text; left--) {
        if (slot->text[0] == fresh.text[0] && slot->text[1] == fresh.text[1] && slot->text[2] == fresh.text[2]) {
            add_to(slot, weight);
            return;
        }
        if (is_heavier(lightest, slot)) lightest = slot;
        if (++slot == slots + FG_MAX_LETTERS) slot = slots;
    }
    if (!*slot->text) {
        *slot = fresh;
    } else if (weight > lightest->probability) {
        *lightest = fresh;
    }
}

/* Adds to the text's first letter, or to the space if a word ends there. Digits and most signs are left out. */
static void add(fg_letter *slots, const char *text, uint16_t weight) {
    if ((uint8_t)*text <= ' ') text = " ";
    uint8_t first = (uint8_t)*text;
    size_t size = first < 0x80 ? 1 : (size_t)(fg_past_letter(text) - text);
    bool is_wanted = size == 1 ? fg_is_a_to_z(first) || first == '\'' || first == ' ' : size <= FG_LETTER_BYTES;
    if (is_wanted) add_any(slots, text, (uint8_t)size, weight);
}

/* A word in small letters. As in fg_expand's text, a byte up to the space ends it. */
static void count_letters(const tally *counts, const char *word) {
    if (counts->last && is_latin(word) != counts->is_latin) return; /* no word goes on in another script */
    for (uint8_t before_last = 0, last = 0;;) {
        uint16_t weight = ANYWHERE;
        if (last == counts->last) weight = before_last == counts->before_last ? AFTER_SAME_TWO : AFTER_SAME_LETTER;
        uint8_t byte = (uint8_t)*word > ' ' ? (uint8_t)*word : ' ';
        fg_letter *slot = counts->slots + byte % 32;
        if (byte < 0x80 && (uint8_t)*slot->text == byte) {
            add_to(slot, weight); /* the common case, without a search */
        } else {
            add(counts->slots, word, weight);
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

/* The sample is every n-th word of the model, and the memory's words that the model lacks. */
static FG_NOINLINE void count_sample(const tally *counts, const fg_keyboard *keyboard) {
    const fg_state *state = keyboard->state;
    char word[FG_WORD_SIZE - 1];
    uint16_t step = fg_number(state->image + FG_AT_WORDS) / SAMPLED_WORDS + 1, rank = 0;
    for (uint8_t word_class = FG_FIRST_WORD_CLASS; word_class < fg_field(state, FG_AT_CLASSES); word_class++) {
        if (fg_is_barred(state, word_class, FG_NEVER_OFFERED)) continue;
        fg_cursor heads;
        uint8_t words = fg_open_class(state, word_class, &heads);
        for (; rank < words; rank += step) {
            fg_expand(state, fg_word_at(word_class, (uint8_t)rank), word);
            count_letters(counts, word);
        }
        rank -= words;
    }
    if (!keyboard->offer_memory) return;
    for (const uint8_t *entry = keyboard->memory; *entry; entry += fg_entry_size(entry)) {
        if (!fg_is_spelled(entry)) continue;
        to_small_letters(state, fg_letters_in(entry), word);
        count_letters(counts, word);
    }
}

/* Turns probabilities into parts of FG_LETTER_CERTAIN, and returns the part of the words that are not listed. */
static FG_NOINLINE uint16_t normalize(fg_guess *words, uint8_t found, uint32_t unlisted) {
    uint32_t total = 0;
    for (uint8_t i = 0; i < found; i++) total += words[i].probability / 2;
    if (unlisted / 2 <= total / LEAST_UNLISTED) unlisted = 2 * (total / LEAST_UNLISTED + 1);
    total += unlisted / 2;
    uint8_t shift = 0;
    for (; total < FG_CERTAIN / 2; total *= 2) shift++;
    uint16_t left = FG_LETTER_CERTAIN;
    for (uint8_t i = 0; i < found; i++) {
        words[i].probability = (words[i].probability / 2 << shift) / (total / FG_LETTER_CERTAIN + 1);
        left = (uint16_t)(left - words[i].probability);
    }
    return left;
}

static FG_NOINLINE void add_next_letter_of(fg_letter *slots, const fg_keyboard *keyboard, const fg_guess *guess,
                                           uint8_t typed_letters) {
    char word[FG_WORD_SIZE - 1];
    const char *letter = word;
    if (fg_learned(guess)) {
        to_small_letters(keyboard->state, guess->learned, word);
    } else {
        fg_expand(keyboard->state, guess->word, word);
    }
    for (; typed_letters && (uint8_t)*letter > ' '; typed_letters--) letter = fg_past_letter(letter);
    add(slots, letter, (uint16_t)guess->probability);
}

/* Moves the letters to the front, the heaviest first, and returns how many there are. Symbols beyond ASCII drop out. */
static FG_NOINLINE uint8_t sort(const fg_state *state, fg_letter *slots) {
    uint8_t count = 0;
    for (const fg_letter *slot = slots; slot < slots + FG_MAX_LETTERS; slot++) {
        fg_letter letter = *slot, *place = slots + count;
        uint8_t kind = letter.text[1] ? fg_kind_at(state, letter.text) : FG_LETTER;
        if (!*letter.text || (kind != FG_LETTER && kind != FG_MARK)) continue;
        for (; place != slots && is_heavier(&letter, place - 1); place--) place[0] = place[-1];
        *place = letter;
        count++;
    }
    return count;
}

FG_NOINLINE uint8_t fg_next_letters(fg_keyboard *keyboard, const char *text, fg_letter best[FG_MAX_LETTERS]) {
    fg_query query;
    fg_guess words[LIKELIEST_WORDS];
    fg_start_query(&query, keyboard, text, NULL);
    uint8_t found = fg_find_words(&query, words, LIKELIEST_WORDS), typed_letters = 0;

    tally counts = {best, is_latin(query.typed.bytes), 0, 0};
    uint32_t unlisted = fg_probability(keyboard->state, FG_UNKNOWN_WORD) / 2;
    for (const char *typed = query.typed.bytes; *typed; typed_letters++) {
        typed = fg_past_letter(typed);
        counts.before_last = counts.last;
        counts.last = (uint8_t)typed[-1];
        unlisted = fg_scale(unlisted, A_LETTER_FITS);
    }
    if (found == LIKELIEST_WORDS) unlisted += words[found - 1].probability * LIKELIEST_WORDS; /* the rarer words */
    uint16_t unlisted_part = normalize(words, found, unlisted);

    for (uint8_t i = 0; i < FG_MAX_LETTERS; i++) best[i] = (fg_letter){{0}, 0};
    count_sample(&counts, keyboard);
    uint32_t total = 0;
    for (uint8_t i = 0; i < FG_MAX_LETTERS; i++) total += best[i].probability;
    for (uint8_t i = 0; total && i < FG_MAX_LETTERS; i++) {
        best[i].probability = (uint16_t)((uint32_t)best[i].probability * unlisted_part / total);
    }
    for (uint8_t i = 0; i < found; i++) add_next_letter_of(best, keyboard, words + i, typed_letters);
    for (char letter[] = "a"; *letter <= 'z'; letter[0]++) add(best, letter, 0);
    add(best, "'", 0);
    return sort(keyboard->state, best);
}
