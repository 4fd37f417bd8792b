/* How each kind of chip addresses and reads its flash. Reads are a byte at a time, so nothing needs alignment. */
#ifndef FG_FLASH_H
#define FG_FLASH_H

#include <stdint.h>

#define FG_INLINE static inline __attribute__((always_inline))

#if defined(__AVR__)
#include <avr/pgmspace.h>
#elif defined(ESP8266)
#include <pgmspace.h>
#endif

/* FG_ROM keeps a constant out of RAM, and FG_ROM_BYTE reads it. */
#if defined(__AVR__) || defined(ESP8266)
#define FG_ROM PROGMEM
#define FG_ROM_BYTE(pointer) pgm_read_byte(pointer)
#else
#define FG_ROM
#define FG_ROM_BYTE(pointer) (*(const uint8_t *)(pointer))
#endif

#if defined(__AVR__) && FLASHEND > 0xFFFF
#define FG_FAR
__extension__ typedef __uint24 fg_address;
typedef fg_address fg_size;

FG_INLINE uint8_t fg_byte(fg_address at) {
    uint8_t byte;
    __asm__("out %2, %C1\n\tmovw r30, %1\n\telpm %0, Z"
            : "=r"(byte)
            : "r"(at), "I"(_SFR_IO_ADDR(RAMPZ))
            : "r30", "r31");
    return byte;
}

FG_INLINE uint8_t fg_take(fg_address *at) { return fg_byte((*at)++); }

#elif defined(__AVR__)
typedef uint16_t fg_address;
typedef uint16_t fg_size;

FG_INLINE uint8_t fg_byte(fg_address at) {
    uint8_t byte;
    __asm__("lpm %0, Z" : "=r"(byte) : "z"(at));
    return byte;
}

/* The compiler cannot find the instruction that reads and advances at once. */
FG_INLINE uint8_t fg_take(fg_address *at) {
    uint8_t byte;
    __asm__("lpm %0, Z+" : "=r"(byte), "+z"(*at));
    return byte;
}

#else
typedef const uint8_t *fg_address;
typedef uint32_t fg_size;

FG_INLINE uint8_t fg_byte(fg_address at) { return FG_ROM_BYTE(at); }
FG_INLINE uint8_t fg_take(fg_address *at) { return fg_byte((*at)++); }
#endif

/* Two bytes, the low one first. */
FG_INLINE uint16_t fg_number(fg_address at) {
#if defined(__AVR__) && !defined(FG_FAR)
    return pgm_read_word(at);
#else
    uint8_t low = fg_take(&at);
    return (uint16_t)((uint16_t)fg_byte(at) << 8 | low);
#endif
}

#endif
