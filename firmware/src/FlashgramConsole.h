// The console that `flashgram chat` and any serial monitor talk to.
#ifndef FLASHGRAM_CONSOLE_H
#define FLASHGRAM_CONSOLE_H

#include <Arduino.h>
#if defined(USE_TINYUSB)  // on Adafruit's nRF52 core, and so on a RAK4631, Serial is in this library
#include <Adafruit_TinyUSB.h>
#endif

#include "fg_sentences.h"

// `Console` is a C struct that begins with an fg_console, and `start` is the function that starts it.
template <class Console, void (*start)(Console *, fg_image)>
class FlashgramConsoleOf {
public:
    // The port is Serial or any other Stream.
    template <class Port>
    void begin(Port &port, fg_image model) {
        common()->port = &port;
        common()->read = read<Port>;
        common()->write = write<Port>;
        start(&console_, model);
    }

    // Call it from loop(). It writes at most one word.
    void poll() { fg_console_poll(common(), millis()); }

protected:
    Console console_;

private:
    fg_console *common() { return reinterpret_cast<fg_console *>(&console_); }

    // A UART drops what its buffer cannot hold, so a full buffer is reported as lost input.
    template <class Port>
    static int read(void *context) {
        Port *port = static_cast<Port *>(context);
        if (!isFull(port)) return port->read();
        port->read();
        return FG_INPUT_LOST;
    }

    template <class Port>
    static void write(void *port, uint8_t byte) {
        static_cast<Port *>(port)->write(byte);
    }

    static bool isFull(Stream *) { return false; }
#if defined(__AVR__) && defined(SERIAL_RX_BUFFER_SIZE)
    static bool isFull(HardwareSerial *port) { return port->available() >= SERIAL_RX_BUFFER_SIZE - 1; }
#elif defined(ESP32) || defined(ESP8266)
    static bool isFull(HardwareSerial *port) { return port->available() >= 255; }
#endif
};

// It has the common commands only, and samples plainly, whatever its model was fitted for.
class FlashgramConsole : public FlashgramConsoleOf<fg_console, fg_console_start> {};

// It replies with whole sentences.
class FlashgramWritingConsole : public FlashgramConsoleOf<fg_writing_console, fg_writing_console_start> {};

#endif
