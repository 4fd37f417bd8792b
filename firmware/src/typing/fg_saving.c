/* Keep the memory in EEPROM. Mirrors flashgram/runtime/reference/typing/saving.py, which describes the bytes. */
#include "fg_typing.h"

#define VERSION 1
#define HEADER_BYTES 4 /* the last is the serial number */
#define CRC_BYTES 4
#define FRAME_BYTES (HEADER_BYTES + 1 + CRC_BYTES)
#define NO_SAVE 0xFFFF

typedef enum { READING, COMPARING, WRITING } direction;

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
static uint8_t transfer(pass *self, uint8_t wanted) {
    const fg_storage *storage = self->storage;
    if (self->at == self->end) return self->sound = false;
    if (self->way == WRITING && storage->read(storage, self->at) != wanted) storage->write(storage, self->at, wanted);
    uint8_t byte = storage->read(storage, self->at++);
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

static bool finish(pass *self) {
    uint32_t crc = ~self->crc;
    for (uint8_t left = CRC_BYTES; left; left--, crc >>= 8) expect(self, (uint8_t)crc);
    return self->sound;
}

/* Returns false after the last, or at a fault. */
static bool read_entry(pass *self, saved_entry *entry) {
    if (!(entry->uses = transfer(self, 0))) return false;
    entry->after = transfer(self, 0);
    uint8_t size = 0, byte;
    while ((byte = transfer(self, 0)) > ' ' && size < FG_MAX_WORD_BYTES) entry->letters[size++] = (char)byte;
    entry->letters[size] = 0;
    if (byte || !size || entry->uses > FG_MOST_USES) self->sound = false;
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
        if (finish(&reading) && (latest == NO_SAVE || own == (uint8_t)(*serial + 1))) {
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
        uint8_t size = *entry & FG_SPELLED ? fg_entry_size(entry) : 0;
        spare = size < spare ? (uint16_t)(spare - size) : 0;
    }
    for (const uint8_t *entry = keyboard->memory; *entry; entry += fg_entry_size(entry)) {
        char spelling[FG_WORD_SIZE];
        bool is_known = !(*entry & FG_SPELLED);
        const char *letters = is_known ? spelling : fg_letters_in(entry);
        if (is_known) fg_spell(keyboard->state, fg_word_in(entry), spelling);
        uint8_t length = 0;
        while (letters[length]) length++;
        uint8_t size = (uint8_t)(FG_IN_WORD + length + 1);
        if (size > (is_known ? spare : room)) continue;
        room = (uint16_t)(room - size);
        if (is_known) spare = (uint16_t)(spare - size);
        expect(self, entry[FG_IN_USES] & FG_MOST_USES);
        expect(self, entry[FG_IN_AFTER]);
        for (uint8_t i = 0; i <= length; i++) expect(self, (uint8_t)letters[i]);
    }
    expect(self, 0);
    return finish(self);
}

bool fg_save_memory(const fg_keyboard *keyboard, const fg_storage *storage) {
    if (!keyboard->recall || storage->size < FG_MIN_STORAGE) return false;
    pass saving;
    uint8_t serial = 255;
    uint16_t latest = find_latest(storage, &serial);
    if (latest != NO_SAVE) {
        begin(&saving, storage, COMPARING, latest, 0);
        if (put_memory(keyboard, &saving)) return true;
    }
    serial++;
    bool has_serial = begin(&saving, storage, WRITING, latest ? 0 : storage->size / 2, serial) == serial;
    return put_memory(keyboard, &saving) && has_serial;
}

bool fg_load_memory(fg_keyboard *keyboard, const fg_storage *storage) {
    if (!keyboard->recall || storage->size < FG_MIN_STORAGE) return false;
    uint8_t serial = 0, *end = keyboard->memory;
    uint16_t latest = find_latest(storage, &serial);
    if (latest == NO_SAVE) return false;
    pass reading;
    saved_entry saved;
    fg_token token;
    token.query.keyboard = *keyboard;
    *end = 0;
    begin(&reading, storage, READING, latest, 0);
    while (read_entry(&reading, &saved)) {
        if (fg_kind_at(keyboard->state, saved.letters) == FG_SPACE) continue;
        fg_read_token(&token, saved.letters);
        if (*token.end) continue; /* this model splits text otherwise */
        if (!token.size || token.size >= keyboard->memory_end - end) continue;
        const uint8_t *entry = keyboard->memory;
        while (*entry && !fg_holds(&token, entry)) entry += fg_entry_size(entry);
        if (*entry) continue;
        token.first |= saved.uses;
        fg_write_entry(&token, end, saved.after);
        *(end += token.size) = 0;
    }
    return true;
}
