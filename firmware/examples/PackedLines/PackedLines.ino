// Two boards with the same model send each other the lines that you type in their serial monitors, packed.
// Export with --for messages. Cross the boards' link pins and join their grounds, or give each a serial radio module.

#include <FlashgramPacker.h>
#include <notes_model.h>

#if defined(HAVE_HWSERIAL1) || !(defined(__AVR__) || defined(ESP8266))
#define linkPort Serial1
#else
#include <SoftwareSerial.h>
SoftwareSerial linkPort(4, 5);  // receives on pin 4, sends on pin 5
#endif

Stream &screen = Serial, &radio = linkPort;  // any two Streams

const uint8_t LONGEST_LINE = 200;

FlashgramPacker packer;
uint8_t line[LONGEST_LINE], packet[FG_PACKET_ROOM(LONGEST_LINE)];
size_t typed = 0;

// A stream does not tell where a packet ends, so its size goes first. A packet radio needs no such byte.
void sendLine() {
    int size = typed <= LONGEST_LINE ? packer.pack(line, typed, packet, sizeof packet) : -1;
    if (size < 0) {
        screen.println(F("(too long, so not sent)"));
        return;
    }
    radio.write(static_cast<uint8_t>(size));
    radio.write(packet, size);
}

void receiveLine() {
    uint8_t message[LONGEST_LINE];
    size_t size = radio.read();
    bool isWhole = size <= sizeof packet && radio.readBytes(packet, size) == size;
    int length = isWhole ? packer.unpack(packet, size, message, sizeof message) : -1;
    if (length < 0) {
        while (radio.readBytes(packet, sizeof packet)) {}  // after a pause, the next byte is a size again
        screen.println(F("(a line was damaged, or is of another model)"));
        return;
    }
    for (int i = 0; i < length; i++) screen.write(message[i] < ' ' ? ' ' : message[i]);  // no orders to the terminal
    screen.println();
}

void setup() {
    Serial.begin(9600);
    linkPort.begin(9600);
    radio.setTimeout(200);
    screen.println(packer.begin(notes_model()) ? F("Type a line.") : F("Export the model with --for messages."));
}

void loop() {
    if (radio.available()) receiveLine();
    int key = screen.read();
    if (key == '\r' || key == '\n') {
        if (typed) sendLine();
        typed = 0;
    } else if (key >= 0 && typed <= LONGEST_LINE && ++typed <= LONGEST_LINE) {
        line[typed - 1] = key;
    }
}
