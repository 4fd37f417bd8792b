/* /pack and /unpack. Mirrors flashgram/runtime/reference/messages/messages_console.py. */
#include "fg_messages_console.h"

#include "fg_packing.h"
#include "fg_replies.h"

#define ROOM 128 /* for a packet, or an unpacked message */

enum { PACK = FG_OWN_COMMANDS, UNPACK };

static const char help[] FG_ROM = FG_HELP("/pack TEXT\n/unpack HEX\n");
static const char not_kept[] FG_ROM = "error: too long, or odd blanks\n";
static const char refused[] FG_ROM = "error: wrong model or packet\n";

static FG_NOINLINE void put(fg_console *console, uint8_t byte) { console->write(console->port, byte); }

static FG_NOINLINE void put_digit(fg_console *console, uint8_t digit) {
    put(console, (uint8_t)(digit + (digit < 10 ? '0' : 'a' - 10)));
}

/* Turns the text into bytes where it lies. What is no hex digit counts as one, and the packet's check then fails. */
FG_INLINE uint8_t read_input(uint8_t *text, bool is_hex) {
    uint8_t size = 0, digits = 1; /* behind a leading 1 */
    for (uint8_t *next = text, byte; (byte = *next++) != 0;) {
        if (is_hex) {
            if (byte == ' ') continue;
            bool is_first = digits == 1;
            digits = (uint8_t)(digits << 4 | ((byte > '9' ? byte + 9 : byte) & 15));
            if (is_first) continue;
            text[size] = digits;
            digits = 1;
        }
        size++;
    }
    return size;
}

/* A control character in a message shows as a backslash and two digits. */
FG_INLINE void print_output(fg_console *console, const uint8_t *bytes, uint8_t size, bool as_hex) {
    for (; size; size--) {
        uint8_t byte = *bytes++;
        if (!as_hex) {
            put(console, byte < ' ' ? '\\' : byte);
            if (byte >= ' ') continue;
        }
        put_digit(console, byte >> 4);
        put_digit(console, byte & 15);
    }
}

static FG_NOINLINE const char *convert(fg_console *console, bool packing, fg_coder *coder, uint8_t output[ROOM]) {
    uint8_t *input = (uint8_t *)console->line + (packing ? sizeof "/pack" : sizeof "/unpack") - 1;
    if (*input) input++; /* any further blank belongs to the message */
    size_t input_size = read_input(input, !packing), size = ROOM;
    fg_packing result =
        fg_convert_with(coder, packing, &console->state, console->image, input, input_size, output, &size, FG_CHECKED);
    if (result != FG_DONE) return refused;
    print_output(console, output, (uint8_t)size, packing);
    return fg_newline;
}

/* Apart, since an AVR reaches only the first 64 bytes of a function's variables cheaply. */
static FG_NOINLINE const char *convert_in_new_buffers(fg_console *console, bool packing) {
    fg_coder coder;
    uint8_t output[ROOM];
    return convert(console, packing, &coder, output);
}

/* Apart, so that its variables are not on the stack beneath those of packing. */
static FG_NOINLINE const char *run_others(fg_console *console, uint8_t command, const char *text) {
    return command == FG_SUGGEST ? fg_run_suggest(console, text) : fg_run_common(console, command, text);
}

static const char *run(fg_console *console, uint8_t command, const char *text) {
    if (command < PACK) return run_others(console, command, text);
    return console->altered ? not_kept : convert_in_new_buffers(console, command == PACK);
}

void fg_messages_console_start(fg_console *console, fg_image image) {
    console->help = help;
    console->run = run;
    console->reply = fg_reply_plainly;
    fg_console_open(console, image);
}
