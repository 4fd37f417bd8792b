/* The kernel's innermost loops over flash. On an AVR they are in assembly, since avr-gcc copies a cursor out of its
 * register and back at each byte, and so takes up to twice as long. */
#ifndef FG_SCANS_H
#define FG_SCANS_H

#include "fg_flash.h"

/* Advances past so many bytes that are not below the limit, and all others between them. */
FG_INLINE void fg_skip_finals(fg_cursor *cursor, uint8_t count, uint8_t limit) {
#if defined(__AVR__)
    __asm__ volatile("rjmp 2f\n1: " FG_LOAD " __tmp_reg__, Z+\n\tcp __tmp_reg__, %2\n\tbrlo 1b\n2: dec %1\n\tbrpl 1b"
                     : "+z"(*cursor), "+&r"(count)
                     : "r"(limit));
#else
    while (count) count = (uint8_t)(count - (fg_take(cursor) >= limit));
#endif
}

/* Looks among the next `count` bytes, at least one, for the first from `least` to `least + span` that is in a set:
 * bit byte / 32 of set[byte % 32], or NULL for all. Returns how many were left with that one, or 0 if there is none. */
FG_INLINE uint8_t fg_find_within(fg_cursor cursor, uint8_t count, uint8_t least, uint8_t span, const uint8_t *set) {
#if defined(__AVR__)
    uint8_t byte;
    const uint8_t *bits;
#define FG_TEST_BYTE FG_LOAD " %2, Z+\n\tsub %2, %4\n\tcp %5, %2\n\tbrsh 3f\n"
    __asm__ volatile("1: " FG_TEST_BYTE
#ifdef FG_FAR /* a Mega has many more words to pass, and the flash for a longer loop */
                     ".rept 3\n\tdec %1\n\tbreq 5f\n\t" FG_TEST_BYTE ".endr\n"
#endif
                     "2: dec %1\n\tbrne 1b\n\trjmp 5f\n"
                     "3: movw %3, %6\n\tsbiw %3, 0\n\tbreq 5f\n\t"
                     /* load set[byte % 32] */
                     "add %2, %4\n\tmov __tmp_reg__, %2\n\tandi %2, 31\n\t"
                     "add %A3, %2\n\tadc %B3, __zero_reg__\n\tld %2, X\n\t"
                     /* shift it by 4, 2 and 1, as the byte's top three bits say */
                     "sbrc __tmp_reg__, 7\n\tswap %2\n\tsbrs __tmp_reg__, 6\n\trjmp 4f\n\tlsr %2\n\tlsr %2\n"
                     "4: sbrc __tmp_reg__, 5\n\tlsr %2\n\tsbrs %2, 0\n\trjmp 2b\n5:"
                     : "+z"(cursor), "+&r"(count), "=&d"(byte), "=&x"(bits)
                     : "r"(least), "r"(span), "r"(set)
                     : "memory");
#else
    for (; count; count--) {
        uint8_t byte = fg_take(&cursor);
        if ((uint8_t)(byte - least) <= span && (!set || set[byte % 32] >> byte / 32 & 1)) break;
    }
#endif
    return count;
}

/* The weight of an entry in a table whose weights sum to `total`, or 0 if it is not there. */
FG_INLINE uint8_t fg_find_weight(fg_cursor cursor, uint8_t total, uint8_t lists_words, uint8_t word_class, uint8_t rank) {
    uint8_t before, cumulative = 0;
#if defined(__AVR__)
    uint8_t other_rank = rank;
    __asm__ volatile("1: mov %1, %2\n\t" FG_LOAD " __tmp_reg__, Z+\n\tsbrc %4, 0\n\t" FG_LOAD " %3, Z+\n\t"
                     FG_LOAD " %2, Z+\n\tcp __tmp_reg__, %5\n\tcpc %3, %6\n\tbreq 2f\n\t"
                     "cpse %2, %7\n\trjmp 1b\n\tmov %1, %2\n2:"
                     : "+z"(cursor), "=&r"(before), "+&r"(cumulative), "+&r"(other_rank)
                     : "r"(lists_words), "r"(word_class), "r"(rank), "r"(total));
#else
    for (;;) {
        before = cumulative;
        uint8_t other_class = fg_take(&cursor), other_rank = lists_words ? fg_take(&cursor) : rank;
        cumulative = fg_take(&cursor);
        if (other_class == word_class && other_rank == rank) break;
        if (cumulative == total) return 0;
    }
#endif
    return cumulative - before;
}

/* The first entry of a table whose cumulative weight is above a point. In a table of classes, it has the rank given. */
FG_INLINE uint16_t fg_find_entry(fg_cursor cursor, uint8_t point, uint8_t lists_words, uint8_t rank) {
    uint8_t word_class;
#if defined(__AVR__)
    __asm__ volatile("1: " FG_LOAD " %1, Z+\n\tsbrc %3, 0\n\t" FG_LOAD " %2, Z+\n\t"
                     FG_LOAD " __tmp_reg__, Z+\n\tcp %4, __tmp_reg__\n\tbrsh 1b"
                     : "+z"(cursor), "=&r"(word_class), "+&r"(rank)
                     : "r"(lists_words), "r"(point));
#else
    do {
        word_class = fg_take(&cursor);
        if (lists_words) rank = fg_take(&cursor);
    } while (fg_take(&cursor) <= point);
#endif
    return fg_pair(word_class, rank);
}

#endif
