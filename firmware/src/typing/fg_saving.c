/* Keep the memory in EEPROM. Mirrors flashgram/runtime/reference/typing/saving.py, which describes the bytes. */
#include "fg_typing.h"

#define VERSION 1
#define HEADER_BYTES 4 /* the last is the serial number */
#define CRC_BYTES 4
#define FRAME_BYTES (HEADER_BYTES + 1 + CRC_BYTES)
#define MOST_SAVED_USES 15
#define ERASED 0xFF
#define NO_SAVE 0xFFFF

typedef enum { READING, WRITING } direction;

/* A pass over one half of the storage. */
typedef struct {
    const fg_storage *storage;
    direction way;
    uint16_t at, end;
    uint32_t crc;
    bool sound; /* so far, the storage holds what it should */
} pass;

typedef struct {
    uint8_t uses, after;
    char letters[FG_WORD_SIZE];
} saved_entry;

/* Returns the next byte of the storage, which it has first written if need be. */
static uint8_t transfer_byte(pass *self, uint8_t wanted) {
    const fg_storage *storage = self->storage;
    if (self->way == WRITING && storage->read(storage, self->at) != wanted) storage->write(storage, self->at, wanted);
    return storage->read(storage, self->at++);
}

/* The same for a byte of a save, which has to lie in its half and counts for its CRC. */
static uint8_t transfer(pass *self, uint8_t wanted) {
    if (self->at == self->end) {
        self->sound = false;
        return 0;
    }
    uint8_t byte = transfer_byte(self, wanted);
    self->crc ^= byte;
    for (uint8_t bit = 0; bit < 8; bit++) self->crc = self->crc >> 1 ^ (self->crc & 1 ? 0xEDB88320u : 0);
    return byte;
}

static void expect(pass *self, uint8_t wanted) {
    if (transfer(self, wanted) != wanted) self->sound = false;
}

/* Returns the serial number. */
static uint8_t begin(pass *self, const fg_storage *storage, direction way, uint16_t start, uint8_t serial) {
    self->storage = storage;
    self->way = way;
    self->at = start;
    self->end = (uint16_t)(start + storage->size / 2);
    self->crc = UINT32_MAX;
    self->sound = true;
    expect(self, 'f');
    expect(self, 'g');
    expect(self, VERSION);
    return transfer(self, serial);
}

static bool seal(pass *self) {
    uint32_t crc = ~self->crc;
    for (uint8_t left = CRC_BYTES; left; left--, crc >>= 8) expect(self, (uint8_t)crc);
    return self->sound;
}

/* An earlier, longer save may have left words behind this one. */
static bool erase_rest(pass *self) {
    while (self->at != self->end) {
        if (transfer_byte(self, ERASED) != ERASED) return false;
    }
    return true;
}

/* Returns false after the last, or at a fault. */
static bool read_entry(pass *self, saved_entry *entry) {
    if (!(entry->uses = transfer(self, 0))) return false;
    entry->after = transfer(self, 0);
    uint8_t size = 0, byte;
    while ((byte = transfer(self, 0)) > ' ' && size < FG_MAX_WORD_BYTES) entry->letters[size++] = (char)byte;
    entry->letters[size] = 0;
    if (byte || !size || entry->uses > MOST_SAVED_USES) self->sound = false;
    return self->sound;
}

/* Where the latest sound save begins, or NO_SAVE. */
static uint16_t find_latest(const fg_storage *storage, uint8_t *serial) {
    uint16_t latest = NO_SAVE;
    for (uint8_t half = 0; half < 2; half++) {
        pass reading;
        saved_entry entry;
        uint16_t start = half ? storage->size / 2 : 0;
        uint8_t own = begin(&reading, storage, READING, start, 0);
        while (read_entry(&reading, &entry)) {}
        if (seal(&reading) && (latest == NO_SAVE || own == (uint8_t)(*serial + 1))) {
            latest = start;
            *serial = own;
        }
    }
    return latest;
}

