// On an Uno or a Nano, lets a console keep time without millis(), whose interrupt and set-up take 200 bytes of flash.
// A sketch that calls millis(), micros() or delay() itself gets Arduino's own, as always.
#ifndef FLASHGRAM_SMALL_CLOCK_H
#define FLASHGRAM_SMALL_CLOCK_H

#include "FlashgramConsole.h"

#if defined(__AVR_ATmega328P__) && F_CPU == 16000000

// What Arduino's init() sets up for analogWrite() and analogRead(). It is weak, so Arduino's wins where it is linked.
extern "C" __attribute__((weak)) void init() {
    TCCR0A = _BV(WGM01) | _BV(WGM00);
    TCCR0B = TCCR1B = _BV(CS01) | _BV(CS00);
    TCCR1A = TCCR2A = _BV(WGM10);
    TCCR2B = _BV(CS22);
    ADCSRA = _BV(ADEN) | _BV(ADPS2) | _BV(ADPS1) | _BV(ADPS0);
    sei();
}

// Timer 0 sets this flag every 1.024 ms. A console needs the time only while it idles, and then it looks often enough.
template <class Console>
struct FlashgramClock<Console, void> {
    static uint16_t milliseconds() {
        static uint16_t ticks;
        if (TIFR0 & _BV(OCF0A)) {
            TIFR0 = _BV(OCF0A);
            ticks++;
        }
        return ticks;
    }
};

#endif
#endif
