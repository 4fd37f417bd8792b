/* The likeliest words under the whole model. Mirrors flashgram/reference/ranking.py. */
#include "fg_internal.h"

typedef struct {
    const fg_state *state;
    fg_guess *best;
    uint8_t found, count, barred_roles;
} ranking;

/* Returns false if the word is not among the best. Of two equally likely words the lower number wins. */
static bool consider(ranking *list, fg_word word) {
    if (fg_role_of(list->state, word) & list->barred_roles) return false;
    fg_guess guess = {word, fg_probability(list->state, word)};
    fg_guess *place = list->best;
    for (uint8_t left = list->found; left; left--, place++) {
        if (place->word == guess.word) return true;
        if (guess.probability > place->probability ||
            (guess.probability == place->probability && guess.word < place->word)) {
            fg_guess displaced = *place;
            *place = guess;
            guess = displaced;
        }
    }
    if (list->found == list->count) return guess.word != word;
    *place = guess;
    list->found++;
    return true;
}

/* Only the words in the two word tables can outrank earlier words of their class. So after those, a class is done
 * at its first word that fails. Without a key, every word matches. */
uint8_t fg_rank(const fg_state *state, const fg_key *key, uint8_t barred_roles, fg_guess *best, uint8_t count) {
    ranking list;
    list.state = state;
    list.best = best;
    list.found = 0;
    list.count = count;
    list.barred_roles = barred_roles;

    consider(&list, FG_END_OF_LINE);
    for (const fg_table *table = state->chain; table <= state->chain + FG_BIGRAM; table++) {
        for (uint8_t offset = 0; offset < table->size; offset = (uint8_t)(offset + FG_WORD_ENTRY)) {
            fg_word word = fg_word_at(fg_byte(table->start + offset), fg_byte(table->start + offset + 1));
            if (word >= FG_FIRST_WORD && fg_search(state, key, word, word) == word) consider(&list, word);
        }
    }
    for (fg_word word = FG_FIRST_WORD; (word = fg_search(state, key, word, FG_NO_WORD)) != FG_NO_WORD; word++) {
        if (!consider(&list, word)) word |= 0xFF;
    }
    return list.found;
}

uint8_t fg_predict(const fg_state *state, fg_guess *best, uint8_t count) {
    return fg_rank(state, NULL, 0, best, count);
}
