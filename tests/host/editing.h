// Drives a FlashgramEditor from a sketch of test_pager.py, and prints what comes of it.
#include <FlashgramEditor.h>

FlashgramKeyboard keyboard;
uint8_t memory[128];
char message[16];
FlashgramEditor editor(keyboard, message);

void begin(fg_image model) {
    Serial.begin(115200);
    keyboard.begin(model);
    keyboard.useMemory(memory);
    editor.clear();
}

void send() {
    Serial.print(editor.finish());
    Serial.println(editor.isFull() ? "(full)" : "");
}

// Keys of a keypad; s begins to spell, a full stop is a pause, and z is the digit 0.
void tap(const char *keys) {
    editor.clear();
    for (; *keys; keys++) {
        if (*keys == '0') editor.take();
        else if (*keys == '*') editor.next();
        else if (*keys == '#') editor.erase();
        else if (*keys == 's') editor.spell();
        else if (*keys == '.') delay(1100);
        else editor.press(*keys == 'z' ? '0' : *keys);
    }
    send();
}

// Selects each of these options in turn.
void choose(const char *options) {
    char copy[64];
    editor.clear();
    for (char *wanted = strtok(strcpy(copy, options), " "); wanted; wanted = strtok(nullptr, " ")) {
        for (uint8_t steps = 0; steps < 100 && strcasecmp(editor.option(), wanted); steps++) editor.left();
        if (editor.select() && editor.isFull()) Serial.println("A word that is cut short was sent.");
    }
    send();
}

void show(int8_t first, int8_t last) {
    for (; first <= last; first++) {
        Serial.print(editor.option(first));
        Serial.print(' ');
    }
    Serial.println();
}
