/* How to build a console on the common one: a table of commands, and two functions that reply to a prompt.
 *
 *     static const char *run_hello(fg_console *console, const char *argument) {
 *         fg_put_text(console, argument);
 *         return fg_newline;
 *     }
 *
 *     static const fg_command commands[] FG_ROM = {
 *         FG_COMMON_COMMANDS(fg_run_suggest), {"/hello NAME", run_hello}, FG_NO_MORE_COMMANDS};
 *
 *     fg_open_console(console, image, commands, fg_start_plain_reply, fg_next_plain_word);
 *
 * A "message" is a text in flash, declared with FG_ROM. Its line ends go out as CRLF.
 */
#ifndef FG_REPLIES_H
#define FG_REPLIES_H

#include "fg_console.h"
#include "fg_internal.h"

/* fg_printing.c */

extern const char fg_newline[], fg_damaged[], fg_accepted[], fg_bad_command[];

void fg_say(fg_console *console, const char *message);
void fg_put(fg_console *console, char byte);
void fg_put_text(fg_console *console, const char *text);
void fg_put_number(fg_console *console, uint32_t number);

/* A message, and a number after it. */
void fg_put_labelled(fg_console *console, const char *label, uint32_t number);

/* Ends a listed word's line with its probability. */
void fg_put_percentage(fg_console *console, uint32_t probability);

/* A line for each word, with its probability. */
void fg_list_guesses(fg_console *console, const fg_guess *guess, uint8_t count);

/* fg_commands.c */

/* Runs a command. The argument is the rest of the line, without its leading blanks. Returns a message to print last,
 * or NULL. */
typedef const char *fg_handler(fg_console *console, const char *argument);

typedef struct fg_command {
    char usage[16]; /* its line in /help, of at most 15 bytes; the first word is its name */
    fg_handler *run;
} fg_command;

fg_handler fg_run_next, fg_run_suggest, fg_run_seed, fg_run_temp, fg_run_topk, fg_run_length, fg_run_sum, fg_run_info,
    fg_run_help;

/* A table of commands begins with these. A console names its /suggest, so that it need not pay for two. */
#define FG_COMMON_COMMANDS(suggest)                                                                                    \
    {"/next TEXT", fg_run_next}, {"/suggest TEXT", suggest}, {"/seed N", fg_run_seed}, {"/temp 0-10", fg_run_temp},    \
    {"/topk 0-8", fg_run_topk}, {"/length 1-255", fg_run_length}, {"/sum N", fg_run_sum}, {"/info", fg_run_info},      \
    {"/help", fg_run_help}

#define FG_NO_MORE_COMMANDS {"", NULL}

/* Runs the command that a line names, and returns its message. */
const char *fg_run_command(fg_console *console, const char *line);

/* Reads a number in units of 10^-decimals. Fails on anything but one such number that fits 32 bits. */
bool fg_parse_number(const char *text, uint8_t decimals, uint32_t *number);

/* Sets a setting to the argument if that is a number within the bounds. Returns the message that says which. */
const char *fg_set_within(const char *argument, uint8_t *setting, uint8_t least, uint8_t most);

/* fg_console.c */

/* Checks the image and prints the banner. The table lies in flash. */
void fg_open_console(fg_console *console, fg_image image, const fg_command *commands, fg_reply_starter *start_reply,
                     fg_word_writer *next_word);

/* A reply by plain sampling. */
fg_reply_starter fg_start_plain_reply;
fg_word_writer fg_next_plain_word;

#endif
