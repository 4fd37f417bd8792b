// A pager with an OLED and three buttons. One model suggests letters and words, and packs the message for the link.
// Give both pagers the same one: flashgram export ready:en-large-1 --library --board mega -o notes-library
// Needs: a model for messages; 44500 bytes of flash beside it; 8192 bytes of RAM.
//
//   right   the next letter; they come likeliest first, and _ is the space
//   left    whole words, then <- to erase, Send, Aa for a capital, and then signs and digits
//   select  takes what is in brackets
//
// For a single switch, set SCAN_MILLISECONDS to about 800 and wire only the select button.
// The OLED goes to SDA and SCL, and needs the library U8g2. Cross the link pins of FlashgramLink.h, or give each end a
// serial radio module.

#include <Flashgram.h>
#include <FlashgramLink.h>
#include <FlashgramPins.h>
#include <U8g2lib.h>
#include <notes_model.h>

#if defined(FLASHGRAM_HAS_EEPROM)
#include <EEPROM.h>
#endif

// Each pin is given for an Arduino or a Pico, a NodeMCU, an ESP32, an ESP32-S3 and an ESP32-C3.
const uint8_t LEFT = FLASHGRAM_PIN(7, 14, 25, 1, 10);  // each button joins its pin to ground
const uint8_t SELECT = FLASHGRAM_PIN(8, 0, 33, 2, 3);
const uint8_t RIGHT = FLASHGRAM_PIN(9, 2, 32, 21, 1);
const uint8_t BUTTONS[] = {LEFT, SELECT, RIGHT};

const uint16_t SCAN_MILLISECONDS = 0, BOUNCE_MILLISECONDS = 20;
const uint8_t LONGEST_MESSAGE = 80;  // so that it fits the screen, and its frame a serial port's buffer
#if defined(__AVR__)
const uint16_t SAVED_BYTES = 1024;  // more would keep the typist waiting
#else
const uint16_t SAVED_BYTES = 2048;  // two of an Uno R4's blocks
#endif

U8G2_SSD1306_128X64_NONAME_F_HW_I2C oled(U8G2_R0);  // most 1.3 inch screens have SH1106 in place of SSD1306
FlashgramDisplay<U8G2> display(oled);
Stream *radio;

FlashgramKeyboard keyboard;
FlashgramPacker packer;
uint8_t memory[1024];
char message[LONGEST_MESSAGE + 1];
FlashgramEditor editor(keyboard, message);

uint8_t incoming[FG_FORM_ROOM(LONGEST_MESSAGE)];
size_t incomingSize = 0;
bool showsNotice = false;  // until the next press

void showNotice(const char *title, const char *text) {
    display.hold();
    display.clear();
    display.println(title);
    display.println(text);
    display.flush();
    showsNotice = true;
}

// In UTF-8, a letter may take several bytes.
size_t lettersIn(const char *text) {
    size_t count = 0;
    while (*text) count += !fg_is_continuation(*text++);
    return count;
}

const char *endOf(const char *text, size_t letters) {
    while (lettersIn(text) > letters || fg_is_continuation(*text)) text++;
    return text;
}

// As many options as fit one row: from `first` on, in steps of `step`.
void showOptions(const char *arrow, int8_t first, int8_t step) {
    display.print(arrow);
    for (size_t width = 1; (width += 1 + lettersIn(editor.option(first))) <= display.columns(); first += step) {
        display.print(' ');
        display.print(editor.option(first));
    }
    display.println();
}

void showEditor() {
    display.hold();
    display.clear();
    display.print('[');
    display.print(endOf(editor.option(), display.columns() - (editor.isFull() ? 8 : 2)));
    display.println(editor.isFull() ? "] Full!" : "]");
    showOptions(">", 1, 1);
    if (!SCAN_MILLISECONDS) showOptions("<", -1, -1);
    // Three rows are taken. However the message wraps, it fills at least every other one of the rest.
    display.print(endOf(editor.text(), (display.rows() - 2) / 2 * display.columns() - 1));
    display.println('|');
    display.flush();
    showsNotice = false;
}

// A frame holds no zero byte, so a zero can mark its end.
void send() {
    if (!*editor.text()) return showEditor();
    uint8_t frame[FG_FORM_ROOM(LONGEST_MESSAGE)];
    int size = packer.packFramed(editor.finish(), frame, sizeof frame);
    if (size < 0) return showNotice("Not sent:", "The model cannot pack.");
    radio->write(frame, size);
    radio->write(static_cast<uint8_t>(0));
    showNotice("Sent:", message);
#if defined(FLASHGRAM_HAS_EEPROM)
    if (!keyboard.save(EEPROM, 0, SAVED_BYTES)) showNotice("Sent.", "The learned words could not be saved.");
#endif
    editor.clear();
}

void receive(uint8_t byte) {
    if (byte && incomingSize < sizeof incoming) incoming[incomingSize++] = byte;
    if (byte || !incomingSize) return;
    char text[LONGEST_MESSAGE + 1];
    if (packer.receive(incoming, incomingSize, text, sizeof text) >= 0) {
        showNotice("Received:", text);
    } else {
        showNotice("Unreadable:", "A message is damaged, or of another model.");
    }
    incomingSize = 0;
}

void press(uint8_t button) {
    if (showsNotice) {
        editor.setScanning(SCAN_MILLISECONDS);  // starts again at the likeliest letter
    } else if (button == LEFT) {
        editor.left();
    } else if (button == RIGHT) {
        editor.right();
    } else if (editor.select()) {
        return send();
    }
    showEditor();
}

void setup() {
    for (uint8_t button : BUTTONS) pinMode(button, INPUT_PULLUP);
    oled.begin();
    oled.setFont(u8g2_font_6x10_tf);  // the exporter chose it for the model's letters
    radio = &beginFlashgramLink(9600);
    bool isReady = keyboard.begin(notes_model()) && packer.begin(notes_model());
    keyboard.useMemory(memory);
#if defined(FLASHGRAM_HAS_EEPROM)
    keyboard.load(EEPROM, 0, SAVED_BYTES);
#endif
    editor.clear();
    editor.setScanning(SCAN_MILLISECONDS);
    if (isReady) {
        showEditor();
    } else {
        showNotice("No model:", "Export a ready-made one, or use --for messages.");
    }
}

// It never waits for a button to be let go, since a message may come in meanwhile.
void loop() {
    static bool isHeld = false;
    static unsigned long heldAt;
    if (millis() - heldAt > BOUNCE_MILLISECONDS) isHeld = false;
    while (radio->available()) receive(radio->read());
    if (!showsNotice && editor.scan()) showEditor();
    for (uint8_t button : BUTTONS) {
        if (digitalRead(button) == HIGH) continue;
        if (!isHeld) press(button);
        isHeld = true;
        heldAt = millis();
    }
}
