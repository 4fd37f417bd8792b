/* Spell stored sentences, and draw them as cards. Mirrors flashgram/runtime/reference/answers/answering.py. */
#include "fg_records.h"

enum { CARDS_AT = 0, COMMON_COUNT_AT = 2, COMMON_WORDS_AT = 3 };

FG_NOINLINE fg_address fg_open_records(const fg_state *state, fg_address *end) {
    fg_image section = fg_section(state, FG_ANSWERS);
    *end = section.start + section.size;
    return section.size ? section.start + COMMON_WORDS_AT + 2 * fg_byte(section.start + COMMON_COUNT_AT) : *end;
}

FG_NOINLINE void fg_open_passage(fg_passage *passage, fg_address record) {
    passage->at = record + 2;
    passage->end = fg_next_record(record);
    passage->role = FG_STOP | FG_GLUE_RIGHT; /* so the first word gets a capital, and no space */
}

fg_result fg_next_in_passage(const fg_state *state, fg_passage *passage, char text[FG_WORD_SIZE]) {
    bool has_capital = passage->role & FG_STOP, flips_space = false;
    while (passage->at != passage->end) {
        uint8_t code = fg_byte(passage->at++), classes = fg_field(state, FG_AT_CLASSES);
        if (code == FG_FLIP_SPACE) {
            flips_space = !flips_space;
        } else if (code == FG_FLIP_CAPITAL) {
            has_capital = !has_capital;
        } else {
            fg_word word = code < classes
                               ? fg_word_at(code, fg_byte(passage->at++))
                               : fg_number(fg_section(state, FG_ANSWERS).start + COMMON_WORDS_AT + 2 * (code - classes));
            uint8_t role = fg_role_of(state, fg_class_of(word));
            if (flips_space == (passage->role & FG_GLUE_RIGHT || role & FG_GLUE_LEFT)) *text++ = ' ';
            fg_spell(state, word, text);
            if (has_capital) fg_change_case(state, text, text, FG_TO_CAPITAL);
            passage->role = role;
            return FG_OK;
        }
    }
    return FG_END;
}

fg_result fg_next_in_answer(const fg_state *state, fg_answer *answer, char text[FG_WORD_SIZE]) {
    if (!answer->topic.end) return fg_next_in_passage(state, &answer->sentence, text);
    if (fg_next_in_passage(state, &answer->topic, text) == FG_OK) return FG_OK;
    if (!(answer->topic.role & FG_STOP)) *text++ = ':'; /* a topic that is a question needs none */
    *text++ = ' ';
    *text = 0;
    answer->topic.at = answer->topic.end = 0;
    return FG_OK;
}

static uint16_t greatest_common_divisor(uint16_t a, uint16_t b) { return b ? greatest_common_divisor(b, a % b) : a; }

/* Steps of one size go through all cards, if that size shares no divisor with their number. */
bool fg_draw_card(fg_state *state, fg_answer *answer) {
    fg_address end, record = fg_open_records(state, &end), name = 0;
    answer->topic.at = answer->topic.end = answer->sentence.at = answer->sentence.end = 0;
    if (record == end) return false;
    uint16_t cards = fg_number(fg_section(state, FG_ANSWERS).start + CARDS_AT);
    if (!answer->stride) {
        answer->card = fg_random_wide(state) % cards;
        answer->stride = fg_random_wide(state) % cards;
        while (greatest_common_divisor(++answer->stride, cards) != 1) {}
    }
    answer->card = (uint16_t)(((uint32_t)answer->card + answer->stride) % cards);
    for (uint16_t before = answer->card; fg_tag_of(record) != FG_FIRST_SENTENCE || before--; record = fg_next_record(record)) {
        name = fg_tag_of(record) < FG_FIRST_NAME_TAG ? 0 : name ? name : record;
    }
    if (name) fg_open_passage(&answer->topic, name);
    fg_open_passage(&answer->sentence, answer->last_sentence = record);
    return true;
}

void fg_choose_topic(fg_answer *answer, const fg_passage *name) {
    answer->topic = *name;
    fg_open_passage(&answer->sentence, answer->last_sentence = fg_first_sentence(name->end));
}
