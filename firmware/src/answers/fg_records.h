/* The records in the section of answers. flashgram/image/answers.py describes them, and fg_check.c has checked them. */
#ifndef FG_RECORDS_H
#define FG_RECORDS_H

#include "fg_answers.h"
#include "fg_internal.h"

FG_INLINE uint8_t fg_tag_of(fg_address record) { return fg_byte(record + 1); }
FG_INLINE fg_address fg_next_record(fg_address record) { return record + 2 + fg_byte(record); }

FG_INLINE fg_address fg_first_sentence(fg_address record) {
    while (fg_tag_of(record) != FG_FIRST_SENTENCE) record = fg_next_record(record);
    return record;
}

/* Returns the first record, and sets where the last one ends. */
fg_address fg_open_records(const fg_state *state, fg_address *end);
void fg_open_passage(fg_passage *passage, fg_address record);

#endif
