/* Between the kernel and its two hosts on a PC: instance.py, and the ES module. What Python asks, the reference must
 * answer too, in reference/requests.py.
 *
 * A call into WebAssembly is slow from Python, so one call answers many requests of the same name. The host writes
 * their arguments into the mailbox, behind their total size. The call adds the replies behind the arguments, as a JSON
 * array, and replaces that size by theirs. At first the mailbox lies at __heap_base.
 *
 * A number is four bytes, the lowest first. Text and other bytes come behind their size, and end with an extra zero.
 */
#ifndef GLUE_H
#define GLUE_H

#include "fg_internal.h"
#include "fg_keyboard.h"

/* Defines and exports a function that takes the arguments of one request, and puts one value as its reply. */
#define REQUEST(name) \
    static void answer_##name(void); \
    __attribute__((export_name(#name))) void answer_all_##name(void) { answer_all(answer_##name); } \
    static void answer_##name(void)

typedef struct {
    uint8_t *start;
    uint32_t size;
} bytes;

extern fg_image image;
extern fg_state opened; /* as fg_open left it. Requests work on copies, so that none depends on an earlier one */
extern fg_keyboard keyboard;

void answer_all(void (*answer)(void));

uint32_t take_number(void);
bytes take_bytes(void);
static inline char *take_text(void) { return (char *)take_bytes().start; }

/* Adds JSON values to the reply, so that put("[su]", "the", 5) gives ["the",5]. In the format, s is a string, u an
 * unsigned number, and x the start and the size of bytes, which are written in hex. No value at all gives null. */
void put(const char *format, ...);

/* The word's probability after the context, and the highest level whose table holds it or its class. */
void put_origin(const fg_state *context, fg_word word);

#endif
