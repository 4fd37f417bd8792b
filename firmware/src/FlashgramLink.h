// A second serial port, for another board or a radio module. Call beginFlashgramLink(9600) once; it returns the port.
//
// Most boards have one as Serial1, on the pins marked RX and TX: 19 and 18 on a Mega, and GP1 and GP0 on a Pico.
// An Uno, a Nano and the ESP boards take the pins below. For others, define FLASHGRAM_LINK_PINS before this header.
#ifndef FLASHGRAM_LINK_H
#define FLASHGRAM_LINK_H

#include <Arduino.h>

#if defined(FLASHGRAM_LINK_PINS)  // RX, TX
#elif defined(__AVR__) || defined(ARDUINO_ESP32C3_DEV)
#define FLASHGRAM_LINK_PINS 4, 5
#elif defined(ARDUINO_ESP8266_NODEMCU_ESP12E)
#define FLASHGRAM_LINK_PINS 13, 12
#elif defined(ARDUINO_ESP32_DEV)
#define FLASHGRAM_LINK_PINS 26, 27
#elif defined(ARDUINO_ESP32S3_DEV)
#define FLASHGRAM_LINK_PINS 16, 17
#elif defined(ESP32) || defined(ESP8266)
#error "No pins are known for this board. Begin the sketch with two free ones: #define FLASHGRAM_LINK_PINS RX, TX"
#endif

#if defined(ESP8266) || (defined(__AVR__) && !defined(HAVE_HWSERIAL1))
#include <SoftwareSerial.h>

inline Stream &beginFlashgramLink(unsigned long baud) {
    static SoftwareSerial port(FLASHGRAM_LINK_PINS);
    port.begin(baud);
    return port;
}

#else

inline Stream &beginFlashgramLink(unsigned long baud) {
#if defined(ARDUINO_PICO_MAJOR)  // this core's usual 32 bytes would overflow while a screen is drawn
    Serial1.setFIFOSize(256);
#endif
#if defined(ESP32)  // left to itself, it would take the pins of the flash chip or of USB
    Serial1.begin(baud, SERIAL_8N1, FLASHGRAM_LINK_PINS);
#else
    Serial1.begin(baud);
#endif
    return Serial1;
}

#endif
#endif
