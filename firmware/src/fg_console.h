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

typedef struct fg_console fg_console;

/* Runs a command. The argument is the rest of the line, without its leading blanks. Returns a message to print last,
 * or NULL. */
typedef const char *fg_handler(fg_console *console, const char *argument);

/* Begins the reply to a prompt. It may print a notice first, as a line of its own. */
typedef void fg_reply_starter(fg_console *console, const char *prompt);

/* Gives the reply's next word, as fg_next does. */
typedef fg_result fg_word_writer(fg_console *console, char word[FG_WORD_SIZE]);

struct fg_console {
    /* Yours to set before fg_console_start. */
    int (*read)(void *port);
    void (*write)(void *port, uint8_t byte);
    void *port;

    /* What makes it the console of a purpose; see fg_replies.h. */
    const char *help;
    fg_handler *const *handlers;
    fg_reply_starter *start_reply;
    fg_word_writer *next_word;

    /* The console's own. */
    fg_image image;
    uint32_t number;     /* the argument of a command that takes one */
    uint16_t last_input; /* in milliseconds */
    bool damaged, replying, at_first_word, input_lost, knows_line_ends;
    bool in_sequence; /* within what a terminal sends for an arrow key or the like: ESC [ and so on */
    uint8_t previous; /* the last byte that came */

    /* The line that is being typed or answered. Of a long one, the middle is lost. */
    bool line_complete;
    bool altered;            /* it was too long, or held blanks or controls that were not kept */
    bool lost_middle;        /* it was too long, even if Backspace has shortened it since */
    uint8_t lost_characters; /* how many of its characters `line` lacks, up to 255 */
    uint8_t size, blanks;    /* its bytes, and the blanks in a row at its end */

    fg_state state;
    char line[FG_LINE_SIZE + 1];
};

/* Checks the image and prints the banner. This console has the common commands only, and samples plainly. */
void fg_console_start(fg_console *console, fg_image image);

/* Takes what input there is, and answers a command or writes one word. Returns whether it has more to write. */
bool fg_console_poll(fg_console *console, uint16_t milliseconds);

#ifdef __cplusplus
}
#endif

#endif
