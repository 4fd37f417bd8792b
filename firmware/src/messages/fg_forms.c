/* The framed and the printable form of a packet. Mirrors flashgram/runtime/reference/messages/forms.py.
 *
 * Neither needs a second buffer. To be wrapped, a packet moves to the end of its room, and the form grows from the start
 * without catching up with it. Unwrapping only shrinks.
 */
#include "fg_coder.h"

#define LABELS 32

#define FRAME_MARK 0x80 /* with the bits below, a byte that begins no UTF-8 text */
#define FRAME_MARK_BITS 0xC0
#define BARE_FRAME 0x20
#define LONGEST_RUN 254

#define PREFIX_BYTES 3
#define PRINTABLE_MARK '~'
#define CHECKED_LETTER 'z'
#define BARE_LETTER 'q'

static const char label_digits[] FG_ROM = "0123456789abcdefghijklmnopqrstuv";
static const char base64_digits[] FG_ROM = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/* Returns -1 if it is none of the digits. */
static int8_t value_of(uint8_t character, const char *digits) {
    for (int8_t value = 0; FG_ROM_BYTE(digits + value); value++) {
        if (FG_ROM_BYTE(digits + value) == character) return value;
    }
    return -1;
}

static uint8_t own_label(const fg_state *state) {
    fg_image section = fg_section(state, FG_LABEL);
    return section.size ? fg_byte(section.start) % LABELS : FG_NO_LABEL;
}

static size_t size_before_zero(const uint8_t *bytes, size_t size) {
    size_t length = 0;
    while (length < size && bytes[length]) length++;
    return length;
}

/* Each of these four converts the bytes from `from` to `end`, and returns the end of what it wrote at `to`. */

/* COBS/R: each run of bytes that are not zero goes behind a code, which is its length plus one. The last run's last
 * byte takes the place of its code if it is at least as large, since a code that points past the end shows that. */
static uint8_t *to_cobs(uint8_t *to, const uint8_t *from, const uint8_t *end) {
    uint8_t *code = to++;
    while (from < end) {
        uint8_t byte = *from++;
        if (byte) *to++ = byte;
        if (!byte || to - code > LONGEST_RUN) {
            *code = (uint8_t)(to - code);
            code = to++;
        }
    }
    *code = (uint8_t)(to - code);
    if (*code > 1 && to[-1] >= *code) *code = *--to;
    return to;
}

static uint8_t *from_cobs(uint8_t *to, const uint8_t *from, const uint8_t *end) {
    while (from < end) {
        uint8_t code = *from++, left = (uint8_t)(code - 1);
        for (; left && from < end; left--) *to++ = *from++;
        if (left) {
            *to++ = code;
        } else if (from < end && code <= LONGEST_RUN) {
            *to++ = 0;
        }
    }
    return to;
}

static uint8_t *to_base64(uint8_t *to, const uint8_t *from, const uint8_t *end) {
    uint16_t bits = 0;
    uint8_t count = 0;
    while (from < end) {
        bits = (uint16_t)(bits << 8 | *from++);
        for (count = (uint8_t)(count + 8); count >= 6;) {
            count = (uint8_t)(count - 6);
            *to++ = FG_ROM_BYTE(base64_digits + (bits >> count & 63));
        }
    }
    if (count) *to++ = FG_ROM_BYTE(base64_digits + (bits << (6 - count) & 63));
    return to;
}

static uint8_t *from_base64(uint8_t *to, const uint8_t *from, const uint8_t *end) {
    uint16_t bits = 0;
    for (uint8_t count = 0; from < end;) {
        bits = (uint16_t)(bits << 6 | (uint8_t)value_of(*from++, base64_digits));
        count = (uint8_t)(count + 6);
        if (count >= 8) {
            count = (uint8_t)(count - 8);
            *to++ = (uint8_t)(bits >> count);
        }
    }
    return to;
}

fg_packing fg_pack_as(fg_form form, fg_state *state, fg_image image, const void *message, size_t message_size,
                      void *output, size_t *size, fg_check check) {
    uint8_t *start = output, *end = start + *size, *packet = end;
    size_t packet_size = *size;
    *size = 0;
    fg_packing result = fg_pack(state, image, message, message_size, start, &packet_size, check);
    if (result != FG_DONE) return result;
    size_t growth = form == FG_FRAMED ? 2 + packet_size / LONGEST_RUN : PREFIX_BYTES + (packet_size + 2) / 3;
    if (growth > (size_t)(end - start) - packet_size) return FG_NO_ROOM;
    while (packet_size) *--packet = start[--packet_size];

    if (form == FG_FRAMED) {
        start[0] = (uint8_t)(FRAME_MARK | (check ? 0 : BARE_FRAME) | own_label(state));
        end = to_cobs(start + 1, packet, end);
    } else {
        start[0] = PRINTABLE_MARK;
        start[1] = check ? CHECKED_LETTER : BARE_LETTER;
        start[2] = FG_ROM_BYTE(label_digits + own_label(state));
        end = to_base64(start + PREFIX_BYTES, packet, end);
    }
    *size = (size_t)(end - start);
    return FG_DONE;
}

fg_form fg_form_of(const void *received, size_t size, uint8_t *label) {
    const uint8_t *bytes = received;
    size = size_before_zero(bytes, size);
    *label = FG_NO_LABEL;
    if (size > 1 && (bytes[0] & FRAME_MARK_BITS) == FRAME_MARK) {
        *label = bytes[0] % LABELS;
        return FG_FRAMED;
    }
    if (size < PREFIX_BYTES || bytes[0] != PRINTABLE_MARK) return FG_PLAIN;
    if ((bytes[1] != CHECKED_LETTER && bytes[1] != BARE_LETTER) || value_of(bytes[2], label_digits) < 0) return FG_PLAIN;
    for (size_t at = PREFIX_BYTES; at < size; at++) {
        if (value_of(bytes[at], base64_digits) < 0) return FG_PLAIN;
    }
    *label = (uint8_t)value_of(bytes[2], label_digits);
    return FG_PRINTABLE;
}

fg_packing fg_receive(fg_state *state, fg_image image, void *received, size_t received_size, void *message,
                      size_t *size) {
    uint8_t *start = received, label;
    received_size = size_before_zero(start, received_size);
    fg_form form = fg_form_of(start, received_size, &label);
    if (form == FG_PLAIN) {
        bool fits = received_size <= *size;
        *size = fits ? received_size : 0;
        for (size_t at = 0; at < *size; at++) ((uint8_t *)message)[at] = start[at];
        return fits ? FG_DONE : FG_NO_ROOM;
    }
    if (label != own_label(state)) {
        *size = 0;
        return FG_OTHER_MODEL;
    }
    bool is_bare = form == FG_FRAMED ? start[0] & BARE_FRAME : start[1] == BARE_LETTER;
    uint8_t *end = start + received_size;
    end = form == FG_FRAMED ? from_cobs(start, start + 1, end) : from_base64(start, start + PREFIX_BYTES, end);
    return fg_unpack(state, image, start, (size_t)(end - start), message, size, is_bare ? FG_BARE : FG_CHECKED);
}
