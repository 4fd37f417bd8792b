// Makes each kind of EEPROM an fg_storage, for FlashgramKeyboard's save() and load().
#ifndef FLASHGRAM_STORAGE_H
#define FLASHGRAM_STORAGE_H

#include <Arduino.h>

#include "fg_keyboard.h"

// Whether the board's core has an EEPROM.h. Those for mbed, SAMD and nRF52 chips have none.
#if defined(__AVR__) || defined(ESP8266) || defined(ESP32) || defined(ARDUINO_ARCH_RENESAS) || defined(TEENSYDUINO) || \
    defined(ARDUINO_ARCH_STM32) || (defined(ARDUINO_ARCH_RP2040) && !defined(ARDUINO_ARCH_MBED))
#define FLASHGRAM_HAS_EEPROM
#endif

// Each kind has read(address), write(address, byte), and finish(), which says whether all that was written will last.
namespace FlashgramEeproms {

// A true EEPROM, as an AVR has.
template <class Eeprom>
struct Bytes {
    static const uint16_t ERASED_AT_ONCE = 1;
    Eeprom &eeprom;

    explicit Bytes(Eeprom &device) : eeprom(device) {}
    uint8_t read(uint32_t address) { return eeprom.read(address); }
    void write(uint32_t address, uint8_t byte) { eeprom.write(address, byte); }
    bool finish() { return true; }
};

// On an ESP or a Pico, EEPROM is a copy in RAM, which begin() reads from flash and commit() writes back.
template <class Eeprom>
struct CopyInRam : Bytes<Eeprom> {
    static const uint16_t USUAL_SIZE = 4096;

    explicit CopyInRam(Eeprom &device) : Bytes<Eeprom>(device) {
        if (!device.length()) device.begin(USUAL_SIZE);
    }
    bool finish() { return this->eeprom.commit(); }
};

// An Uno R4 erases a block of flash for each write(), but only once for a put(). So a block is written as a whole.
template <class Eeprom>
struct Blocks : Bytes<Eeprom> {
    static const uint16_t ERASED_AT_ONCE = 1024;

    explicit Blocks(Eeprom &device) : Bytes<Eeprom>(device) {}

    uint8_t read(uint32_t address) { return holds(address) ? block_[address - start_] : this->eeprom.read(address); }

    // After a failure nothing more is written, so that the save before is kept.
    void write(uint32_t address, uint8_t byte) {
        if (!holds(address)) {
            if (!finish()) return;
            start_ = address - address % ERASED_AT_ONCE;
            for (uint16_t i = 0; i < ERASED_AT_ONCE; i++) block_[i] = this->eeprom.read(start_ + i);
            isOpen_ = true;
        }
        block_[address - start_] = byte;
    }

    bool finish() {
        if (!isOpen_) return isSound_;
        isOpen_ = false;
        this->eeprom.put(start_, block_);
        for (uint16_t i = 0; i < ERASED_AT_ONCE; i++) isSound_ = isSound_ && this->eeprom.read(start_ + i) == block_[i];
        return isSound_;
    }

private:
    bool holds(uint32_t address) const { return isOpen_ && address - start_ < ERASED_AT_ONCE; }

    uint8_t block_[ERASED_AT_ONCE];
    uint32_t start_ = 0;
    bool isOpen_ = false, isSound_ = true;
};

// Never called: the compiler picks the one whose methods the EEPROM has, and its type is the EEPROM's kind.
template <class Eeprom>
auto kindOf(Eeprom *eeprom, int) -> decltype(eeprom->begin(1), !eeprom->commit(), CopyInRam<Eeprom>(*eeprom));
#if defined(ARDUINO_ARCH_RENESAS)
template <class Eeprom>
auto kindOf(Eeprom *eeprom, int) -> decltype(eeprom->end() != eeprom->begin(), Blocks<Eeprom>(*eeprom));
#endif
template <class Eeprom>
Bytes<Eeprom> kindOf(Eeprom *eeprom, ...);

}  // namespace FlashgramEeproms

// At most `most` bytes of an EEPROM, from `first` on.
template <class Eeprom>
class FlashgramStorage : public fg_storage {
public:
    FlashgramStorage(Eeprom &eeprom, uint16_t first, uint16_t most) : kind_(eeprom), first_(first) {
        uint32_t length = eeprom.length(), rest = first < length ? length - first : 0;
        size = most < rest ? most : rest;
        read = [](const fg_storage *storage, uint16_t address) -> uint8_t {
            const FlashgramStorage *self = static_cast<const FlashgramStorage *>(storage);
            return self->kind_.read(self->first_ + address);
        };
        write = [](const fg_storage *storage, uint16_t address, uint8_t byte) {
            const FlashgramStorage *self = static_cast<const FlashgramStorage *>(storage);
            self->kind_.write(self->first_ + address, byte);
        };
    }

    bool save(const fg_keyboard *keyboard) {
        return fg_save_memory_apart(keyboard, this, kind_.ERASED_AT_ONCE) && kind_.finish();
    }

private:
    mutable decltype(FlashgramEeproms::kindOf(static_cast<Eeprom *>(nullptr), 0)) kind_;
    uint16_t first_;
};

#endif
