/* A typist who takes each word as soon as it is suggested, for flashgram/measures/keystrokes.py. */
#include "fg_typing.h"
#include "glue.h"

static bool is_same_text(const char *one, const char *other) {
    while (*one && *one == *other) one++, other++;
    return *one == *other;
}

/* Capitals count only in tokenized text. */
static bool is_token(const fg_guess *guess, const fg_token *token) {
    char text[FG_WORD_SIZE];
    fg_key key;
    if (guess->word != token->word && !fg_learned(guess)) return false;
    fg_spell_guess(&keyboard, guess, text);
    if (fg_field(keyboard.state, FG_AT_TOKENIZED)) return is_same_text(text, token->text);
    fg_make_key(keyboard.state, text, fg_token_end(keyboard.state, text, false), true, &key);
    return is_same_text(key.bytes, token->query.typed.bytes);
}

static bool is_among(const fg_token *token, const fg_guess *guesses, uint8_t count) {
    for (; count; count--) {
        if (is_token(guesses++, token)) return true;
    }
    return false;
}

/* The letters of the line's last word that are still untyped when it is first suggested. */
static uint32_t letters_spared(char *line, char *word, uint8_t count) {
    fg_token token;
    fg_read_token(&token, &keyboard, word);
    if (token.is_spelled && !*fg_find_entry_of(&token)) return 0;
    char *untyped = word;
    for (fg_guess best[UINT8_MAX]; *untyped; untyped = (char *)fg_past_letter(untyped)) {
        char first_untyped = *untyped;
        *untyped = 0;
        uint8_t found = fg_complete(&keyboard, line, best, count);
        *untyped = first_untyped;
        if (is_among(&token, best, found)) break;
    }
    uint32_t letters = 0;
    for (; *untyped; letters++) untyped = (char *)fg_past_letter(untyped);
    return letters;
}

/* tokens between single spaces, a byte for each that says whether it counts, count -> the keys that are saved.
 * The line is then learned. */
REQUEST(type_line) {
    char *line = take_text(), *token = line;
    bytes counts = take_bytes();
    uint8_t count = (uint8_t)take_number();
    uint32_t saved = 0;
    for (uint32_t i = 0; i < counts.size && *token; i++) {
        char *end = token;
        while (*end && *end != ' ') end++;
        char behind = *end;
        *end = 0;
        if (counts.start[i] && *token) saved += letters_spared(line, token, count);
        *end = behind;
        token = behind ? end + 1 : end;
    }
    fg_learn(&keyboard, line);
    put_number(saved);
}
