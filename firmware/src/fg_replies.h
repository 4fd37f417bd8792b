/* How to build a console on the common one: its commands, and two functions that reply to a prompt.
 *
 *     static const char *run_hello(fg_console *console, const char *argument) {
 *         fg_put_text(console, argument);
 *         return fg_newline;
 *     }
 *
 *     static const char help[] FG_ROM = FG_COMMON_HELP "/hello NAME\n";
 *     static fg_handler *const handlers[] FG_ROM = {FG_COMMON_HANDLERS(fg_run_suggest), run_hello};
 *
 *     fg_open_console(console, image, help, handlers, fg_start_plain_reply, fg_next_plain_word);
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

/* A line for each word, with its probability. */
void fg_list_guesses(fg_console *console, const fg_guess *guess, uint8_t count);

/* fg_commands.c */

fg_handler fg_run_next, fg_run_suggest, fg_run_seed, fg_run_temp, fg_run_topk, fg_run_length, fg_run_sum, fg_run_info,
    fg_run_help;

/* The help begins with a line for each command, in the order of their handlers. A line's first word is the command's
 * name. A console names its /suggest, so that it need not pay for two. */
#define FG_COMMON_HELP \
    "/next TEXT\n/suggest TEXT\n/seed N\n/temp 0-10\n/topk 0-8\n/length 1-255\n/sum N\n/info\n/help\n"
#define FG_COMMON_HANDLERS(suggest) \
    fg_run_next, suggest, fg_run_seed, fg_run_temp, fg_run_topk, fg_run_length, fg_run_sum, fg_run_info, fg_run_help

/* Runs the command that a line names, and returns its message. */
const char *fg_run_command(fg_console *console, const char *line);

/* Sets a setting to the argument if that is a number within the bounds. Returns the message that says which. */
const char *fg_set_within(const char *argument, uint8_t *setting, uint8_t least, uint8_t most);

/* fg_console.c */

/* Checks the image and prints the banner. The help and the handlers lie in flash. */
void fg_open_console(fg_console *console, fg_image image, const char *help, fg_handler *const *handlers,
                     fg_reply_starter *start_reply, fg_word_writer *next_word);

/* A reply by plain sampling. */
fg_reply_starter fg_start_plain_reply;
fg_word_writer fg_next_plain_word;

#endif
