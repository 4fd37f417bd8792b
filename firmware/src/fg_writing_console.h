/* The console of a model for writing: it replies with whole sentences, and adds /tries, /width and /about. */
#ifndef FG_WRITING_CONSOLE_H
#define FG_WRITING_CONSOLE_H

#include "fg_console.h"
#include "fg_sentences.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    fg_console console;
    fg_sentence sentence;
} fg_writing_console;

/* As fg_console_start. Then poll its `console`. */
void fg_writing_console_start(fg_writing_console *writing, fg_image image);

#ifdef __cplusplus
}
#endif

#endif
