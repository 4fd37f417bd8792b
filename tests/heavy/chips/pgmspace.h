/* Stands in for the ESP8266 core's. There each use of PROGMEM names a section of its own, and flash can be read only as
 * aligned words. */
#ifndef PGMSPACE_H
#define PGMSPACE_H

#include <stdint.h>

#define SECTION_NUMBERED(number) __attribute__((section(".irom.text." #number)))
#define SECTION(number) SECTION_NUMBERED(number)
#define PROGMEM SECTION(__COUNTER__)

static inline uint8_t pgm_read_byte(const void *pointer) {
    uintptr_t address = (uintptr_t)pointer;
    return (uint8_t)(*(const uint32_t *)(address - address % 4) >> address % 4 * 8);
}

#endif
