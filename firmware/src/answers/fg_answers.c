/* Answer questions, draw cards and suggest topics. Mirrors flashgram/reference/answers.py.
 * flashgram/image/answers.py describes the records, and fg_check.c has checked them. */
#include "fg_answers.h"

#include "fg_internal.h"

#define MOST_WORDS 20  /* of a question; a longer one gets no answer */
#define STEM_LETTERS 3 /* two forms of a word share at least so many */

enum { CARDS_AT = 0, COMMON_COUNT_AT = 2, COMMON_WORDS_AT = 3 };
enum { ASKING_WORD_POINTS = 2, KEYWORD_POINTS = 16 };

typedef struct {
    const char *start, *end;
    uint8_t tag; /* a hash of its first letters, as in the record of a name */
    uint8_t letters; /* how many went into the hash */
    uint8_t roles;
    bool is_in_name;
} word;

typedef struct {
    word words[MOST_WORDS + 1], *end;
} question;

/* Goes through the words of a name. */
typedef struct {
    fg_passage passage;
    word word;
    char token[FG_WORD_SIZE];
} reader;

/* Records. */

FG_INLINE uint8_t tag_of(fg_address record) { return fg_byte(record + 1); }
FG_INLINE fg_address next_record(fg_address record) { return record + 2 + fg_byte(record); }

static fg_address first_record(const fg_state *state, fg_address *end) {
    fg_image section = fg_section(state, FG_ANSWERS);
    *end = section.start + section.size;
    return section.size ? section.start + COMMON_WORDS_AT + 2 * fg_byte(section.start + COMMON_COUNT_AT) : *end;
}

static fg_address first_sentence(fg_address record) {
    while (tag_of(record) != FG_FIRST_SENTENCE) record = next_record(record);
    return record;
}

/* The record 0 is an empty passage. The first word gets a capital, and no space. */
static FG_NOINLINE fg_passage passage_at(fg_address record) {
    return (fg_passage){record ? record + 2 : 0, record ? next_record(record) : 0, FG_STOP | FG_GLUE_RIGHT};
}

static bool choose(fg_answer *answer, fg_address name, fg_address sentence) {
    answer->topic = passage_at(name);
    answer->sentence = passage_at(answer->last_sentence = sentence);
    return sentence;
}

fg_result fg_next_in_passage(const fg_state *state, fg_passage *passage, char text[FG_WORD_SIZE]) {
    bool has_capital = passage->role & FG_STOP, flips_space = false;
    while (passage->at != passage->end) {
        uint8_t code = fg_byte(passage->at++), classes = fg_field(state, FG_AT_CLASSES);
        flips_space ^= code == FG_FLIP_SPACE;
        has_capital ^= code == FG_FLIP_CAPITAL;
        if (code < FG_FIRST_WORD_CLASS) continue;
        fg_address common_words = fg_section(state, FG_ANSWERS).start + COMMON_WORDS_AT;
        fg_word next = code < classes ? fg_word_at(code, fg_byte(passage->at++))
                                      : fg_number(common_words + 2 * (code - classes));
        uint8_t role = fg_role_of(state, fg_class_of(next));
        if (flips_space == (passage->role & FG_GLUE_RIGHT || role & FG_GLUE_LEFT)) *text++ = ' ';
        fg_spell(state, next, text);
        if (has_capital) fg_change_case(state, text, text, FG_TO_CAPITAL);
        passage->role = role;
        return FG_OK;
    }
    return FG_END;
}

fg_result fg_next_in_answer(const fg_state *state, fg_answer *answer, char text[FG_WORD_SIZE]) {
    if (!answer->topic.end) return fg_next_in_passage(state, &answer->sentence, text);
    if (fg_next_in_passage(state, &answer->topic, text) == FG_OK) return FG_OK;
    if (!(answer->topic.role & FG_STOP)) *text++ = ':'; /* a topic that is a question needs none */
    *text++ = ' ';
    *text = 0;
    answer->topic = passage_at(0);
    return FG_OK;
}

/* Cards. */

static uint16_t common_divisor(uint16_t a, uint16_t b) { return b ? common_divisor(b, a % b) : a; }

