/* The console of a model for typing: it adds /keypad, /learn and /forget, and its /suggest forgives and remembers. */
#ifndef FG_TYPING_CONSOLE_H
#define FG_TYPING_CONSOLE_H

#include "fg_console.h"
#include "fg_keyboard.h"

#ifdef __cplusplus
extern "C" {
#endif

#define FG_CONSOLE_MEMORY 1024

typedef struct {
    fg_console console;
    fg_keyboard keyboard;
    uint8_t memory[FG_CONSOLE_MEMORY];
} fg_typing_console;

/* As fg_console_start. Poll its `console`. */
void fg_typing_console_start(fg_typing_console *typing, fg_image image);

#ifdef __cplusplus
}
#endif

#endif
