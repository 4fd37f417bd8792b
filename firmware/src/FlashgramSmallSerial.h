// On an Uno or a Nano, a Serial that takes 850 bytes less flash than Arduino's, and leaves them to the model.
// It waits for each byte that it sends. On other chips this file does nothing.
//
// Include it in one file of a sketch only. If another file or a library uses Serial, do not include it at all: the
// linker would report "multiple definition of `__vector_18'".
#ifndef FLASHGRAM_SMALL_SERIAL_H
#define FLASHGRAM_SMALL_SERIAL_H

#include <Arduino.h>

#include "FlashgramSmallClock.h"

#if defined(__AVR_ATmega328P__)
#include <util/delay_basic.h>

class FlashgramSmallSerial {
public:
    void begin(unsigned long baud, uint8_t format) {
        UCSR0C = format;
        begin(baud);
    }

    void begin(unsigned long baud) {
        UCSR0A = _BV(U2X0);
        UBRR0 = (F_CPU / 4 / baud - 1) / 2;
        UCSR0B = _BV(RXEN0) | _BV(TXEN0) | _BV(RXCIE0);
    }

    void end() {
        flush();
        UCSR0B = 0;
    }

    explicit operator bool() const { return true; }
    int available() const { return static_cast<uint8_t>(head_ - tail_); }
    bool hasFullBuffer() const { return available() == CAPACITY; }
    int peek() const { return available() ? buffer_[tail_ % CAPACITY] : -1; }

    int read() {
        int byte = peek();
        if (byte >= 0) tail_++;
        return byte;
    }

    size_t write(uint8_t byte) {
        UDR0 = byte;
        loop_until_bit_is_set(UCSR0A, UDRE0);  // until it is on its way, and there is room for the next
        return 1;
    }

    void receive() {
        uint8_t byte = UDR0;
        if (!hasFullBuffer()) buffer_[head_++ % CAPACITY] = byte;
    }

    // The rest of Arduino's Serial costs flash only in a sketch that uses it.
    size_t write(int byte) { return write(static_cast<uint8_t>(byte)); }
    size_t write(unsigned byte) { return write(static_cast<uint8_t>(byte)); }
    size_t write(long byte) { return write(static_cast<uint8_t>(byte)); }
    size_t write(unsigned long byte) { return write(static_cast<uint8_t>(byte)); }
    size_t write(const char *text) { return print(text); }
    size_t write(const void *bytes, size_t size) { return stream().write(static_cast<const uint8_t *>(bytes), size); }
    int availableForWrite() const { return 1; }

    void flush() {
        for (uint8_t halfBits = 24; halfBits; halfBits--) _delay_loop_2(UBRR0 + 1);  // the last byte's time
    }

    operator Stream &() { return stream(); }

#define FG_AS_STREAM(Result, method)                               \
    template <class... Values>                                     \
    Result method(Values &&...values) {                            \
        return stream().method(static_cast<Values &&>(values)...); \
    }
    FG_AS_STREAM(size_t, print)
    FG_AS_STREAM(size_t, println)
    FG_AS_STREAM(void, setTimeout)
    FG_AS_STREAM(bool, find)
    FG_AS_STREAM(bool, findUntil)
    FG_AS_STREAM(long, parseInt)
    FG_AS_STREAM(float, parseFloat)
    FG_AS_STREAM(size_t, readBytes)
    FG_AS_STREAM(size_t, readBytesUntil)
    FG_AS_STREAM(String, readString)
    FG_AS_STREAM(String, readStringUntil)
#undef FG_AS_STREAM

private:
    static Stream &stream();

    static const uint8_t CAPACITY = 64;
    volatile uint8_t head_, tail_, buffer_[CAPACITY];
};

static FlashgramSmallSerial flashgramSmallSerial;
#define Serial flashgramSmallSerial

inline Stream &FlashgramSmallSerial::stream() {
    static struct : Stream {
        int available() override { return Serial.available(); }
        int peek() override { return Serial.peek(); }
        int read() override { return Serial.read(); }
        size_t write(uint8_t byte) override { return Serial.write(byte); }
    } stream;
    return stream;
}

ISR(USART_RX_vect) { Serial.receive(); }

#endif
#endif
