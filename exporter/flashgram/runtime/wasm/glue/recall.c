/* What the memory does to a word's probability, once it has also learned the line's earlier words. Those go into a
 * copy of the memory, which starts afresh with each line. */
#include "fg_typing.h"
#include "glue.h"

#define WHOLE (256 * FG_MODEL_WEIGHT) /* probability 1, in a reply */
_Static_assert(WHOLE == 1 << 26, "scoring.py has this number too");

static fg_state state;
static fg_keyboard copy;
static uint8_t copied_memory[UINT16_MAX];

static void start_line(void) {
    uint16_t size = (uint16_t)(keyboard.memory_end - keyboard.memory);
    state = opened;
    fg_keyboard_open(&copy, &state);
    fg_use_memory(&copy, copied_memory, size);
    __builtin_memcpy(copied_memory, keyboard.memory, size);
}

/* Whether neither the model nor the real memory has the entry's word. */
static bool is_new_in_line(const uint8_t *entry) {
    if (!fg_is_spelled(entry)) return false;
    fg_token token = {.is_spelled = true, .entry_size = fg_entry_size(entry), .query = {&keyboard, .whole = true}};
    __builtin_memcpy(token.query.typed.bytes, fg_letters_in(entry), token.entry_size - FG_IN_WORD);
    return !*fg_find_entry_of(&token);
}

/* A word that the real memory has learned has a probability of its own. All other unknown words share one, with the
 * weights of those that are new in the line, and with what rounding leaves over. */
static void put_effect(fg_word word, const fg_token *token) {
    const uint8_t *learned = word == FG_UNKNOWN_WORD && token && token->is_spelled ? fg_find_entry_of(token) : NULL;
    uint32_t own_weight = 0, all_weights = FG_MODEL_WEIGHT;
    fg_weighing weighing = fg_start_weighing(&state);
    for (const uint8_t *entry = copied_memory; *entry; entry += fg_entry_size(entry)) {
        uint16_t weight = fg_weigh(&weighing, entry);
        if (is_new_in_line(entry)) continue;
        all_weights += weight;
        if (fg_is_spelled(entry) ? entry == learned : fg_word_in(entry) == word) own_weight = weight;
    }
    uint32_t scale = fg_memory_scale(&weighing) ? fg_memory_scale(&weighing) : 256;
    bool is_unknown = word == FG_UNKNOWN_WORD;
    put("[uu]", is_unknown && own_weight ? 0 : scale * FG_MODEL_WEIGHT,
        is_unknown && !own_weight ? WHOLE - scale * all_weights : scale * own_weight);
}

/* word, its letters, whether it is then typed -> [factor on the model's probability, what is added to that].
 * Typing FG_END_OF_LINE starts the next line, and comes before all else. */
REQUEST(recall) {
    fg_word word = take_number();
    const char *letters = fg_skip_spaces(&opened, take_text());
    fg_token read, *token = *letters ? &read : NULL;
    if (token) fg_read_token(token, &copy, letters);
    put_effect(word, token);
    if (!take_number()) return;
    if (word == FG_END_OF_LINE) {
        start_line();
    } else if (token) {
        fg_learn_token(token);
    } else {
        fg_advance(&state, FG_UNKNOWN_WORD); /* a gap in the text */
    }
}
