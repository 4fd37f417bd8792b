/* The framed and the printable form of a packet.
 *
 * Neither needs a second buffer. To be wrapped, a packet moves to the end of its room, and the form grows from the start
 * without catching up with it. Unwrapping only shrinks.
 */
#include "fg_internal.h"
#include "fg_packing.h"

#define LABELS 32

#define FRAME_MARK 0x80 /* with the bits below, a byte that begins no UTF-8 text */
#define FRAME_MARK_BITS 0xC0
#define BARE_FRAME 0x20
#define LONGEST_RUN 254

#define PREFIX_BYTES 3
#define PRINTABLE_MARK '~'
#define CHECKED_LETTER 'z'
#define BARE_LETTER 'q'
#define LONGEST_DAMAGED_PREFIX 6 /* one of its characters may have become a letter of four bytes */

static const char base64_digits[] FG_ROM = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

static uint8_t own_label(const fg_state *state) {
    fg_image section = fg_section(state, FG_LABEL);
    return section.size ? fg_byte(section.start) % LABELS : FG_NO_LABEL;
}

/* The first zero byte, or the end if there is none. */
static const uint8_t *first_zero(const uint8_t *from, const uint8_t *end) {
    while (from < end && *from) from++;
    return from;
}

static bool is_blank(uint8_t byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

static const uint8_t *after_blanks(const uint8_t *from, const uint8_t *end) {
    while (from < end && is_blank(*from)) from++;
    return from;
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
        uint8_t code = *from++, left = code - 1;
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
        for (count += 8; count >= 6;) {
            count -= 6;
            *to++ = FG_ROM_BYTE(base64_digits + (bits >> count & 63));
        }
    }
    if (count) *to++ = FG_ROM_BYTE(base64_digits + (bits << (6 - count) & 63));
    return to;
}

/* Blanks may follow the digits. Returns NULL for anything else that to_base64 cannot have written. */
static uint8_t *from_base64(uint8_t *to, const uint8_t *from, const uint8_t *end) {
    uint16_t bits = 0;
    uint8_t count = 0;
    for (; after_blanks(from, end) < end; from++) {
        uint8_t value = 0;
        while (FG_ROM_BYTE(base64_digits + value) != *from) {
            if (++value == 64) return NULL;
        }
        bits = (uint16_t)(bits << 6 | value);
        count += 6;
        if (count >= 8) {
            count -= 8;
            *to++ = (uint8_t)(bits >> count);
        }
    }
    return count < 6 && !(bits & ((1 << count) - 1)) ? to : NULL;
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
        start[0] = FRAME_MARK | (check ? 0 : BARE_FRAME) | own_label(state);
        end = to_cobs(start + 1, packet, end);
    } else {
        start[0] = PRINTABLE_MARK;
        start[1] = check ? CHECKED_LETTER : BARE_LETTER;
        start[2] = '0' + own_label(state);
        end = to_base64(start + PREFIX_BYTES, packet, end);
    }
    *size = (size_t)(end - start);
    return FG_DONE;
}

fg_form fg_form_of(const void *received, size_t size, uint8_t *label) {
    const uint8_t *start = received, *end = start + size, *prefix = after_blanks(start, end);
    *label = FG_NO_LABEL;
    if (size && (start[0] & FRAME_MARK_BITS) == FRAME_MARK) {
        *label = start[0] % LABELS;
        return FG_FRAMED;
    }
    if (end - prefix < PREFIX_BYTES || prefix[0] != PRINTABLE_MARK) return FG_PLAIN;
    if ((prefix[1] != CHECKED_LETTER && prefix[1] != BARE_LETTER) || prefix[2] < '0' || prefix[2] > '9') return FG_PLAIN;
    *label = prefix[2] - '0';
    return FG_PRINTABLE;
}

