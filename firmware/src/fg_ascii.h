/* Spell text in ASCII, for a screen that lacks some of its characters: "Größe" as "Groesse", and "10 μF" as "10 uF". */
#ifndef FG_ASCII_H
#define FG_ASCII_H

#include "fg_flash.h"

#ifdef __cplusplus
extern "C" {
#endif

#define FG_ASCII_SIZE 8 /* the longest spelling and a zero */

/* The spellings of the Latin, Greek and Cyrillic letters and of common signs. They take 2 KB of flash. */
extern const char fg_all_spellings[];

typedef struct {
    const char *spellings; /* fg_all_spellings, or a text in flash with some of its entries */
    char before;           /* what kind of character came last; 0 at the start of a text */
} fg_speller;

/* Spells the first character of a UTF-8 text, and returns the rest of the text. What has no spelling becomes "?". */
const char *fg_to_ascii(fg_speller *speller, const char *text, char spelling[FG_ASCII_SIZE]);

/* Unicode's number for the text's first character. Broken ones, and all past U+FFFF, count as U+FFFD. */
uint16_t fg_code_point(const char *text);

#ifdef __cplusplus
}
#endif

#endif
