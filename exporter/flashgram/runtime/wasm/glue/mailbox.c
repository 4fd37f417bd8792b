/* Open the model, read the arguments of requests, and write the replies. */
#include <stdarg.h>

#include "glue.h"

#define WASM_PAGE 65536

fg_image image;
fg_state opened;

extern uint8_t __heap_base[];

static struct {
    uint32_t size;
    uint8_t contents[];
} *mailbox = (void *)__heap_base;

static uint8_t *argument; /* the next to be taken */
static uint8_t *reply_end;

uint32_t take_number(void) {
    uint32_t number;
    __builtin_memcpy(&number, argument, sizeof number);
    argument += sizeof number;
    return number;
}

bytes take_bytes(void) {
    uint32_t size = take_number();
    bytes taken = {argument, size};
    argument += size + 1;
    return taken;
}

static void write(uint8_t byte) {
    static uintptr_t memory_end;
    while ((uintptr_t)reply_end >= memory_end) {
        memory_end = (__builtin_wasm_memory_grow(0, 1) + 1) * WASM_PAGE;
        if (!memory_end) __builtin_trap();
    }
    *reply_end++ = byte;
}

static void write_all(const char *text) {
    while (*text) write(*text++);
}

static void write_number(uint32_t number) {
    if (number >= 10) write_number(number / 10);
    write('0' + number % 10);
}

static void write_hex(uint8_t byte) {
    static const char digits[] = "0123456789abcdef";
    write(digits[byte / 16]);
    write(digits[byte % 16]);
}

static void write_escaped(uint8_t byte) {
    if (byte < ' ' || byte == '"' || byte == '\\') {
        write_all("\\u00");
        write_hex(byte);
    } else {
        write(byte);
    }
}

/* Every value is followed by a comma, which the end of a list takes back. */
void put(const char *format, ...) {
    va_list values;
    va_start(values, format);
    for (; *format; format++) {
        if (*format == '[') {
            write('[');
        } else if (*format == ']') {
            if (reply_end[-1] == ',') reply_end--;
            write_all("],");
        } else if (*format == 'u') {
            write_number(va_arg(values, uint32_t));
            write(',');
        } else {
            const uint8_t *start = va_arg(values, const uint8_t *);
            write('"');
            if (*format == 'x') {
                for (size_t left = va_arg(values, size_t); left; left--) write_hex(*start++);
            } else {
                while (*start) write_escaped(*start++);
            }
            write_all("\",");
        }
    }
    va_end(values);
}

void answer_all(void (*answer)(void)) {
    uint32_t *size = &mailbox->size;
    uint8_t *replies = reply_end = mailbox->contents + *size;
    argument = mailbox->contents;
    put("[");
    do {
        const uint8_t *reply = reply_end;
        answer();
        if (reply_end == reply) write_all("null,");
    } while (argument < replies);
    put("]");
    *size = reply_end - replies - 1;
}

/* image -> the mailbox's new address, behind the image; or null if the kernel refuses the image. It comes first. */
REQUEST(open) {
    bytes taken = take_bytes();
    image = (fg_image){taken.start, taken.size};
    mailbox = (void *)__builtin_align_up(argument, sizeof(uint32_t));
    if (fg_open(&opened, image) == FG_OK) put("u", mailbox);
}
