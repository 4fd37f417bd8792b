/* The draft of a sentence, which fg_sentences.c sets up and fg_draft.c writes. */
#ifndef FG_WRITING_H
#define FG_WRITING_H

#include "fg_internal.h"
#include "fg_sentences.h"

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

    /* The parts of the image's section of phrases. Without one, they are all empty. */
    fg_address common_words, topics, joints, end;
    uint8_t classes;

    /* The search for a place in the phrases. */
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

/* Finds the parts of the section of phrases. */
void fg_open_phrases(fg_draft *draft);

/* Drops all its words. */
void fg_restart_draft(fg_draft *draft);

/* Tries sentences until one is as asked, and then sets the sentence's `kind`. */
void fg_write_draft(fg_draft *draft);

/* A joint is its weight, its size, a table of openers and one of endings. An entry of a table is its cumulative weight
 * less one, its size, and the codes of its words. */
FG_INLINE fg_address fg_next_entry(fg_address entry) { return entry + 2 + fg_byte(entry + 1); }

/* Puts an entry's words into the draft's `phrase`, and returns how many they are. */
uint8_t fg_read_phrase(fg_draft *draft, fg_address entry);

/* Draws an entry of a table of openers or endings, as the draft's point, its room and the state's settings allow. */
fg_address fg_draw_phrase(fg_draft *draft, fg_address table);

#endif