/* Steps of one size go through all cards, if that size shares no divisor with their number. */
bool fg_draw_card(fg_state *state, fg_answer *answer) {
    fg_address end, record = first_record(state, &end), name = 0;
    if (record == end) return choose(answer, 0, 0);
    uint16_t cards = fg_number(fg_section(state, FG_ANSWERS).start + CARDS_AT);
    if (!answer->stride) {
        answer->card = fg_random_wide(state) % cards;
        answer->stride = fg_random_wide(state) % cards;
        while (common_divisor(++answer->stride, cards) != 1) {}
    }
    answer->card = (uint16_t)(((uint32_t)answer->card + answer->stride) % cards);
    for (uint16_t left = answer->card; tag_of(record) != FG_FIRST_SENTENCE || left--; record = next_record(record)) {
        name = tag_of(record) < FG_FIRST_NAME_TAG ? 0 : name ? name : record;
    }
    return choose(answer, name, record);
}

/* Words and their forms. */

/* Letters and spaces are told without the image's table, which is slow. */
static uint8_t kind_at(const fg_state *state, const char *text) {
    return (uint8_t)*text <= ' ' ? FG_SPACE : (uint8_t)((*text | 32) - 'a') < 26 ? FG_LETTER : fg_kind_at(state, text);
}

/* Finds a text's first word. Hyphens part words here, and in a script without spaces each character is one. */
static bool find_word(const fg_state *state, const char *text, word *found) {
    uint8_t kind, hash = 0;
    for (; (kind = kind_at(state, text)) != FG_LETTER && kind != FG_DIGIT; text = fg_past_letter(text)) {
        if (!*text) return false;
        if (kind == FG_SOLO && *text & 0x80) break;
    }
    found->start = text;
    found->letters = 0;
    for (bool is_solo = kind == FG_SOLO; kind != FG_SPACE;) {
        if (found->letters < STEM_LETTERS) {
            hash = (uint8_t)(31 * hash + fg_plain_letter(state, text));
            found->letters++;
        }
        kind = kind_at(state, text = fg_past_letter(text));
        if (is_solo || (kind > FG_MARK && kind != FG_TRAILER)) break;
    }
    found->end = text;
    found->tag = hash < FG_FIRST_NAME_TAG ? FG_FIRST_NAME_TAG : hash;
    return true;
}

static bool is_ending(const fg_state *state, const char *text, const char *end) {
    return text == end || fg_asking_roles(state, text, end) & FG_ENDING;
}

/* Whether two words differ at most in case, accents and endings, or the typed one is unfinished and begins the other. */
static bool is_same_word(const fg_state *state, const word *typed, const word *stored, bool is_unfinished) {
    const char *a = typed->start, *b = stored->start;
    size_t shared = 0;
    for (; a < typed->end && b < stored->end; a = fg_past_letter(a), b = fg_past_letter(b), shared++) {
        uint8_t plain = fg_plain_letter(state, a);
        if (plain != fg_plain_letter(state, b)) break;
        if (fg_is_continuation((char)plain) && (a[0] != b[0] || a[1] != b[1])) break; /* it was only a last byte */
    }
    if (a == typed->end && (is_unfinished || b == stored->end)) return true;
    return shared >= STEM_LETTERS && is_ending(state, a, typed->end) && is_ending(state, b, stored->end);
}

static void open_name(reader *name, fg_address record) {
    name->passage = passage_at(record);
    name->word.end = "";
}

static bool next_in_name(const fg_state *state, reader *name) {
    for (const char *text = name->word.end; !find_word(state, text, &name->word); text = name->token) {
        if (fg_next_in_passage(state, &name->passage, name->token) != FG_OK) return false;
    }
    return true;
}

static bool is_optional(const fg_state *state, const word *in_name) {
    return fg_asking_roles(state, in_name->start, in_name->end) & FG_OPTIONAL;
}

/* Questions. */

static bool read_question(const fg_state *state, const char *text, question *asked) {
    for (word *next = asked->words; next <= asked->words + MOST_WORDS; text = next++->end) {
        if (!find_word(state, text, asked->end = next)) return true;
        next->roles = fg_asking_roles(state, next->start, next->end);
    }
    return false;
}

/* How well a name fits. The question must hold all its words, or at least a keyword and all but the optional ones.
 * "What is string theory?" holds "Theory" by chance, so only a proper or a long name may leave keywords over. None
 * may stand right before it: a "smart pointer" is not just a pointer. */