/* The model's own words get only the room that the others leave. */
static bool put_memory(const fg_keyboard *keyboard, pass *self) {
    uint16_t room = (uint16_t)(self->storage->size / 2 - FRAME_BYTES), spare = room;
    for (const uint8_t *entry = keyboard->memory; *entry; entry += fg_entry_size(entry)) {
        uint8_t size = fg_is_spelled(entry) ? fg_entry_size(entry) : 0;
        spare = size < spare ? (uint16_t)(spare - size) : 0;
    }
    for (const uint8_t *entry = keyboard->memory; *entry; entry += fg_entry_size(entry)) {
        char spelling[FG_WORD_SIZE];
        bool is_known = !fg_is_spelled(entry);
        const char *letters = is_known ? spelling : fg_letters_in(entry);
        if (is_known) fg_spell(keyboard->state, fg_word_in(entry), spelling);
        uint8_t length = 0;
        while (letters[length]) length++;
        uint8_t size = (uint8_t)(FG_IN_WORD + length + 1);
        if (size > (is_known ? spare : room)) continue;
        room = (uint16_t)(room - size);
        if (is_known) spare = (uint16_t)(spare - size);
        expect(self, fg_uses_in(entry) < MOST_SAVED_USES ? fg_uses_in(entry) : MOST_SAVED_USES);
        expect(self, entry[FG_IN_AFTER]);
        for (uint8_t i = 0; i <= length; i++) expect(self, (uint8_t)letters[i]);
    }
    expect(self, 0);
    return seal(self);
}

/* False if this model gives the saved word no entry, or splits it in two. */
static bool read_saved_word(fg_token *token, const fg_keyboard *keyboard, const saved_entry *saved) {
    if (fg_kind_at(keyboard->state, saved->letters) == FG_SPACE) return false;
    fg_read_token(token, keyboard, saved->letters);
    return !*token->end && token->entry_size;
}

/* Whether a half holds a sound save of words that the memory still has, and nothing else. */
static bool holds_only_remembered_words(const fg_keyboard *keyboard, const fg_storage *storage, uint16_t start) {
    pass reading;
    saved_entry saved;
    fg_token token;
    begin(&reading, storage, READING, start, 0);
    while (read_entry(&reading, &saved)) {
        if (!read_saved_word(&token, keyboard, &saved) || !*fg_find_entry_of(&token)) return false;
    }
    return seal(&reading) && erase_rest(&reading);
}

static bool write_half(const fg_keyboard *keyboard, const fg_storage *storage, uint16_t start, uint8_t serial) {
    pass writing;
    return begin(&writing, storage, WRITING, start, serial) == serial && put_memory(keyboard, &writing) &&
           erase_rest(&writing);
}

FG_NOINLINE bool fg_save_memory(const fg_keyboard *keyboard, const fg_storage *storage) {
    if (!keyboard->offer_memory || storage->size < FG_MIN_STORAGE) return false;
    uint8_t serial = 0;
    uint16_t half = storage->size / 2, start = find_latest(storage, &serial);
    if (start == NO_SAVE) {
        start = 0;
    } else {
        pass comparing;
        begin(&comparing, storage, READING, start, 0);
        if (!put_memory(keyboard, &comparing)) {
            start = (uint16_t)(half - start);
            serial++;
        }
    }
    if (!write_half(keyboard, storage, start, serial)) return false;
    uint16_t other = (uint16_t)(half - start);
    return holds_only_remembered_words(keyboard, storage, other) || write_half(keyboard, storage, other, serial);
}

FG_NOINLINE bool fg_load_memory(fg_keyboard *keyboard, const fg_storage *storage) {
    if (!keyboard->offer_memory || storage->size < FG_MIN_STORAGE) return false;
    uint8_t serial = 0;
    uint16_t latest = find_latest(storage, &serial);
    if (latest == NO_SAVE) return false;
    pass reading;
    saved_entry saved;
    fg_token token;
    fg_forget_all(keyboard);
    begin(&reading, storage, READING, latest, 0);
    while (read_entry(&reading, &saved)) {
        if (!read_saved_word(&token, keyboard, &saved)) continue;
        uint8_t *entry = fg_find_entry_of(&token);
        if (*entry || token.entry_size >= keyboard->memory_end - entry) continue;
        fg_write_entry(&token, entry, saved.uses, saved.after);
        entry[token.entry_size] = 0;
    }
    return true;
}
