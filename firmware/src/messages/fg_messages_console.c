/* /pack and /unpack. */
#include "fg_packing.h"
#include "fg_replies.h"

#define ROOM 128 /* for a packet, or an unpacked message */

static const char not_kept[] FG_ROM = "error: too long, or odd blanks\n";
static const char refused[] FG_ROM = "error: wrong model or packet\n";

static FG_NOINLINE void put_digit(fg_console *console, uint8_t digit) {
    fg_put(console, (char)(digit + (digit < 10 ? '0' : 'a' - 10)));
}

static FG_NOINLINE void put_hex(fg_console *console, uint8_t byte) {
    put_digit(console, byte >> 4);
    put_digit(console, byte & 15);
}

/* Turns hex digits into bytes where they lie, and returns how many. What is no hex digit counts as one, and the packet's
 * check then fails. */
FG_INLINE uint8_t read_hex(uint8_t *text) {
    uint8_t digits = 0, byte = 0;
    for (const uint8_t *next = text; *next; next++) {
        if (*next == ' ') continue;
        byte = (uint8_t)(byte << 4 | ((*next > '9' ? *next + 9 : *next) & 15));
        text[digits++ / 2] = byte;
    }
    return digits / 2;
}

/* The message is all that follows the command's name and one blank, so any further blank belongs to it. */
static const char *run_pack(fg_console *console, const char *trimmed) {
    (void)trimmed;
    if (console->altered) return not_kept;
    const char *message = console->line + sizeof "/pack" - 1;
    if (*message) message++;
    uint8_t packet[ROOM], length = 0;
    size_t size = sizeof packet;
    while (message[length]) length++;
    if (fg_pack(&console->state, console->image, message, length, packet, &size, FG_CHECKED)) return refused;
    for (uint8_t at = 0; at < size; at++) put_hex(console, packet[at]);
    return fg_newline;
}

/* A control character in the message shows as a backslash and two digits. */
static const char *run_unpack(fg_console *console, const char *argument) {
    if (console->altered) return not_kept;
    uint8_t message[ROOM], *packet = (uint8_t *)argument; /* it lies in the console's own line */
    size_t size = sizeof message;
    if (fg_unpack(&console->state, console->image, packet, read_hex(packet), message, &size, FG_CHECKED)) return refused;
    for (uint8_t at = 0; at < size; at++) {
        bool is_control = message[at] < ' ';
        fg_put(console, is_control ? '\\' : (char)message[at]);
        if (is_control) put_hex(console, message[at]);
    }
    return fg_newline;
}

static const char help[] FG_ROM = FG_COMMON_HELP "/pack TEXT\n/unpack HEX\nEsc stops\n";
static fg_handler *const handlers[] FG_ROM = {FG_COMMON_HANDLERS(fg_run_suggest), run_pack, run_unpack};

void fg_messages_console_start(fg_console *console, fg_image image) {
    fg_open_console(console, image, help, handlers, fg_start_plain_reply, fg_next_plain_word);
}
