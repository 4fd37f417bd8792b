/* What the console's files share. Messages lie in flash, and their line ends go out as CRLF. */
#ifndef FG_REPLIES_H
#define FG_REPLIES_H

#include "fg_console.h"
#include "fg_internal.h"

/* fg_printing.c */

extern const char fg_newline[] FG_ROM, fg_damaged[] FG_ROM;

void fg_put_text(fg_console *console, const char *text);
void fg_put_number(fg_console *console, uint32_t number);

/* Prints a message up to its end or its next '#', and returns what is left of it. */
const char *fg_say(fg_console *console, const char *message);

/* Fills in the '#' at which fg_say stopped, and goes on. */
const char *fg_fill(fg_console *console, const char *rest, uint32_t number);

/* fg_commands.c */

/* Runs what follows a line's slash. Returns a message still to print, or NULL. */
const char *fg_run_command(fg_console *console, const char *text);

#endif
