#ifndef FG_ASCII_H
#define FG_ASCII_H

#ifdef __cplusplus
extern "C" {
#endif

#define FG_ASCII_SIZE 4

/* Spells one character, given in UTF-8 and closed by a zero: "ä" as "ae", "é" as "e", "ж" as "zh". It knows Latin,
 * Cyrillic and Greek letters and some punctuation, and spells all else as "?". */
void fg_to_ascii(const char *character, char spelling[FG_ASCII_SIZE]);

#ifdef __cplusplus
}
#endif

#endif
