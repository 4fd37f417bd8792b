// A second serial port, for another board or a radio module. Call beginFlashgramLink(9600) once; it returns the port.
//
// Most boards have one as Serial1, on the pins marked RX and TX: 19 and 18 on a Mega, and GP1 and GP0 on a Pico.
// An Uno, a Nano and the ESP boards use LINK_RX and LINK_TX of FlashgramPins.h.
#ifndef FLASHGRAM_LINK_H
#define FLASHGRAM_LINK_H

#include "FlashgramPins.h"

#if defined(ESP8266) || (defined(__AVR__) && !defined(HAVE_HWSERIAL1))
#include <SoftwareSerial.h>

inline Stream &beginFlashgramLink(unsigned long baud) {
    static SoftwareSerial port(FlashgramPins::LINK_RX, FlashgramPins::LINK_TX);
    port.begin(baud);
    return port;
}

#else

inline Stream &beginFlashgramLink(unsigned long baud) {
#if defined(ESP32)  // left to itself, it would take the pins of the flash chip or of USB
    Serial1.begin(baud, SERIAL_8N1, FlashgramPins::LINK_RX, FlashgramPins::LINK_TX);
#else
    Serial1.begin(baud);
#endif
    return Serial1;
}

#endif
#endif
