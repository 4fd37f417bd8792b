/* How each kind of chip addresses and reads its flash. Reads are a byte at a time, so nothing needs alignment. */
#ifndef FG_FLASH_H
#define FG_FLASH_H

#include <stdint.h>

#define FG_INLINE static inline __attribute__((always_inline))
/* On an AVR this saves flash, or keeps a rare path's registers and stack out of the common one. */
#define FG_NOINLINE __attribute__((noinline))

#if defined(__AVR__)
#include <avr/pgmspace.h>
#elif defined(ESP8266)
#include <pgmspace.h>
#endif

/* FG_ROM keeps a constant out of RAM. FG_ROM_BYTE reads a byte of it, and FG_ROM_FUNCTION a pointer to a function. */
#if defined(__AVR__) || defined(ESP8266)
#define FG_ROM PROGMEM
#define FG_ROM_BYTE(pointer) pgm_read_byte(pointer)
#else
#define FG_ROM
#define FG_ROM_BYTE(pointer) (*(const uint8_t *)(pointer))
#endif
#if defined(__AVR__)
#define FG_ROM_FUNCTION(pointer) pgm_read_word(pointer)
#else
#define FG_ROM_FUNCTION(pointer) (*(pointer)) /* an ESP8266 reads aligned words from flash by itself */
#endif

/* An fg_address names any byte of an image. An fg_cursor walks through neighbouring bytes: fg_go puts it somewhere,
 * fg_take reads and advances, fg_skip advances, fg_where tells where it is. A cursor is void after any other read. */
#if defined(__AVR__) && FLASHEND > 0xFFFF
#define FG_FAR
#define FG_LOAD "elpm"
__extension__ typedef __uint24 fg_address;
typedef fg_address fg_size;
typedef uint16_t fg_cursor; /* its third byte lives in the RAMPZ register, which elpm carries into by itself */

FG_INLINE fg_cursor fg_go(fg_address at) {
    __asm__ volatile("out %1, %C0" : : "r"(at), "I"(_SFR_IO_ADDR(RAMPZ)));
    return (fg_cursor)at;
}

FG_INLINE uint8_t fg_take(fg_cursor *cursor) {
    uint8_t byte;
    __asm__ volatile("elpm %0, Z+" : "=r"(byte), "+z"(*cursor));
    return byte;
}

FG_INLINE void fg_skip(fg_cursor *cursor, uint8_t bytes) {
    __asm__ volatile("add %A0, %1\n\tadc %B0, __zero_reg__\n\tbrcc 1f\n\t"
                     "in __tmp_reg__, %2\n\tinc __tmp_reg__\n\tout %2, __tmp_reg__\n1:"
                     : "+z"(*cursor)
                     : "r"(bytes), "I"(_SFR_IO_ADDR(RAMPZ)));
}

FG_INLINE fg_address fg_where(fg_cursor cursor) {
    fg_address at = cursor;
    __asm__ volatile("in %C0, %1" : "+r"(at) : "I"(_SFR_IO_ADDR(RAMPZ)));
    return at;
}

#else
#if defined(__AVR__)
#define FG_LOAD "lpm"
typedef uint16_t fg_address;
typedef uint16_t fg_size;
typedef fg_address fg_cursor;

/* The compiler cannot find the instruction that reads and advances at once. */
FG_INLINE uint8_t fg_take(fg_cursor *cursor) {
    uint8_t byte;
    __asm__("lpm %0, Z+" : "=r"(byte), "+z"(*cursor));
    return byte;
}
#else
typedef const uint8_t *fg_address;
typedef uint32_t fg_size;
typedef fg_address fg_cursor;

FG_INLINE uint8_t fg_take(fg_cursor *cursor) { return FG_ROM_BYTE((*cursor)++); }
#endif

FG_INLINE fg_cursor fg_go(fg_address at) { return at; }
FG_INLINE void fg_skip(fg_cursor *cursor, uint8_t bytes) {
#if defined(__AVR__) /* so that the cursor stays in the register that reads */
    __asm__("add %A0, %1\n\tadc %B0, __zero_reg__" : "+z"(*cursor) : "r"(bytes));
#else
    *cursor += bytes;
#endif
}
FG_INLINE fg_address fg_where(fg_cursor cursor) { return cursor; }
#endif

FG_INLINE uint8_t fg_byte(fg_address at) {
    fg_cursor cursor = fg_go(at);
    return fg_take(&cursor);
}

/* A number from its two halves. */
FG_INLINE uint16_t fg_pair(uint8_t high, uint8_t low) {
#if defined(__AVR__)
    union { /* shifting and or-ing costs avr-gcc two more instructions */
        uint8_t bytes[2];
        uint16_t number;
    } pair = {{low, high}};
    return pair.number;
#else
    return (uint16_t)(high << 8 | low);
#endif
}

FG_INLINE uint32_t fg_long_pair(uint16_t high, uint16_t low) {
#if defined(__AVR__)
    union {
        uint16_t halves[2];
        uint32_t number;
    } pair = {{low, high}};
    return pair.number;
#else
    return (uint32_t)high << 16 | low;
#endif
}

/* Two bytes, the low one first. */
FG_INLINE uint16_t fg_number(fg_address at) {
#if defined(__AVR__) && !defined(FG_FAR)
    return pgm_read_word(at);
#else
    fg_cursor cursor = fg_go(at);
    uint8_t low = fg_take(&cursor);
    return fg_pair(fg_take(&cursor), low);
#endif
}

#endif
