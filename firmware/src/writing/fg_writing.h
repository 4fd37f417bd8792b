/* What the files of writing share. They are listed from the bottom up, and each calls only those before it. */
#ifndef FG_WRITING_H
#define FG_WRITING_H

#include "fg_internal.h"
#include "fg_sentences.h"

/* The parts of the image's section of phrases. Without one, they are all empty. */
typedef struct {
    fg_address common_words, topics, joints, end;
    uint8_t classes;
} fg_phrases;

/* fg_draft.c */

/* A sentence in the making, and what is asked of it. Its words are in `sentence`. */
typedef struct {
    fg_state *state;
    fg_sentence *sentence;
    fg_context context; /* the prompt's last two words */
    uint8_t role;       /* the state's role after the prompt */
    uint8_t position;   /* how many tokens of this sentence the prompt holds */
    int16_t room;       /* characters that the prompt leaves */
    int16_t room_left;  /* and that the draft leaves */
    int16_t work;       /* what is left of the time, in steps of about 2,000 cycles of an Uno */
    fg_word about;      /* a word that it must hold, or FG_END_OF_LINE */
    fg_word modifier;   /* what must stand before that, as "gradient" before "descent", or FG_END_OF_LINE */
    fg_phrases phrases;

    /* For fg_phrases.c. */
    fg_word last;            /* the prompt's last word, or for an unknown one its likely class */
    fg_word favoured;        /* the wanted word, if this search prefers phrases that hold it already */
    fg_address joint_read, entry_read;
    fg_address joint, entry; /* the chosen place; without an entry, both phrases are still to be drawn */
    uint8_t skipped;         /* the entry's first words, which the prompt replaces */
    fg_word found;           /* its word that is like the one sought */
    int16_t score;           /* of that place, with its random part */
    uint16_t point;          /* a fraction of 65536 that decides the next draw */
    fg_word phrase[FG_PHRASE_TOKENS]; /* the one that was read last */
} fg_draft;

/* The room that is left after a text; below 0 if it does not fit. */
int16_t fg_room_after(int16_t room, const char *text);

/* Drops all its words. */
void fg_restart_draft(fg_draft *draft);

/* Returns false once the draft is too long or too wide. */
bool fg_add_word(fg_draft *draft, fg_word word);

/* Tries sentences word by word, from the word tables, until one is whole and as asked. */
bool fg_write_by_words(fg_draft *draft);

/* fg_phrases.c. A joint is its weight, its size, a table of openers and one of endings. An entry of a table is its
 * cumulative weight less one, its size, and the codes of its words. */

void fg_open_phrases(const fg_state *state, fg_phrases *phrases);
FG_INLINE fg_address fg_next_entry(fg_address entry) { return entry + 2 + fg_byte(entry + 1); }

/* Puts an entry's words into the draft's `phrase`, and returns how many they are. */
uint8_t fg_read_phrase(fg_draft *draft, fg_address entry);

/* Draws an entry of a table of openers or endings, as the draft's point, its room and the state's settings allow. */
fg_address fg_draw_phrase(fg_draft *draft, fg_address table);

/* Tries sentences from phrases until one is as asked. It gives up early enough for the word tables to try too. */
bool fg_write_by_phrases(fg_draft *draft);

/* fg_topics.c */

/* Sets the draft's `about` and `modifier` to a question's topic, if the model knows that. It changes the state's context. */
void fg_find_topic(fg_draft *draft, const char *text);

#endif
