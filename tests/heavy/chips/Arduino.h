// As much of Arduino's API as flashgram's classes and console use. It stands in for the makers' cores.
#ifndef ARDUINO_H
#define ARDUINO_H

#include <stddef.h>
#include <stdint.h>

#define constrain(value, low, high) ((value) < (low) ? (low) : (value) > (high) ? (high) : (value))

extern "C" {
int isalpha(int letter);
int isdigit(int letter);
int strcmp(const char *one, const char *other);
int strncmp(const char *one, const char *other, size_t size);
size_t strlen(const char *text);
char *strstr(const char *text, const char *part);
char *strchr(const char *text, int letter);
char *strcat(char *to, const char *from);
char *strcpy(char *to, const char *from);
void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
}

void delay(unsigned long milliseconds);
unsigned long millis();
void setup();
void loop();

class Print {
public:
    virtual size_t write(uint8_t byte) = 0;
    virtual size_t write(const uint8_t *, size_t) { return 0; }  // no console calls it
    size_t print(const char *text);
    size_t print(char letter);
    size_t println(const char *text = "");
};

class Stream : public Print {
public:
    virtual int available() = 0;
    virtual int read() = 0;
};

class HardwareSerial : public Stream {
public:
    void begin(unsigned long baud);
    explicit operator bool() const { return true; }
    int available() override;
    int read() override;
    size_t write(uint8_t byte) override;
};

extern HardwareSerial Serial;

#endif
