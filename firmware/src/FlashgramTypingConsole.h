// The console of a model for typing. It has a memory of FG_CONSOLE_MEMORY bytes, which a reset empties.
#ifndef FLASHGRAM_TYPING_CONSOLE_H
#define FLASHGRAM_TYPING_CONSOLE_H

#include "FlashgramConsole.h"
#include "fg_typing_console.h"

class FlashgramTypingConsole : public FlashgramConsoleOf<fg_typing_console, fg_typing_console_start> {};

#endif
