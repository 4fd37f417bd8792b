// Shows a new sentence on a 128x64 OLED at each press of a button. The OLED goes to SDA and SCL, and needs U8g2.
// Needs: a model for writing; 24200 bytes of flash beside it; 2048 bytes of RAM.

#include <Flashgram.h>
#include <FlashgramPins.h>
#include <U8g2lib.h>
#include <notes_model.h>

// Each pin is given for an Arduino or a Pico, a NodeMCU, an ESP32, an ESP32-S3 and an ESP32-C3.
const uint8_t BUTTON = FLASHGRAM_PIN(7, 14, 25, 1, 10);  // the button joins it to ground

const char *const SPELLINGS = fg_all_spellings;  // for the letters that the screen lacks

U8G2_SSD1306_128X64_NONAME_1_HW_I2C oled(U8G2_R0);  // most 1.3 inch screens have SH1106 in place of SSD1306
FlashgramDisplay<U8G2> display(oled, SPELLINGS);
Flashgram writer;

void setup() {
    pinMode(BUTTON, INPUT_PULLUP);
    oled.begin();
    oled.setFont(u8g2_font_6x10_tf);  // the exporter chose it for the model's letters
    display.println(writer.begin(notes_model()) ? F("Press the button.") : F("The model is damaged."));
}

void loop() {
    if (digitalRead(BUTTON) == HIGH) return;
    writer.seed(micros());  // no two presses come at the same microsecond
    display.hold();
    if (!writer.showSentence(display)) display.println(F("No sentence fits. Again?"));
    display.flush();
    do {
        delay(50);  // the button bounces
    } while (digitalRead(BUTTON) == LOW);
}
