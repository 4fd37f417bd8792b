/* The console of a model for messages: the common commands, /pack and /unpack. */
#ifndef FG_MESSAGES_CONSOLE_H
#define FG_MESSAGES_CONSOLE_H

#include "fg_console.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In place of fg_console_start. */
void fg_messages_console_start(fg_console *console, fg_image image);

#ifdef __cplusplus
}
#endif

#endif