static uint16_t score(const fg_state *state, question *asked, fg_address record, bool *asks_for_more) {
    bool has_keyword = false, is_special = false, lacks_some = false;
    uint16_t points = 0;
    reader name;
    for (word *typed = asked->words; typed < asked->end; typed++) typed->is_in_name = false;
    for (open_name(&name, record); next_in_name(state, &name);) {
        uint8_t best = 0;
        for (word *typed = asked->words; typed < asked->end; typed++) {
            if (typed->tag != name.word.tag || !is_same_word(state, typed, &name.word, false)) continue;
            uint8_t own = typed->roles & FG_NO_KEYWORD ? ASKING_WORD_POINTS : KEYWORD_POINTS;
            if (typed->end - typed->start == name.word.end - name.word.start) own++; /* so "news" prefers "News" to "New" */
            if (own > best) best = own;
            typed->is_in_name = true;
        }
        if (!best && !is_optional(state, &name.word)) return 0;
        if (best >= KEYWORD_POINTS) is_special |= has_keyword || name.passage.role & FG_CAPITALS;
        has_keyword |= best >= KEYWORD_POINTS;
        lacks_some |= !best;
        points = (uint16_t)(points + best);
    }
    *asks_for_more = false;
    for (word *typed = asked->words; typed < asked->end; typed++) {
        if (typed->is_in_name || typed->roles & FG_NO_KEYWORD) continue;
        if (typed + 1 < asked->end && typed[1].is_in_name && !(typed[1].roles & FG_OPTIONAL)) return 0;
        *asks_for_more = true;
    }
    return (has_keyword || !lacks_some) && (is_special || !*asks_for_more) ? (uint16_t)(2 * points - lacks_some) : 0;
}

bool fg_ask(const fg_state *state, fg_answer *answer, const char *text) {
    fg_address end, record = first_record(state, &end), topic = 0, best = 0, shown = 0;
    uint16_t best_points = 0;
    uint8_t tags[32] = {0}; /* a bit for each; only the names with these tags are spelled */
    question asked;
    if (!read_question(state, text, &asked)) return choose(answer, 0, 0);
    for (word *typed = asked.words; typed < asked.end; typed++) tags[typed->tag / 8] |= (uint8_t)(1 << typed->tag % 8);
    for (; record != end; record = next_record(record)) {
        uint8_t tag = tag_of(record);
        bool asks_for_more;
        topic = tag < FG_FIRST_NAME_TAG ? 0 : topic ? topic : record;
        uint16_t points = tags[tag / 8] && tags[tag / 8] >> tag % 8 & 1 ? score(state, &asked, record, &asks_for_more) : 0;
        if (points <= best_points) continue;
        best_points = points;
        best = first_sentence(record);
        shown = asks_for_more ? topic : 0;
    }
    for (record = best; record && next_record(record) != end && tag_of(next_record(record)) == FG_FURTHER_SENTENCE;) {
        if (record == answer->last_sentence) return choose(answer, shown, next_record(record));
        record = next_record(record);
    }
    return choose(answer, shown, best);
}

/* Suggestions. */

/* Whether a name begins with the typed words, if its optional words are passed over. */
static bool begins_with(const fg_state *state, fg_address record, const word *typed, const word *end) {
    reader name;
    for (open_name(&name, record); typed < end && next_in_name(state, &name);) {
        if (is_same_word(state, typed, &name.word, !*typed->end)) {
            typed++;
        } else if (!is_optional(state, &name.word)) {
            break;
        }
    }
    return typed == end;
}

uint8_t fg_suggest_topics(const fg_state *state, const char *text, fg_passage *names, uint8_t count) {
    fg_address end, record = first_record(state, &end);
    uint8_t found = 0;
    question asked;
    if (!read_question(state, text, &asked)) return 0;
    word *first = asked.words;
    while (first < asked.end && *first->end && first->roles & FG_OPTIONAL) first++; /* "what is a" */
    bool knows_tag = first < asked.end && first->letters >= STEM_LETTERS;
    for (; record != end && found < count; record = next_record(record)) {
        if (knows_tag ? tag_of(record) != first->tag : tag_of(record) < FG_FIRST_NAME_TAG) continue;
        if (!begins_with(state, record, first, asked.end)) continue;
        names[found++] = passage_at(record);
        record = first_sentence(record); /* one name of a topic is enough */
    }
    return found;
}

void fg_choose_topic(fg_answer *answer, const fg_passage *name) {
    choose(answer, name->at - 2, first_sentence(name->end));
}
