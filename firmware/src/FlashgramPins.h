// Lets a sketch give a pin for each kind of board that the examples are wired for:
//
//     const uint8_t BUTTON = FLASHGRAM_PIN(arduino, nodeMcu, esp32, esp32S3, esp32C3);
//
// The first is for an Uno, Uno R4, Nano, Nano Every, Nano 33 BLE, Leonardo, Mega, Pico or Pico W. The others are GPIO
// numbers, on a NodeMCU and on Espressif's plain development boards. Any other board may use those pins for parts of
// its own, so there the compiler stops.
#ifndef FLASHGRAM_PINS_H
#define FLASHGRAM_PINS_H

#if defined(ARDUINO_AVR_UNO) || defined(ARDUINO_UNOR4_MINIMA) || defined(ARDUINO_UNOR4_WIFI) ||                \
    defined(ARDUINO_AVR_NANO) || defined(ARDUINO_AVR_NANO_EVERY) || defined(ARDUINO_ARDUINO_NANO33BLE) ||      \
    defined(ARDUINO_AVR_LEONARDO) || defined(ARDUINO_AVR_MEGA2560) || defined(ARDUINO_RASPBERRY_PI_PICO) ||    \
    defined(ARDUINO_RASPBERRY_PI_PICO_W)
#define FLASHGRAM_PIN(arduino, nodeMcu, esp32, esp32S3, esp32C3) arduino
#elif defined(ARDUINO_ESP8266_NODEMCU_ESP12E)
#define FLASHGRAM_PIN(arduino, nodeMcu, esp32, esp32S3, esp32C3) nodeMcu
#elif defined(ARDUINO_ESP32_DEV)
#define FLASHGRAM_PIN(arduino, nodeMcu, esp32, esp32S3, esp32C3) esp32
#elif defined(ARDUINO_ESP32S3_DEV)
#define FLASHGRAM_PIN(arduino, nodeMcu, esp32, esp32S3, esp32C3) esp32S3
#elif defined(ARDUINO_ESP32C3_DEV)
#define FLASHGRAM_PIN(arduino, nodeMcu, esp32, esp32S3, esp32C3) esp32C3
#else
#define FLASHGRAM_PIN(...) \
    _Pragma("GCC error \"No pins are known for this board. Replace FLASHGRAM_PIN(...) by a free pin's number.\"") 0
#endif

#endif
