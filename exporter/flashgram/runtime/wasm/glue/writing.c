/* Lines that continue one prompt, from one stream of random numbers. */
#include "fg_sentences.h"
#include "glue.h"

#define SEARCHES 8 /* where a board would say that no sentence fits, it is asked again up to so many times */

static fg_state state;
static fg_sentence sentence;

/* seed, temperature in hundredths, top k, length, tries, width, about -> whether the model has the word `about`.
 * With 0 tries, the model writes as its console does. */
REQUEST(begin_lines) {
    state = opened;
    sentence = (fg_sentence)FG_DEFAULT_SENTENCE;
    fg_seed(&state, take_number());
    state.temperature = (uint16_t)take_number();
    state.top_k = (uint8_t)take_number();
    state.length = (uint8_t)take_number();
    uint8_t tries = (uint8_t)take_number();
    if (tries) sentence.tries = tries;
    sentence.width = (uint8_t)take_number();
    put_number(fg_write_about(&state, &sentence, take_text()));
}

/* The kernel counts the width in 16 bits, which a long enough prompt would overflow. */
static bool fills_width(const char *prompt) {
    uint32_t characters = 0;
    for (; *prompt; prompt++) characters += (*prompt & 0xC0) != 0x80;
    return sentence.width && characters > INT16_MAX;
}

static fg_result start_sentence(const char *prompt) {
    fg_result result = FG_NO_SENTENCE;
    if (fills_width(prompt)) return result;
    for (int search = 0; search < SEARCHES && result == FG_NO_SENTENCE; search++) {
        result = fg_start_sentence(&state, &sentence, prompt);
    }
    return result;
}

/* How many words ago the line last had its present context. */
static uint8_t period(const fg_context *contexts) {
    uint8_t words = 1;
    for (; words < state.written; words++) {
        fg_context earlier = contexts[state.written - words];
        if (earlier.before_last == state.context.before_last && earlier.last == state.context.last) break;
    }
    return words;
}

static const char *name_of(fg_result ending) {
    switch (ending) {
    case FG_LENGTH: return "length";
    case FG_CYCLE: return "cycle";
    case FG_NO_SENTENCE: return "no sentence";
    default: return "end";
    }
}

/* prompt -> [words, ending, period of the cycle or 0]. A word is [text, spelling, probability, level], and a mark that
 * closes a bracket or quote of the prompt is just [text]. */
REQUEST(line) {
    fg_context contexts[UINT8_MAX + 1];
    fg_result result = start_sentence(take_text());
    begin_list();
    begin_list();
    while (result == FG_OK) {
        char text[FG_WORD_SIZE];
        fg_state before = state;
        contexts[state.written] = state.context;
        if ((result = fg_next_in_sentence(&state, &sentence, text)) != FG_OK) break;
        begin_list();
        put_text(text);
        if (state.written != before.written) {
            fg_spell(&state, state.context.last, text);
            put_text(text);
            put_origin(&before, state.context.last);
        }
        end_list();
    }
    end_list();
    put_text(name_of(result));
    put_number(result == FG_CYCLE ? period(contexts) : 0);
    end_list();
}
