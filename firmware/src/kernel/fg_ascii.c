/* Spell letters for a display that has only ASCII. */
#include "fg_ascii.h"

#include "fg_flash.h"

/* From U+00C0 to U+017F, each letter without its accent. */
static const char latin[] FG_ROM =
    "AAAAAAACEEEEIIIIDNOOOOOxOUUUUYTsaaaaaaaceeeeiiiidnooooo/ouuuuyty"
    "AaAaAaCcCcCcCcDdDdEeEeEeEeEeGgGgGgGgHhHhIiIiIiIiIiIiJjKkkLlLlLlL"
    "lLlNnNnNnnNnOoOoOoOoRrRrRrSsSsSsSsTtTtTtUuUuUuUuUuUuWwYyYZzZzZzs";

/* Two bytes for each letter of the alphabets, in lower case. */
static const char cyrillic[] FG_ROM = "a b v g d e zhz i y k l m n o p r s t u f khtschshsh' y ' e yuya";
static const char greek[] FG_ROM = "a v g d e z i thi k l m n x o p r s s t y f chpso ";

/* These go first. Each line is a character and its spelling. */
static const char others[] FG_ROM =
    "äae\nöoe\nüue\nÄAe\nÖOe\nÜUe\nßss\næae\nÆAe\nœoe\nŒOe\nþth\nÞTh\nșs\nȘS\nțt\nȚT\n"
    "ёe\nЁE\nіi\nІI\nїyi\nєye\nάa\nέe\nήi\nίi\nόo\nύy\nώo\nµu\n"
    "‘'\n’'\n“\"\n”\"\n„\"\n«\"\n»\"\n–-\n—-\n…...\n·.\n°o\n€EUR\n¿\n¡\n";

FG_INLINE uint8_t find_other(const char *character, char *spelling) {
    for (const char *line = others; FG_ROM_BYTE(line);) {
        const char *wanted = character;
        for (; *wanted && FG_ROM_BYTE(line) == (uint8_t)*wanted; wanted++) line++;
        for (char byte; (byte = (char)FG_ROM_BYTE(line++)) != '\n';) {
            if (!*wanted) *spelling++ = byte;
        }
        *spelling = 0;
        if (!*wanted) return 1;
    }
    return 0;
}

FG_INLINE void spell_from(const char *alphabet, uint16_t place, char *spelling) {
    const char *pair = alphabet + 2 * (place % 32);
    spelling[0] = (char)FG_ROM_BYTE(pair);
    if (FG_ROM_BYTE(pair + 1) != ' ') spelling[1] = (char)FG_ROM_BYTE(pair + 1);
    if (place < 32 && spelling[0] >= 'a') spelling[0] = (char)(spelling[0] - 'a' + 'A');
}

void fg_to_ascii(const char *character, char spelling[FG_ASCII_SIZE]) {
    uint8_t first = (uint8_t)character[0];
    spelling[1] = spelling[2] = 0;
    if (first < 0x80) {
        spelling[0] = (char)first;
        return;
    }
    uint16_t code = (uint16_t)((first & 0xE0) == 0xC0 ? (first & 31) << 6 | (character[1] & 63) : 0);
    if (character[1] && find_other(character, spelling)) return;
    spelling[0] = '?';
    if (code >= 0xC0 && code < 0x180) spelling[0] = (char)FG_ROM_BYTE(latin + (code - 0xC0));
    if (code >= 0x300 && code < 0x370) spelling[0] = 0; /* an accent by itself */
    if (code >= 0x410 && code < 0x450) spell_from(cyrillic, (uint16_t)(code - 0x410), spelling);
    if (code >= 0x391 && code < 0x3CA && (code - 0x391) % 32 < 25) spell_from(greek, (uint16_t)(code - 0x391), spelling);
}
