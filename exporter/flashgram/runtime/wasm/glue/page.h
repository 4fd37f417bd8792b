/* Between the kernel and scripts/kernel.js. The script puts text into the module's memory and calls a function, which
 * hands back each word that it finds through page_report. */
#ifndef PAGE_H
#define PAGE_H

#include "fg_internal.h"

#define PAGE_EXPORT(name) __attribute__((export_name(name)))
#define PAGE_MOST_GUESSES 8
#define PAGE_NO_TABLE 255

/* `level` is that of the table that supplied the word, FG_LEVELS if none holds it, or PAGE_NO_TABLE. */
__attribute__((import_module("page"), import_name("report"))) void page_report(const char *text, uint32_t probability,
                                                                               uint8_t level);

/* As fg_open left it. A function works on a copy, so that no call depends on an earlier one. */
extern fg_state page_opened;
extern fg_image page_image;

#endif
