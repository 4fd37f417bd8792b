/* ascii IMAGE: spells each line of standard input, which is one character. */
#include <stdio.h>
#include <string.h>

#include "fg_ascii.h"

int main(void) {
    for (char line[8], spelling[FG_ASCII_SIZE]; fgets(line, sizeof line, stdin);) {
        line[strcspn(line, "\n")] = 0;
        fg_to_ascii(line, spelling);
        puts(spelling);
    }
    return 0;
}
