/* A typist who takes each word as soon as it is suggested, for flashgram/measures/keystrokes.py. */
#include "fg_typing.h"
#include "glue.h"

/* Capitals count only in tokenized text. */
static bool is_token(const fg_guess *guess, const fg_token *token) {
    char text[FG_WORD_SIZE];
    fg_key key;
    if (guess->word != token->word && !fg_learned(guess)) return false;
    fg_spell_guess(&keyboard, guess, text);
    fg_make_key(&opened, text, fg_token_end(&opened, text, false), true, &key);
    bool is_tokenized = fg_field(&opened, FG_AT_TOKENIZED);
    const char *offered = is_tokenized ? text : key.bytes;
    const char *wanted = is_tokenized ? token->text : token->query.typed.bytes;
    while (*offered && *offered == *wanted) offered++, wanted++;
    return *offered == *wanted;
}

/* The letters of the line's last word that are still untyped when it is first suggested. */
static uint32_t letters_spared(char *line, char *word, uint8_t count) {
    fg_token token;
    fg_read_token(&token, &keyboard, word);
    if (token.is_spelled && !*fg_find_entry_of(&token)) return 0;
    uint32_t spared = 0;
    bool is_suggested = false;
    for (char *untyped = word; *untyped; untyped = (char *)fg_past_letter(untyped)) {
        fg_guess best[UINT8_MAX];
        char first_untyped = *untyped;
        *untyped = 0;
        uint8_t found = is_suggested ? 0 : fg_complete(&keyboard, line, best, count);
        *untyped = first_untyped;
        while (found--) is_suggested |= is_token(best + found, &token);
        spared += is_suggested;
    }
    return spared;
}

/* tokens between single spaces, a byte for each that says whether it counts, count -> the keys that are saved.
 * The line is then learned. */
REQUEST(type_line) {
    char *line = take_text(), *token = line;
    bytes counts = take_bytes();
    uint8_t count = take_number();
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
    put("u", saved);
}
