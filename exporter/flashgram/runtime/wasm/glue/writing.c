/* Lines that continue one prompt, from one stream of random numbers. */
#include "fg_writing.h"
#include "glue.h"

#define SEARCHES 8 /* where a board would say that no sentence fits, it is asked again up to so many times */
#define ENDING_DRAWS 1024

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

/* [the place of the ending's first word, and for each of the joint's endings [text, count]]. The count says how often
 * the kernel drew it in ENDING_DRAWS draws with the present settings. `room` is the width that the prompt leaves. */
static void put_joint(const fg_state *at_joint, int16_t room) {
    fg_state drawing = *at_joint; /* a copy, so that later lines get the same random numbers */
    fg_draft draft = {.state = &drawing, .room = room};
    fg_address drawn[ENDING_DRAWS];
    fg_open_phrases(&state, &draft.phrases);
    for (int i = 0; i < ENDING_DRAWS; i++) {
        draft.point = (uint16_t)(i * (65536 / ENDING_DRAWS));
        drawn[i] = fg_draw_phrase(&draft, sentence.endings);
    }
    begin_list();
    put_number(sentence.ending_at);
    begin_list();
    for (fg_address entry = sentence.endings;; entry = fg_next_entry(entry)) {
        char text[FG_PHRASE_TOKENS * FG_WORD_SIZE] = "", *end = text;
        fg_state line = *at_joint;
        uint8_t size = fg_read_phrase(&draft, entry);
        for (uint8_t i = 0; i < size; i++) {
            fg_write(&line, draft.phrase[i], end);
            while (*end) end++;
        }
        uint32_t count = 0;
        for (int i = 0; i < ENDING_DRAWS; i++) count += drawn[i] == entry;
        begin_list();
        put_text(text);
        put_number(count);
        end_list();
        if (fg_byte(entry) == UINT8_MAX) break;
    }
    end_list();
    end_list();
}

/* prompt, whether the joint is wanted -> [words, why it stops, period of the cycle or 0, is off topic, joint or null].
 * A word is [text, spelling, probability, level], or from a phrase [text, spelling]. A mark that closes a bracket or
 * quote of the prompt is [text]. */
REQUEST(line) {
    fg_context contexts[UINT8_MAX + 1];
    const char *prompt = take_text();
    fg_result result = start_sentence(prompt);
    int16_t room = sentence.width ? fg_room_after((int16_t)(sentence.width - sentence.open), prompt) : INT16_MAX;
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
        put_joint(&at_joint, room);
    } else {
        put_null();
    }
    end_list();
}
