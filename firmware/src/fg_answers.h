/* Answers: sentences of the notes, stored whole, each under the names of its topic.
 *
 *     fg_answer answer = {0};
 *     if (fg_ask(&state, &answer, "What is a diode?")) {
 *         while (fg_next_in_answer(&state, &answer, word) == FG_OK) fputs(word, stdout);
 *     }
 */
#ifndef FG_ANSWERS_H
#define FG_ANSWERS_H

#include "fg_console.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A stored name or sentence, as far as it is still to be spelled. */
typedef struct {
    fg_address at, end;
    uint8_t role; /* of the word before */
} fg_passage;

typedef struct {
    fg_passage topic, sentence; /* empty where there is none */

    /* The kernel's own. */
    fg_address last_sentence;
    uint16_t card, stride; /* set `stride` to 0 to shuffle the cards again */
} fg_answer;

/* Finds the topic of a question, a request or a bare term. Asking again gives the topic's next sentence, if it has
 * several. `topic` stays empty if the question asked for nothing but the topic. False if the model knows nothing. */
bool fg_ask(const fg_state *state, fg_answer *answer, const char *question);

/* Draws a topic and its first sentence. All come once before one comes again. A fortune has no topic. */
bool fg_draw_card(fg_state *state, fg_answer *answer);

/* The names of topics that begin as the text does, the most important first. Returns how many it found. */
uint8_t fg_suggest_topics(const fg_state *state, const char *text, fg_passage *names, uint8_t count);

/* Chooses such a name as the topic, with its first sentence. */
void fg_choose_topic(fg_answer *answer, const fg_passage *name);

/* As fg_next: the next word with the space before it, or FG_END. An answer is its topic, a colon and its sentence. */
fg_result fg_next_in_passage(const fg_state *state, fg_passage *passage, char text[FG_WORD_SIZE]);
fg_result fg_next_in_answer(const fg_state *state, fg_answer *answer, char text[FG_WORD_SIZE]);

typedef struct {
    fg_console console;
    fg_answer answer;
} fg_answers_console;

/* As fg_console_start. Then poll its `console`. */
void fg_answers_console_start(fg_answers_console *answers, fg_image image);

#ifdef __cplusplus
}
#endif

#endif
