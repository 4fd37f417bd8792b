/* baseline IMAGE: 200 lines from the benchmark's baseline kernel. */
#include "load.h"

fg_result baseline_next(fg_state *state, char *text);

int main(int count, char **arguments) {
    fg_state state;
    char word[FG_WORD_SIZE];
    fg_image image = load(arguments[count - 1]);
    if (fg_open(&state, image) != FG_OK) return 1;
    for (int line = 0; line < 200; line++) {
        fg_prompt(&state, "");
        while (baseline_next(&state, word) == FG_OK) fputs(word, stdout);
        putchar('\n');
    }
    unload(image);
    return 0;
}
