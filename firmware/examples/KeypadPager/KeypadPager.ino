// Write messages on a 4x3 keypad and a 16x2 LCD. New words are learned, and kept in EEPROM if there is one.
// Needs: a model for typing or messages; 20100 bytes of flash beside it; 2048 bytes of RAM; no esp8266 or esp32-c3.
//
//   2 to 9  a letter, with one press
//   1       punctuation, and last of all the digit 0
//   *       the next choice; after the last, spell the word with several presses a letter, the likeliest first
//   0       take the word; hold it to send the message to Serial, at 115200 baud
//   #       erase

#include <Flashgram.h>
#include <FlashgramPins.h>
#include <LiquidCrystal.h>
#include <notes_model.h>

#if defined(FLASHGRAM_HAS_EEPROM)
#include <EEPROM.h>
#endif
#if defined(ESP8266) || defined(ARDUINO_ESP32C3_DEV)
#error "This board has too few pins for a keypad and an LCD. The example ButtonPager needs fewer."
#endif

// Each pin is given for an Arduino or a Pico, then (in third and fourth place) for an ESP32 and an ESP32-S3.
const uint8_t RS_PIN = FLASHGRAM_PIN(12, 0, 19, 12, 0), E_PIN = FLASHGRAM_PIN(11, 0, 23, 11, 0);  // RW is on ground
const uint8_t D4_PIN = FLASHGRAM_PIN(5, 0, 18, 5, 0), D5_PIN = FLASHGRAM_PIN(4, 0, 4, 4, 0);
const uint8_t D6_PIN = FLASHGRAM_PIN(3, 0, 22, 13, 0), D7_PIN = FLASHGRAM_PIN(2, 0, 21, 14, 0);
const uint8_t KEYPAD_ROWS[] = {FLASHGRAM_PIN(6, 0, 13, 6, 0), FLASHGRAM_PIN(7, 0, 14, 7, 0),
                               FLASHGRAM_PIN(8, 0, 27, 15, 0), FLASHGRAM_PIN(9, 0, 26, 16, 0)};
const uint8_t KEYPAD_COLUMNS[] = {FLASHGRAM_PIN(A0, 0, 25, 1, 0), FLASHGRAM_PIN(A1, 0, 33, 2, 0),
                                  FLASHGRAM_PIN(A2, 0, 32, 21, 0)};

const char KEYS[][4] = {"123", "456", "789", "*0#"};
const uint16_t BOUNCE_MILLISECONDS = 10, HOLD_MILLISECONDS = 700;
const uint8_t WIDTH = 16;
const char *const SPELLINGS = fg_all_spellings;  // for the letters that the screen lacks

LiquidCrystal lcd(RS_PIN, E_PIN, D4_PIN, D5_PIN, D6_PIN, D7_PIN);
FlashgramKeyboard keyboard;
uint8_t memory[512];
char message[161];
FlashgramEditor editor(keyboard, message);

// One row of the LCD, which has only ASCII. Of too much text it keeps the start or, if it scrolls, the end.
struct Row {
    char cells[WIDTH + 1];
    bool scrolls;

    void add(const char *text) {
        fg_speller speller = {SPELLINGS, 0};
        for (char spelling[FG_ASCII_SIZE]; *text;) {
            text = fg_to_ascii(&speller, text, spelling);
            for (const char *letter = spelling; *letter; letter++) {
                if (cells[WIDTH - 1] && scrolls) memmove(cells, cells + 1, WIDTH);
                if (!cells[WIDTH - 1]) cells[strlen(cells)] = *letter;
            }
        }
    }

    void show(uint8_t row) {
        lcd.setCursor(0, row);
        for (uint8_t column = 0; column < WIDTH; column++) lcd.write(cells[column] ? cells[column] : ' ');
    }
};

void show() {
    Row text = {"", true}, choices = {"", false};
    text.add(editor.text());
    text.add(editor.keys());
    text.add("_");
    if (editor.isFull()) choices.add("Full: # erases  ");  // it fills the row, so nothing follows it
    if (!editor.choices()) choices.add(editor.isSpelling() ? "Spell, then 0" : "* to spell");
    for (uint8_t i = editor.chosen(); i < editor.choices(); i++) {
        choices.add(i == editor.chosen() ? ">" : " ");
        choices.add(editor.choice(i));
    }
    text.show(0);
    choices.show(1);
}

// One row at a time is pulled low; a pressed key pulls its column low with it.
char pressedKey() {
    char key = 0;
    for (uint8_t row = 0; row < sizeof KEYPAD_ROWS; row++) {
        pinMode(KEYPAD_ROWS[row], OUTPUT);
        digitalWrite(KEYPAD_ROWS[row], LOW);
        delayMicroseconds(10);  // a fast chip would read before the columns have settled
        for (uint8_t column = 0; column < sizeof KEYPAD_COLUMNS; column++) {
            if (digitalRead(KEYPAD_COLUMNS[column]) == LOW) key = KEYS[row][column];
        }
        pinMode(KEYPAD_ROWS[row], INPUT);
    }
    return key;
}

// Waits until the key is let go, and returns true; or returns false once it has been held for long.
bool isLetGo(char key) {
    for (uint16_t held = 0; held < HOLD_MILLISECONDS; held += BOUNCE_MILLISECONDS) {
        delay(BOUNCE_MILLISECONDS);
        if (pressedKey() != key) return true;
    }
    return false;
}

void send() {
    Serial.println(editor.finish());
#if defined(FLASHGRAM_HAS_EEPROM)
    if (!keyboard.save(EEPROM)) Serial.println(F("The learned words could not be saved."));
#endif
    editor.clear();
}

void setup() {
    Serial.begin(115200);
    lcd.begin(WIDTH, 2);
    for (uint8_t pin : KEYPAD_COLUMNS) pinMode(pin, INPUT_PULLUP);
    if (!keyboard.begin(notes_model())) Serial.println(F("The model is damaged."));
    keyboard.useMemory(memory);
#if defined(FLASHGRAM_HAS_EEPROM)
    keyboard.load(EEPROM);
#endif
    editor.clear();
    show();
}

void loop() {
    char key = pressedKey();
    if (!key) return;
    if (key == '0') {
        if (isLetGo(key)) {
            editor.take();
        } else if (!editor.isFull()) {
            send();
        }
    } else if (key == '*') {
        editor.next();
    } else if (key == '#') {
        editor.erase();
    } else {
        editor.press(key);
    }
    show();
    do {
        delay(BOUNCE_MILLISECONDS);
    } while (pressedKey() == key);
    delay(BOUNCE_MILLISECONDS);
}
