// On an Uno or a Nano, a Serial that takes 850 bytes less flash than Arduino's, and leaves them to the model.
// It speaks 8N1, and waits for each byte that it sends. On other chips this file does nothing.
//
// Include it in one file of a sketch only. If another file or a library uses Serial, do not include it at all: the
// linker would report "multiple definition of `__vector_18'".
#ifndef FLASHGRAM_SMALL_SERIAL_H
#define FLASHGRAM_SMALL_SERIAL_H

#include <Arduino.h>

#include "FlashgramSmallClock.h"

#if defined(__AVR_ATmega328P__)

class FlashgramSmallSerial {
public:
    void begin(unsigned long baud) {
        UCSR0A = _BV(U2X0);
        UBRR0 = (F_CPU / 4 / baud - 1) / 2;
        UCSR0B = _BV(RXEN0) | _BV(TXEN0) | _BV(RXCIE0);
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

    // The rest of Arduino's Stream costs flash only in a sketch that uses it.
    operator Stream &();
    template <class... Values>
    size_t print(const Values &...values) {
        return static_cast<Stream &>(*this).print(values...);
    }
    template <class... Values>
    size_t println(const Values &...values) {
        return static_cast<Stream &>(*this).println(values...);
    }

private:
    static const uint8_t CAPACITY = 64;
    volatile uint8_t head_, tail_, buffer_[CAPACITY];
};

static FlashgramSmallSerial flashgramSmallSerial;
#define Serial flashgramSmallSerial

inline FlashgramSmallSerial::operator Stream &() {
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
