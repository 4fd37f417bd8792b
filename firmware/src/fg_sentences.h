/* Whole sentences, each the best of several tries. No line is kept: the best one's random seed is, to write it again.
 *
 *     fg_sentence sentence = FG_DEFAULT_SENTENCE;
 *     sentence.width = 32;
 *     fg_start_sentence(&state, &sentence, "the voltage");
 *     while (fg_next_in_sentence(&state, &sentence, word) == FG_OK) fputs(word, stdout);
 */
#ifndef FG_SENTENCES_H
#define FG_SENTENCES_H

#include "fg_kernel.h"

#ifdef __cplusplus
extern "C" {
#endif

#define FG_DEFAULT_TRIES 48
#define FG_MOST_OPEN 2

typedef struct {
    /* Yours to set. */
    uint8_t tries; /* with 1, and no width or word, the line is sampled plainly */
    uint8_t width; /* the most characters, with the prompt; 0 is no limit */

    /* The kernel's own. */
    fg_word about;
    fg_context context; /* of the prompt */
    uint8_t role, stage, about_at;
    uint8_t open;                          /* how many brackets and quotes the prompt left open */
    const char *closers[FG_MOST_OPEN + 1]; /* NULL, then what closes them */
} fg_sentence;

#define FG_DEFAULT_SENTENCE {FG_DEFAULT_TRIES, 0, 0, {0, 0}, 0, 0, 0, 0, {0}}

/* Makes later sentences hold a word; an empty text ends that. Returns 0 and changes nothing if the model lacks it. */
uint8_t fg_write_about(const fg_state *state, fg_sentence *sentence, const char *word);

/* Chooses a sentence that continues the text, in at most half a second on an Uno with the default tries.
 * Returns FG_NO_SENTENCE if none was found that has the width and the word. */
fg_result fg_start_sentence(fg_state *state, fg_sentence *sentence, const char *text);

/* As fg_next. */
fg_result fg_next_in_sentence(fg_state *state, fg_sentence *sentence, char text[FG_WORD_SIZE]);

#ifdef __cplusplus
}
#endif

#endif
