/* ascii TABLE: spells each line of standard input, by the table in that file or, if it is empty, by the whole one. */
#include <stdio.h>

#include "fg_ascii.h"

int main(int argc, char **argv) {
    static char table[4096];
    FILE *file = fopen(argv[argc - 1], "rb");
    const char *spellings = fread(table, 1, sizeof table - 1, file) ? table : fg_all_spellings;
    fclose(file);
    for (char line[256], spelling[FG_ASCII_SIZE]; fgets(line, sizeof line, stdin);) {
        fg_speller speller = {spellings, 0};
        for (const char *text = line; *text; fputs(spelling, stdout)) text = fg_to_ascii(&speller, text, spelling);
    }
    return 0;
}
