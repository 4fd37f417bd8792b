// Two boards with the same model, or a board and a PC, send each other the lines that you type, packed.
// Cross the link pins and join the grounds, or give each end a serial radio module. RX and TX are 4 and 5 on an Uno,
// a Nano or an ESP32-C3; 13 and 12 on a NodeMCU; 26 and 27 on an ESP32; 16 and 17 on an ESP32-S3; and else Serial1's.
// Needs: a model for messages; 12600 bytes of flash beside it; 2048 bytes of RAM.

#include <FlashgramLink.h>
#include <FlashgramPacker.h>
#include <notes_model.h>

const uint8_t LONGEST_LINE = 200;

Stream *screen, *radio;  // any two Streams
FlashgramPacker packer;
uint8_t line[LONGEST_LINE], frame[FG_FORM_ROOM(LONGEST_LINE)];
size_t typed = 0;

// A frame holds no zero byte, so a zero can mark its end.
void sendLine() {
    int size = typed <= LONGEST_LINE ? packer.packFramed(line, typed, frame, sizeof frame) : -1;
    if (size < 0) {
        screen->println(F("(too long, so not sent)"));
        return;
    }
    radio->write(frame, size);
    radio->write(static_cast<uint8_t>(0));
}

void receiveLine() {
    char message[LONGEST_LINE + 1];
    size_t size = radio->readBytesUntil(0, frame, sizeof frame);
    if (!size) return;  // padding
    int length = packer.receive(frame, size, message, sizeof message);
    for (int i = 0; i < length; i++) {
        screen->write(static_cast<uint8_t>(message[i]) < ' ' ? ' ' : message[i]);  // no orders to the terminal
    }
    if (packer.result() == FG_OTHER_MODEL) {
        screen->print(F("(a line needs the model with label "));
        screen->print(packer.senderLabel());
        screen->print(')');
    } else if (length < 0) {
        screen->print(F("(a line was damaged, or is of another model)"));
    }
    screen->println();
}

void setup() {
    Serial.begin(9600);
    screen = &Serial;
    radio = &beginFlashgramLink(9600);
    screen->println(packer.begin(notes_model()) ? F("Type a line.") : F("Export the model with --for messages."));
}

void loop() {
    if (radio->available()) receiveLine();
    int key = screen->read();
    if (key == '\r' || key == '\n') {
        if (typed) sendLine();
        typed = 0;
    } else if (key >= 0) {
        if (typed < LONGEST_LINE) line[typed] = key;
        if (typed <= LONGEST_LINE) typed++;  // one more than fits marks a line that is too long
    }
}
