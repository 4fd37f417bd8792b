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

static bool is_suggested(const fg_token *token, const char *text, uint8_t count) {
    fg_guess best[UINT8_MAX];
    for (uint8_t found = fg_complete(&keyboard, text, best, count); found; found--) {
        if (is_token(best + found - 1, token)) return true;
    }
    return false;
}

/* text that ends in a word, that word, count -> how many of its letters are typed until it is suggested, or all */
REQUEST(letters_until_offered) {
    char *text = take_text(), *untyped = text;
    const char *word = take_text();
    uint8_t count = (uint8_t)take_number();
    for (char *at = text; *at; at++) {
        if (*at == ' ') untyped = at + 1;
    }
    fg_token token = {0};
    if (*untyped) fg_read_token(&token, &keyboard, word);
    bool is_worth_asking = *untyped && (!token.is_spelled || *fg_find_entry_of(&token));
    uint32_t letters = 0;
    for (; *untyped; letters++, untyped = (char *)fg_past_letter(untyped)) {
        char first_untyped = *untyped;
        *untyped = 0;
        bool is_found = is_worth_asking && is_suggested(&token, text, count);
        *untyped = first_untyped;
        if (is_found) break;
    }
    put_number(letters);
}
