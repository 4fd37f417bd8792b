/* Lines that continue one prompt, from one stream of random numbers. */
#include "fg_writing.h"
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

static fg_result start_sentence(const char *prompt) {
    fg_result result = FG_NO_SENTENCE;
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

static const char *name_of(fg_result stop) {
    switch (stop) {
    case FG_LENGTH: return "length";
    case FG_CYCLE: return "cycle";
    case FG_NO_SENTENCE: return "no sentence";
    default: return "end";
    }
}

/* [the place of the ending's first word, and for each ending that could have stood there [text, weight in 256ths]] */
static void put_joint(const fg_state *at_joint) {
    fg_phrases phrases;
    fg_open_phrases(&state, &phrases);
    begin_list();
    put_number(sentence.ending_at);
    begin_list();
    uint32_t weight_before = 0;
    for (fg_address entry = sentence.endings; weight_before < 256; entry = fg_next_entry(entry)) {
        fg_word words[FG_PHRASE_TOKENS];
        char text[FG_PHRASE_TOKENS * FG_WORD_SIZE] = "", *end = text;
        fg_state line = *at_joint;
        uint8_t size = fg_read_phrase(&phrases, entry, words);
        for (uint8_t i = 0; i < size; i++) {
            fg_write(&line, words[i], end);
            while (*end) end++;
        }
        begin_list();
        put_text(text);
        put_number(fg_byte(entry) + 1 - weight_before);
        end_list();
        weight_before = fg_byte(entry) + 1;
    }
    end_list();
    end_list();
}

/* prompt, whether the joint is wanted -> [words, why it stops, period of the cycle or 0, is off topic, joint or null].
 * A word is [text, spelling, probability, level], or from a phrase [text, spelling]. A mark that closes a bracket or
 * quote of the prompt is [text]. */
REQUEST(line) {
    fg_context contexts[UINT8_MAX + 1];
    fg_result result = start_sentence(take_text());
    bool wants_joint = take_number();
    fg_state at_joint = state;
    begin_list();
    begin_list();
    while (result == FG_OK) {
        char text[FG_WORD_SIZE];
        fg_state before = state;
        contexts[state.written] = state.context;
        if (state.written == sentence.ending_at) at_joint = state;
        if ((result = fg_next_in_sentence(&state, &sentence, text)) != FG_OK) break;
        begin_list();
        put_text(text);
        if (state.written != before.written) {
            fg_spell(&state, state.context.last, text);
            put_text(text);
            if (sentence.kind != FG_FROM_PHRASES) put_origin(&before, state.context.last);
        }
        end_list();
    }
    end_list();
    put_text(name_of(result));
    put_number(result == FG_CYCLE ? period(contexts) : 0);
    put_number(sentence.is_off_topic);
    if (wants_joint && sentence.kind == FG_FROM_PHRASES && sentence.endings && result == FG_END) {
        put_joint(&at_joint);
    } else {
        put_null();
    }
    end_list();
}