/* Whether each byte stands where UTF-8 has its kind. A link may have cut the last letter short. */
static bool is_text(const uint8_t *from, const uint8_t *end) {
    for (uint8_t missing = 0; from < end; from++) {
        bool continues = (*from & 0xC0) == 0x80;
        if (continues != (missing > 0)) return false;
        missing = continues ? missing - 1 : (*from >= 0xC0) + (*from >= 0xE0) + (*from >= 0xF0);
    }
    return true;
}

typedef struct {
    fg_state *state;
    fg_image image;
    const uint8_t *end; /* of what was received */
    size_t room;        /* for the message, and then its size */
} receiver;

/* Unwraps what follows a form's prefix into `packet`, and unpacks that. */
static fg_packing open_form(receiver *own, fg_form form, const uint8_t *from, uint8_t *packet, uint8_t *message,
                            fg_check check) {
    const uint8_t *end = first_zero(from, own->end);
    end = form == FG_FRAMED ? from_cobs(packet, from, end) : from_base64(packet, from, end);
    if (!end) return FG_BAD_PACKET;
    return fg_unpack(own->state, own->image, packet, (size_t)(end - packet), message, &own->room, check);
}

/* Whether a checked packet begins at `from`. `scratch` has the room of the message. */
static bool holds_packet(receiver own, fg_form form, const uint8_t *from, uint8_t *scratch) {
    bool fits = (size_t)(first_zero(from, own.end) - from) <= own.room;
    return fits && open_form(&own, form, from, scratch, NULL, FG_CHECKED) == FG_DONE;
}

/* A packet with a damaged prefix looks like plain text. Where most of a prefix is left, the check tells them apart. */
static bool has_damaged_prefix(const receiver *own, const uint8_t *start, uint8_t *scratch) {
    if (start == own->end) return false;
    uint8_t label = own_label(own->state), flipped = start[0] ^ FRAME_MARK ^ label;
    if ((flipped == 0x80 || flipped == 0x40) && holds_packet(*own, FG_FRAMED, start + 1, scratch)) return true;
    start = after_blanks(start, own->end);
    for (uint8_t size = 2; size <= LONGEST_DAMAGED_PREFIX && size < own->end - start; size++) {
        const uint8_t *digits = start + size;
        bool is_marked = start[0] == PRINTABLE_MARK || (digits[-2] == CHECKED_LETTER && digits[-1] == '0' + label);
        if (is_marked && holds_packet(*own, FG_PRINTABLE, digits, scratch)) return true;
    }
    return false;
}

static fg_packing copy_plain_text(receiver *own, const uint8_t *start, uint8_t *message) {
    const uint8_t *end = first_zero(start, own->end);
    if (!is_text(start, end) || has_damaged_prefix(own, start, message)) return FG_BAD_PACKET;
    if ((size_t)(end - start) > own->room) return FG_NO_ROOM;
    own->room = (size_t)(end - start);
    while (start < end) *message++ = *start++;
    return FG_DONE;
}

fg_packing fg_receive_with(fg_state *state, fg_image image, void *received, size_t received_size, void *message,
                           size_t *size, fg_check least_check) {
    uint8_t *start = received, label;
    receiver own = {state, image, start + received_size, *size};
    fg_form form = fg_form_of(start, received_size, &label);
    fg_packing result;
    if (form == FG_PLAIN) {
        result = copy_plain_text(&own, start, message);
    } else if (label != own_label(state)) {
        result = FG_OTHER_MODEL;
    } else {
        const uint8_t *rest = form == FG_FRAMED ? start + 1 : after_blanks(start, own.end) + PREFIX_BYTES;
        bool is_bare = form == FG_FRAMED ? start[0] & BARE_FRAME : rest[-2] == BARE_LETTER;
        fg_check check = is_bare ? FG_BARE : FG_CHECKED;
        result = check < least_check ? FG_NO_CHECK : open_form(&own, form, rest, start, message, check);
    }
    *size = result == FG_DONE ? own.room : 0;
    return result;
}
