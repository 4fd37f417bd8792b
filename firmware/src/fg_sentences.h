/* Whole sentences. A model for writing joins two of its stored phrases; any other writes word by word.
 *
 *     fg_sentence sentence = FG_DEFAULT_SENTENCE;
 *     sentence.width = 32;
 *     fg_start_sentence(&state, &sentence, "the voltage");
 *     while (fg_next_in_sentence(&state, &sentence, word) == FG_OK) fputs(word, stdout);
 */
#ifndef FG_SENTENCES_H
#define FG_SENTENCES_H

#include "fg_console.h"

#ifdef __cplusplus
extern "C" {
#endif

#define FG_DEFAULT_TRIES 48
#define FG_LONGEST_SENTENCE 22 /* tokens */
#define FG_MOST_OPEN 2

/* How a line is written: sampled plainly, not at all, or as a whole sentence from the word tables or the phrases. */
enum { FG_SAMPLED, FG_NOT_FOUND, FG_FROM_WORDS, FG_FROM_PHRASES };

typedef struct {
    /* Yours to set. */
    uint8_t tries; /* more than the default search longer; 1, without a width or a word, samples plainly */
    uint8_t width; /* the most characters, with the prompt; 0 is no limit */

    /* Yours to read after fg_start_sentence. */
    uint8_t is_off_topic; /* the prompt was a question or a finished sentence, and none of its words is a topic of the model */
    uint8_t kind;         /* one of the four above */

    /* The kernel's own. */
    fg_word about, modifier; /* of fg_write_about: its last word, and the one before if it had two */
    uint8_t size;      /* of `words` */
    uint8_t ending_at; /* the place in `words` where an ending follows an opener */
    uint8_t open;      /* how many brackets and quotes the prompt left open */
    fg_address endings;                /* the table of that ending; 0 if the prompt ran into an ending */
    const char *closers[FG_MOST_OPEN]; /* in flash */
    fg_word words[FG_LONGEST_SENTENCE];
} fg_sentence;

#define FG_DEFAULT_SENTENCE {FG_DEFAULT_TRIES, 0, 0, 0, FG_END_OF_LINE, FG_END_OF_LINE, 0, 0, 0, 0, {0}, {0}}

/* Makes later sentences hold a word, or two in a row; an empty text ends that. Returns 0 and changes nothing if the
 * model lacks a word, or if there are more than two. */
uint8_t fg_write_about(const fg_state *state, fg_sentence *sentence, const char *text);

/* Chooses a sentence. It continues an unfinished text. To a question or a finished sentence it replies with one on the
 * same topic. Returns FG_NO_SENTENCE if none was found that has the width and the words of fg_write_about. */
fg_result fg_start_sentence(fg_state *state, fg_sentence *sentence, const char *text);

/* As fg_next. */
fg_result fg_next_in_sentence(fg_state *state, fg_sentence *sentence, char text[FG_WORD_SIZE]);

/* The console of a model for writing: it replies with whole sentences, and adds /tries, /width and /about. */
typedef struct {
    fg_console console;
    fg_sentence sentence;
} fg_writing_console;

/* As fg_console_start. Then poll its `console`. */
void fg_writing_console_start(fg_writing_console *writing, fg_image image);

#ifdef __cplusplus
}
#endif

#endif
