/* From a word to its letters, and back. Mirrors flashgram/image/words.py. */
#include "fg_internal.h"

/* The first code is a head and the rest are tails, the last of them a final one. */
FG_INLINE fg_address skip_word(fg_address at, uint8_t first_final) {
    at++;
    while (fg_take(&at) < first_final) {}
    return at;
}

FG_INLINE fg_address spellings(fg_address block) {
    fg_address at = block + FG_IN_BANDS;
    uint8_t size = fg_take(&at);
    return at + size;
}

FG_INLINE fg_address seek(fg_address at, uint8_t rank, uint8_t first_final) {
    for (; rank >= FG_SPELLING_RUN; rank = (uint8_t)(rank - FG_SPELLING_RUN)) {
        uint8_t size = fg_take(&at);
        at += size;
    }
    for (at++; rank; rank--) at = skip_word(at, first_final);
    return at;
}

/* A place in a word: the piece being spelled, and the codes still to come. */
typedef struct {
    fg_address pieces, piece, codes;
} speller;

FG_INLINE speller start_word(fg_address image, fg_address codes) {
    speller place = {image + FG_AT_PIECES, 0, codes};
    place.piece = place.pieces + 2 + 4 * fg_take(&place.codes);
    return place;
}

/* Having taken a piece's byte, follow its link, or go on to the next code. */
FG_INLINE void follow(speller *place) {
    uint8_t code = fg_byte(place->piece);
    if (code == FG_NO_PIECE) code = fg_take(&place->codes);
    place->piece = place->pieces + 4 * code;
}

FG_APART void fg_write_word(const fg_state *state, fg_word word, char *text) {
    fg_address image = state->image, block = fg_block(state, fg_class_of(word));
    uint8_t byte, capital = fg_byte(block + FG_IN_ROLE) & FG_CAPITALS;
    speller place = start_word(image, seek(spellings(block), fg_rank_of(word), fg_byte(image + FG_AT_FIRST_FINAL_CODE)));
    /* A letter can take its capital only when all its bytes are there, so it waits for the next mark or the end. */
    for (char *end = text;; follow(&place)) {
        *end = (char)(byte = fg_take(&place.piece));
        if (byte > FG_CAPITAL_MARK) {
            end++;
        } else if (end == text) {
            capital ^= FG_CAPITALS;
        } else {
            if (capital) fg_change_case(state, text, text, FG_TO_CAPITAL);
            if (!byte) return;
            text = end;
            capital = FG_CAPITALS;
        }
    }
}

void fg_spell(const fg_state *state, fg_word word, char text[FG_WORD_SIZE]) {
    *text = 0;
    if (word >= FG_FIRST_WORD) fg_write_word(state, word, text);
}

FG_INLINE bool matches(speller place, uint8_t capital, const fg_key *key) {
    const char *wanted = key->bytes;
    uint8_t capitals = 0;
    for (uint8_t left = key->size; left; follow(&place)) {
        uint8_t byte = fg_take(&place.piece);
        if (byte == FG_CAPITAL_MARK) {
            capital ^= 1;
            continue;
        }
        if (byte != (uint8_t)*wanted++) return false;
        capitals = fg_digest(capitals, capital);
        capital = 0;
        if (!--left) break;
    }
    return !key->same_case || capitals == key->capitals;
}

/* The first word from `first` to `last` that matches the key, if there is one; or FG_NO_WORD. */
fg_word fg_search(const fg_state *state, const fg_key *key, fg_word first, fg_word last) {
    fg_address image = state->image;
    uint8_t first_final = fg_byte(image + FG_AT_FIRST_FINAL_CODE), rank = fg_rank_of(first);
    for (uint8_t word_class = fg_class_of(first); word_class <= fg_class_of(last); word_class++, rank = 0) {
        if (word_class >= fg_byte(image + FG_AT_CLASSES)) break;
        fg_address block = fg_block(state, word_class), at = spellings(block);
        uint8_t end = fg_byte(at - 2), capital = (fg_byte(block + FG_IN_ROLE) & FG_CAPITALS) != 0;
        if (word_class == fg_class_of(last) && fg_rank_of(last) < end) end = (uint8_t)(fg_rank_of(last) + 1);
        if (rank >= end) continue;
        at = seek(at, rank, first_final);
        do {
            if (!key || matches(start_word(image, at), capital, key)) return fg_word_at(word_class, rank);
            at = skip_word(at, first_final);
            if (++rank % FG_SPELLING_RUN == 0) at++;
        } while (rank != end);
    }
    return FG_NO_WORD;
}
