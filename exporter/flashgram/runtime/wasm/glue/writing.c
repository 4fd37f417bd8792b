/* Lines that continue one prompt, from one stream of random numbers. */
#include "fg_writing.h"
#include "glue.h"

#define SEARCHES 8 /* where a board would say that no sentence fits, it is asked again up to so many times */
#define ENDING_DRAWS 1024

static const char *const stops[] = {
    [FG_END] = "end", [FG_LENGTH] = "length", [FG_CYCLE] = "cycle", [FG_NO_SENTENCE] = "no sentence"};

static fg_state state, at_joint;
static fg_sentence sentence;

/* about, seed, temperature in hundredths, top k, length, tries, width -> whether the model has the word `about`.
 * With 0 tries, the model writes as its console does. */
REQUEST(begin_lines) {
    const char *about = take_text();
    state = opened;
    sentence = (fg_sentence)FG_DEFAULT_SENTENCE;
    fg_seed(&state, take_number());
    state.temperature = take_number();
    state.top_k = take_number();
    state.length = take_number();
    uint8_t tries = take_number();
    if (tries) sentence.tries = tries;
    sentence.width = take_number();
    put("u", fg_write_about(&state, &sentence, about));
}

/* prompt -> [words, why it stops, whether it is off topic]. A word is [text, spelling, probability, level], or from a
 * phrase just [text, spelling]. A mark that closes a bracket or quote of the prompt has an empty spelling. */
REQUEST(line) {
    const char *prompt = take_text();
    fg_result result = FG_NO_SENTENCE;
    for (int search = 0; search < SEARCHES && result == FG_NO_SENTENCE; search++) {
        result = fg_start_sentence(&state, &sentence, prompt);
    }
    put("[[");
    while (true) {
        char text[FG_WORD_SIZE], spelling[FG_WORD_SIZE] = "";
        fg_state before = state;
        if (state.written == sentence.ending_at) at_joint = state;
        if ((result = fg_next_in_sentence(&state, &sentence, text)) != FG_OK) break;
        if (state.written != before.written) fg_spell(&state, state.context.last, spelling);
        put("[ss", text, spelling);
        if (*spelling && sentence.kind != FG_FROM_PHRASES) put_origin(&before, state.context.last);
        put("]");
    }
    put("]su]", stops[result], sentence.is_off_topic);
}

/* The characters that the prompt leaves -> null, unless the last line joined two phrases. Then it is [the place of the
 * ending's first word, and for each ending that could stand there [text, how often it comes in ENDING_DRAWS draws]]. */
REQUEST(joint) {
    fg_state drawing = at_joint; /* a copy, so that later lines get the same random numbers */
    fg_draft draft = {.state = &drawing, .room = take_number()};
    fg_address drawn[ENDING_DRAWS];
    if (sentence.kind != FG_FROM_PHRASES || !sentence.endings) return;
    fg_open_phrases(&draft);
    for (int i = 0; i < ENDING_DRAWS; i++) {
        draft.point = i * (65536 / ENDING_DRAWS);
        drawn[i] = fg_draw_phrase(&draft, sentence.endings);
    }
    put("[u[", sentence.ending_at);
    for (fg_address entry = sentence.endings;; entry = fg_next_entry(entry)) {
        char text[FG_PHRASE_TOKENS * FG_WORD_SIZE] = "", *end = text;
        fg_state line = at_joint;
        uint8_t size = fg_read_phrase(&draft, entry);
        for (uint8_t i = 0; i < size; i++) {
            fg_write(&line, draft.phrase[i], end);
            while (*end) end++;
        }
        uint32_t count = 0;
        for (int i = 0; i < ENDING_DRAWS; i++) count += drawn[i] == entry;
        put("[su]", text, count);
        if (fg_byte(entry) == UINT8_MAX) break;
    }
    put("]]");
}
