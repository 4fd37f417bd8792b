/* Between the kernel and its two hosts on a PC: instance.py, and the ES module. What Python asks, the reference must
 * answer too, in reference/requests.py.
 *
 * A call into WebAssembly is slow from Python, so one call answers many requests. They lie in the mailbox:
 *
 *     in    the number of requests, the size of their arguments, and the arguments
 *     out   the size of the replies, and the replies as a JSON array
 *
 * A number is four bytes, the lowest first. Text and other bytes come behind their size, and end with an extra zero.
 */
#ifndef GLUE_H
#define GLUE_H

#include "fg_internal.h"
#include "fg_keyboard.h"

#define EXPORT(name) __attribute__((export_name(name)))

/* Defines and exports a function that takes the arguments of one request, and puts one reply. */
#define REQUEST(name)                                                                                                  \
    static void answer_##name(void);                                                                                   \
    EXPORT(#name) void answer_all_##name(void) { answer_all(answer_##name); }                                          \
    static void answer_##name(void)

typedef struct {
    uint8_t *start;
    uint32_t size;
} bytes;

/* mailbox.c */

/* Puts the mailbox at this address. The memory from there on is its own. */
void *open_mailbox(uint8_t *address);
void answer_all(void (*answer)(void));

uint32_t take_number(void);
bytes take_bytes(void);

/* Control characters and zeros become spaces, as on a board's console. */
char *take_text(void);

/* Each of these puts one JSON value, or the beginning or end of one. Commas come by themselves. */
void put_number(uint32_t number);
void put_text(const char *text);
void put_span(const char *start, const char *end);
void put_hex(const uint8_t *start, size_t size);
void put_null(void);
void begin_list(void);
void end_list(void);

/* model.c */

/* As fg_open left it. A request works on a copy, so that it does not depend on an earlier one. */
extern fg_state opened;
extern fg_image image;

/* The word's probability after the context, and the highest level whose table holds it or its class. */
void put_origin(const fg_state *context, fg_word word);

/* typing.c */

extern fg_keyboard keyboard;

#endif
