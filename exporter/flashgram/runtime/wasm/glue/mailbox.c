/* Read the arguments of requests, and write the replies. */
#include "glue.h"

#define WASM_PAGE 65536

static struct {
    uint32_t requests, size;
    uint8_t contents[];
} *mailbox;

static uint8_t *argument;  /* the next to be taken */
static uint8_t *reply_end; /* the replies grow behind the arguments */
static uintptr_t memory_end; /* as last seen, since asking is slow */
static bool needs_comma;

void *open_mailbox(uint8_t *address) { return mailbox = (void *)__builtin_align_up(address, sizeof(uint32_t)); }

void answer_all(void (*answer)(void)) {
    uint8_t *replies = mailbox->contents + mailbox->size;
    argument = mailbox->contents;
    reply_end = replies;
    needs_comma = false;
    begin_list();
    for (uint32_t left = mailbox->requests; left; left--) answer();
    end_list();
    mailbox->size = (uint32_t)(reply_end - replies);
    __builtin_memmove(mailbox->contents, replies, mailbox->size);
}

uint32_t take_number(void) {
    uint32_t number;
    __builtin_memcpy(&number, argument, sizeof number);
    argument += sizeof number;
    return number;
}

bytes take_bytes(void) {
    bytes taken;
    taken.size = take_number();
    taken.start = argument;
    argument += taken.size + 1;
    return taken;
}

char *take_text(void) {
    bytes text = take_bytes();
    for (uint32_t i = 0; i < text.size; i++) {
        if (text.start[i] < ' ') text.start[i] = ' ';
    }
    return (char *)text.start;
}

static void put(char character) {
    if ((uintptr_t)reply_end >= memory_end) {
        if ((uintptr_t)reply_end >= __builtin_wasm_memory_size(0) * WASM_PAGE) __builtin_wasm_memory_grow(0, 1);
        memory_end = __builtin_wasm_memory_size(0) * WASM_PAGE;
    }
    *reply_end++ = (uint8_t)character;
}

static void put_all(const char *text) {
    while (*text) put(*text++);
}

static void put_digits(uint32_t number) {
    if (number >= 10) put_digits(number / 10);
    put((char)('0' + number % 10));
}

static void put_hex_byte(uint8_t byte) {
    static const char digits[] = "0123456789abcdef";
    put(digits[byte / 16]);
    put(digits[byte % 16]);
}

static void begin_value(void) {
    if (needs_comma) put(',');
    needs_comma = true;
}

void put_number(uint32_t number) {
    begin_value();
    put_digits(number);
}

void put_span(const char *start, const char *end) {
    begin_value();
    put('"');
    for (; start != end && *start; start++) {
        if ((uint8_t)*start < ' ' || *start == '"' || *start == '\\') {
            put_all("\\u00");
            put_hex_byte((uint8_t)*start);
        } else {
            put(*start);
        }
    }
    put('"');
}

void put_text(const char *text) { put_span(text, NULL); }

void put_hex(const uint8_t *start, size_t size) {
    begin_value();
    put('"');
    while (size--) put_hex_byte(*start++);
    put('"');
}

void put_null(void) {
    begin_value();
    put_all("null");
}

void begin_list(void) {
    begin_value();
    put('[');
    needs_comma = false;
}

void end_list(void) {
    put(']');
    needs_comma = true;
}
