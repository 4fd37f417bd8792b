/* Keep the memory in EEPROM. flashgram/reference/typing/saving.py describes the bytes. */
#include "fg_typing.h"

#define VERSION 1
#define HEADER_BYTES 4 /* the last is the serial number */
#define CRC_BYTES 4
#define FRAME_BYTES (HEADER_BYTES + 1 + CRC_BYTES)
#define ERASED 0xFF
#define NO_SAVE 0xFFFF

typedef enum __attribute__((packed)) { READING, WRITING } direction;

/* A pass over one save. Reading, writing and comparing share their code, to save flash. */
typedef struct {
    const fg_storage *storage;
    direction way;
    uint16_t at, left; /* the next address, and how many more bytes a save may have */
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
    if (!self->left) return self->sound = false;
    self->left--;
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
static uint8_t begin(pass *self, direction way, uint16_t start, uint8_t serial) {
    self->way = way;
    self->at = start;
    self->left = self->storage->size / 2;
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

/* Returns false after the last, or at a fault. */
static bool read_entry(pass *self, saved_entry *entry) {
    if (!(entry->uses = transfer(self, 0))) return false;
    entry->after = transfer(self, 0);
    uint8_t size = 0, byte;
    while ((byte = transfer(self, 0)) > ' ' && size < FG_MAX_WORD_BYTES) entry->letters[size++] = (char)byte;
    entry->letters[size] = 0;
    if (byte || !size || entry->uses & FG_SPELLED || !(entry->uses & FG_MOST_USES)) self->sound = false;
    return self->sound;
}

/* Reads on to the end of a save that was begun, and returns whether it is sound. */
static FG_NOINLINE bool skip_entries(pass *self) {
    saved_entry entry;
    while (read_entry(self, &entry)) {}
    return seal(self);
}

/* The places where a save may begin are half of the storage, a quarter and so on, and last of all 0. */
FG_INLINE uint16_t next_place(uint16_t place) { return place < FG_MIN_STORAGE ? 0 : place / 2; }

/* Where the latest sound save begins, or NO_SAVE. */
static uint16_t find_latest(pass *self, uint8_t *serial) {
    uint16_t latest = NO_SAVE;
    for (uint16_t place = self->storage->size; place;) {
        uint8_t own = begin(self, READING, place = next_place(place), 0);
        if (skip_entries(self) && (latest == NO_SAVE || (int8_t)(own - *serial) >= 0)) {
            latest = place;
            *serial = own;
        }
    }
    return latest;
}

/* The size of the save at a place; 0 if there is none. A damaged one may have reached to the end of its room. */
static uint16_t size_at(pass *self, uint16_t place, uint16_t room) {
    begin(self, READING, place, 0);
    if (!self->sound) return 0;
    return skip_entries(self) ? (uint16_t)(self->at - place) : room;
}

/* Erases the save at a place, but for its first `kept` bytes. It goes backwards, so that what a power failure leaves
 * still begins as a save. */
static FG_NOINLINE bool erase(pass *self, uint16_t place, uint16_t room, uint16_t kept) {
    uint16_t size = size_at(self, place, room);
    self->way = WRITING;
    for (self->sound = true; size > kept; expect(self, ERASED)) {
        self->at = place + --size;
        self->left = 1;
    }
    return self->sound;
}

/* The model's own words get only the room that the others leave. */
static bool put_memory(const fg_keyboard *keyboard, pass *self) {
    uint16_t room = self->storage->size / 2 - FRAME_BYTES, spare = room;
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
        uint8_t size = FG_IN_WORD + length + 1;
        if (size > (is_known ? spare : room)) continue;
        room -= size;
        if (is_known) spare -= size;
        expect(self, entry[FG_IN_USES] & (FG_MOST_USES | FG_BEFORE_LAST));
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

/* Whether a place holds a sound save of words that the memory still has. */
static FG_NOINLINE bool holds_only_remembered_words(const fg_keyboard *keyboard, pass *self, uint16_t place) {
    saved_entry saved;
    fg_token token;
    begin(self, READING, place, 0);
    while (read_entry(self, &saved)) {
        if (!read_saved_word(&token, keyboard, &saved) || !*fg_find_entry_of(&token)) return false;
    }
    return seal(self);
}

FG_NOINLINE bool fg_save_memory_apart(const fg_keyboard *keyboard, const fg_storage *storage, uint16_t distance) {
    if (!keyboard->offer_memory || storage->size < FG_MIN_STORAGE) return false;
    pass self = {.storage = storage};
    uint8_t serial = UINT8_MAX;
    uint16_t place = find_latest(&self, &serial);
    if (place == NO_SAVE) place = 0;
    begin(&self, READING, place, 0); /* a pass that only compares, and finds the new save's size */
    bool is_saved = put_memory(keyboard, &self);
    uint16_t size = self.at - place, first_size = size_at(&self, 0, 0), second = storage->size / 2;
    if (distance < size) distance = size;
    if (distance < first_size) distance = first_size;
    while (next_place(second) >= distance && !size_at(&self, second, 1)) second /= 2;

    /* Write over the older save. Then write over the other too, if it is damaged or holds a forgotten word. */
    if (!is_saved || (place && place != second)) {
        place = place == second ? 0 : second;
        serial++;
    }
    for (bool is_other = false;; is_other = true, place = second - place) {
        for (uint16_t outgrown = second; !place && (outgrown = next_place(outgrown));) {
            if (!erase(&self, outgrown, outgrown, 0)) return false;
        }
        if (is_other && holds_only_remembered_words(keyboard, &self, place)) return true;
        bool is_written = erase(&self, place, second, size) && begin(&self, WRITING, place, serial) == serial &&
                          put_memory(keyboard, &self);
        if (is_other || !is_written) return is_written;
    }
}

FG_NOINLINE bool fg_load_memory(fg_keyboard *keyboard, const fg_storage *storage) {
    if (!keyboard->offer_memory || storage->size < FG_MIN_STORAGE) return false;
    pass reading = {.storage = storage};
    uint8_t serial = 0;
    uint16_t latest = find_latest(&reading, &serial);
    if (latest == NO_SAVE) return false;
    saved_entry saved;
    fg_token token;
    fg_forget_all(keyboard);
    begin(&reading, READING, latest, 0);
    while (read_entry(&reading, &saved)) {
        if (!read_saved_word(&token, keyboard, &saved)) continue;
        uint8_t *entry = fg_find_entry_of(&token);
        if (*entry || token.entry_size >= keyboard->memory_end - entry) continue;
        fg_write_entry(&token, entry, saved.uses, saved.after);
        entry[token.entry_size] = 0;
    }
    return true;
}
