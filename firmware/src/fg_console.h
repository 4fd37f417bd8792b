/* A console for any serial monitor: type a prompt, get its continuation. Portable C99, like the kernel. */
#ifndef FG_CONSOLE_H
#define FG_CONSOLE_H

#include "fg_kernel.h"

#ifdef __cplusplus
extern "C" {
#endif

#define FG_LINE_SIZE 96

/* What `read` returns in place of a byte. */
#define FG_NO_INPUT (-1)
#define FG_INPUT_LOST (-2) /* the receive buffer was full, so bytes may have been dropped */

typedef struct fg_console {
    /* Yours to set before fg_console_start. */
    int (*read)(void *port);
    void (*write)(void *port, uint8_t byte);
    void *port;

    /* What a purpose's console adds; see fg_replies.h. */
    const char *help;
    const char *(*run)(struct fg_console *console, uint8_t command, const char *text);
    fg_result (*reply)(struct fg_console *console, const char *prompt, char *word);

    /* The console's own. */
    fg_image image;
    uint16_t last_input; /* milliseconds */
    uint8_t size, blanks, previous;
    uint8_t damaged, replying, line_complete, input_lost, knows_line_ends;
    uint8_t altered;                 /* the line was too long, or held blanks or controls that were not kept */
    uint8_t number[4], number_bytes; /* a command's argument, low byte first, and the bytes that it needs; 5 if none */
    fg_state state;
    char line[FG_LINE_SIZE + 1];
} fg_console;

/* Checks the image and prints the banner. This console has the common commands only, and samples plainly. */
void fg_console_start(fg_console *console, fg_image image);

/* Takes what input there is, and answers a command or writes one word. Returns whether it has more to write. */
uint8_t fg_console_poll(fg_console *console, uint16_t milliseconds);

#ifdef __cplusplus
}
#endif

#endif
