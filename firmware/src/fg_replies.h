/* What the console's files share. Messages lie in flash, and their line ends go out as CRLF. */
#ifndef FG_REPLIES_H
#define FG_REPLIES_H

#include "fg_console.h"
#include "fg_internal.h"

/* fg_printing.c */

extern const char fg_newline[], fg_damaged[], fg_accepted[], fg_bad_command[];

void fg_put_text(fg_console *console, const char *text);
void fg_put_number(fg_console *console, uint32_t number);

/* Prints a message up to its end or its next '#', and returns what is left of it. */
const char *fg_say(fg_console *console, const char *message);

/* Fills in the '#' at which fg_say stopped, and goes on. */
const char *fg_fill(fg_console *console, const char *rest, uint32_t number);

/* fg_commands.c. What runs a command returns a message still to print, or NULL. */

/* A command's number is its place in the console's help, where it is looked up. A purpose's own come after these. */
enum { FG_NEXT, FG_SUGGEST, FG_SEED, FG_TEMP, FG_TOPK, FG_MAX_LENGTH, FG_SUM, FG_INFO, FG_SHOW_HELP, FG_OWN_COMMANDS };

#define FG_HELP(own_commands)                                                                                          \
    "/next TEXT\n/suggest TEXT\n/seed N\n/temp 0-10\n/topk 0-8\n/length 1-255\n/sum N\n/info\n/help\n" own_commands    \
    "Esc stops\n"

/* Finds the command that follows a line's slash, and hands it to the console's `run`. */
const char *fg_run_command(fg_console *console, const char *text);

/* The common commands but /suggest, so that a console with suggestions of its own does not pay for both. */
const char *fg_run_common(fg_console *console, uint8_t command, const char *text);
const char *fg_run_suggest(fg_console *console, const char *text);

/* Sets a setting to the command's number, if it has one within the bounds. */
const char *fg_set_byte(const fg_console *console, uint8_t *setting, uint8_t least, uint8_t most);

/* A line for each word, with its probability. It overwrites the console's line. */
void fg_list_guesses(fg_console *console, const fg_guess *guess, uint8_t count);

/* Ends a listed word's line with its probability. */
void fg_put_percentage(fg_console *console, uint32_t probability);

/* fg_console.c. A purpose's console sets `help`, `run` and `reply`, and then calls fg_console_open. */

void fg_console_open(fg_console *console, fg_image image);

/* A `reply` is called once with the prompt, and then without one for each word. */
fg_result fg_reply_plainly(fg_console *console, const char *prompt, char *word);

#endif
