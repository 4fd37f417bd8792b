/* Find the topic that a question names. Mirrors flashgram/runtime/reference/answers/matching.py and answering.py. */
#include "fg_records.h"

#define MOST_WORDS 20    /* of a question; a longer one gets no answer */
#define STEM_LETTERS 3   /* two forms of a word share at least so many */
#define WORDS_TO_READ 160 /* of sentences, for one question; this bounds the time */

/* Where a word of the question was found. A higher score is a better answer. */
enum { NOWHERE = 0, ASKING_WORD_IN_NAME = 2, IN_SENTENCE = 8, IN_NAME = 16 };

typedef struct {
    const char *start, *end;
    uint8_t tag; /* a hash of its first letters, as in the record of a name */
    uint8_t letters;
    bool is_keyword;
    uint8_t in_name, found; /* the score for it by the name, and by name and sentence together */
} word;

typedef struct {
    const fg_state *state;
    uint8_t size, keywords;
    uint16_t words_to_read;
    bool names_it_surely; /* the name has several keywords, or is a proper name */
    word words[MOST_WORDS + 1];
} question;

/* Goes through the words of a record. */
typedef struct {
    fg_passage passage;
    word word;
    char token[FG_WORD_SIZE];
} reader;

/* Words and their forms. */

/* Letters and spaces are told without the image's table, which is slow. */
static uint8_t kind_at(const fg_state *state, const char *text) {
    return (uint8_t)*text <= ' ' ? FG_SPACE : (uint8_t)((*text | 32) - 'a') < 26 ? FG_LETTER : fg_kind_at(state, text);
}

/* Moves on to the next word. Hyphens part words here, and in a script without spaces each character is one. */
static bool next_word(const fg_state *state, word *next) {
    const char *text = next->end;
    uint8_t kind, hash = 0;
    for (; (kind = kind_at(state, text)) != FG_LETTER && kind != FG_DIGIT; text = fg_past_letter(text)) {
        if (!*text) return false;
        if (kind == FG_SOLO && *text & 0x80) break;
    }
    next->start = text;
    next->letters = 0;
    for (bool is_solo = kind == FG_SOLO; kind != FG_SPACE;) {
        if (next->letters < STEM_LETTERS) hash = (uint8_t)(31 * hash + fg_plain_letter(state, text));
        if (next->letters < UINT8_MAX) next->letters++;
        kind = kind_at(state, text = fg_past_letter(text));
        if (is_solo || (kind > FG_MARK && kind != FG_TRAILER)) break;
    }
    next->end = text;
    next->tag = hash < FG_FIRST_NAME_TAG ? FG_FIRST_NAME_TAG : hash;
    return true;
}

/* Case and accents do not matter. Outside the alphabets with plain letters, a character is known by all its bytes. */
static bool is_same_letter(const fg_state *state, const char *a, const char *b) {
    uint8_t plain = fg_plain_letter(state, a);
    return plain == fg_plain_letter(state, b) && (!fg_is_continuation((char)plain) || (a[0] == b[0] && a[1] == b[1]));
}

static bool is_ending(const fg_state *state, const char *text, const char *end) {
    return text == end || fg_asking_roles(state, text, end) & FG_ENDING;
}

/* Whether two words differ in their endings at most, or the typed one is unfinished and begins the other. */
static bool is_same_word(const fg_state *state, const word *typed, const word *stored, bool is_unfinished) {
    const char *a = typed->start, *b = stored->start;
    size_t shared = 0;
    for (; a < typed->end && b < stored->end && is_same_letter(state, a, b); shared++) {
        a = fg_past_letter(a);
        b = fg_past_letter(b);
    }
    if (a == typed->end && (is_unfinished || b == stored->end)) return true;
    return shared >= STEM_LETTERS && is_ending(state, a, typed->end) && is_ending(state, b, stored->end);
}

static bool is_optional(const fg_state *state, const word *any) {
    return fg_asking_roles(state, any->start, any->end) & (FG_OPENER | FG_GRAMMAR);
}

static void open_reader(reader *stored, fg_address record) {
    fg_open_passage(&stored->passage, record);
    stored->word.end = stored->token;
    *stored->token = 0;
}

static bool next_stored_word(const fg_state *state, reader *stored) {
    while (!next_word(state, &stored->word)) {
        if (fg_next_in_passage(state, &stored->passage, stored->token) != FG_OK) return false;
        stored->word.end = stored->token;
    }
    return true;
}

/* Questions. */

static bool read_question(const fg_state *state, question *asked, const char *text) {
    asked->state = state;
    asked->keywords = 0;
    asked->words_to_read = WORDS_TO_READ;
    for (asked->size = 0; asked->size <= MOST_WORDS; asked->size++) {
        word *next = asked->words + asked->size;
        next->end = text;
        if (!next_word(state, next)) return true;
        next->is_keyword = !(fg_asking_roles(state, next->start, text = next->end) & FG_NO_KEYWORD);
        if (next->is_keyword) asked->keywords++;
    }
    return false;
}

/* Notes the tags of the names that are worth spelling. A name's tag is of its first word that is not optional. */
static void find_tags(const question *asked, uint8_t tags[32]) {
    for (const word *typed = asked->words, *end = typed + asked->size; typed < end; typed++) {
        if (!asked->keywords || !is_optional(asked->state, typed)) tags[typed->tag / 8] |= (uint8_t)(1 << typed->tag % 8);
    }
}

/* Whether the question holds all words of a name. It may lack the optional ones, if it has a keyword of the name. */
static bool holds_name(question *asked, fg_address name) {
    word *end = asked->words + asked->size;
    bool has_keyword = false, lacks_some = false;
    reader stored;
    asked->names_it_surely = false;
    for (word *typed = asked->words; typed < end; typed++) typed->in_name = NOWHERE;
    for (open_reader(&stored, name); next_stored_word(asked->state, &stored);) {
        bool is_held = false, is_keyword = false;
        for (word *typed = asked->words; typed < end; typed++) {
            if (typed->tag != stored.word.tag || !is_same_word(asked->state, typed, &stored.word, false)) continue;
            typed->in_name = typed->is_keyword ? IN_NAME : ASKING_WORD_IN_NAME;
            if (typed->letters == stored.word.letters) typed->in_name++; /* "news" before "new" */
            is_keyword |= typed->is_keyword;
            is_held = true;
        }
        if (!is_held && !is_optional(asked->state, &stored.word)) return false;
        if (is_keyword && (has_keyword || stored.passage.role & FG_CAPITALS)) asked->names_it_surely = true;
        has_keyword |= is_keyword;
        lacks_some |= !is_held;
    }
    return has_keyword || !(lacks_some || asked->keywords);
}

/* How well a sentence of that name answers. "What is string theory?" holds the name "Theory" by chance. So for such an
 * everyday word the score is 0, unless most of the keywords are in the name or the sentence. */
static uint16_t score(question *asked, fg_address sentence, bool *asks_for_more) {
    word *end = asked->words + asked->size;
    uint8_t lacking = 0;
    reader stored;
    for (word *typed = asked->words; typed < end; typed++) {
        typed->found = typed->in_name;
        if (typed->is_keyword && !typed->found) lacking++;
    }
    *asks_for_more = lacking;
    open_reader(&stored, sentence);
    for (; lacking && asked->words_to_read && next_stored_word(asked->state, &stored); asked->words_to_read--) {
        for (word *typed = asked->words; typed < end; typed++) {
            if (typed->tag != stored.word.tag || typed->found || !typed->is_keyword) continue;
            if (!is_same_word(asked->state, typed, &stored.word, false)) continue;
            typed->found = IN_SENTENCE;
            lacking--;
        }
    }
    uint16_t sum = 0;
    for (word *typed = asked->words; typed < end; typed++) sum = (uint16_t)(sum + typed->found);
    return asked->names_it_surely || !lacking || 2 * lacking < asked->keywords ? sum : 0;
}

bool fg_ask(const fg_state *state, fg_answer *answer, const char *text) {
    fg_address end, record = fg_open_records(state, &end), topic = 0, best = 0;
    uint16_t best_score = 0;
    question asked;
    answer->topic.at = answer->topic.end = answer->sentence.at = answer->sentence.end = 0;
    if (!read_question(state, &asked, text)) return false;
    uint8_t tags[32] = {0};
    find_tags(&asked, tags);
    for (; record != end; record = fg_next_record(record)) {
        uint8_t tag = fg_tag_of(record);
        topic = tag < FG_FIRST_NAME_TAG ? 0 : topic ? topic : record;
        if (!topic || !(tags[tag / 8] && tags[tag / 8] >> tag % 8 & 1) || !holds_name(&asked, record)) continue;
        fg_address sentence = fg_first_sentence(record);
        bool asks_for_more, follows_last = false;
        do { /* of sentences that answer equally well, the one after the last answer is taken, or else the first */
            uint16_t own = score(&asked, sentence, &asks_for_more);
            if (own > best_score || (own && own == best_score && follows_last)) {
                best_score = own;
                best = sentence;
                answer->topic.at = answer->topic.end = 0;
                if (asks_for_more) fg_open_passage(&answer->topic, topic);
            }
            follows_last = sentence == answer->last_sentence;
            sentence = fg_next_record(sentence);
        } while (sentence != end && fg_tag_of(sentence) == FG_FURTHER_SENTENCE);
    }
    if (best) fg_open_passage(&answer->sentence, answer->last_sentence = best);
    return best;
}

/* Suggestions. */

/* Whether a name begins with the typed words, if its optional words are passed over. */
static bool begins_with(const fg_state *state, fg_address name, const word *typed, const word *end) {
    reader stored;
    for (open_reader(&stored, name); typed < end;) {
        if (!next_stored_word(state, &stored)) return false;
        if (is_same_word(state, typed, &stored.word, !*typed->end)) {
            typed++;
        } else if (!is_optional(state, &stored.word)) {
            return false;
        }
    }
    return true;
}

uint8_t fg_suggest_topics(const fg_state *state, const char *text, fg_passage *names, uint8_t count) {
    fg_address end, record = fg_open_records(state, &end);
    question asked;
    if (!read_question(state, &asked, text)) return 0;
    word *first = asked.words, *last = first + asked.size;
    while (first < last && *first->end && is_optional(state, first)) first++; /* "what is a" */
    bool knows_tag = first < last && first->letters >= STEM_LETTERS, has_suggested = false;
    uint8_t found = 0;
    for (; record != end && found < count; record = fg_next_record(record)) {
        uint8_t tag = fg_tag_of(record);
        if (tag < FG_FIRST_NAME_TAG) {
            has_suggested = false; /* one name of a topic is enough */
        } else if (!has_suggested && (!knows_tag || tag == first->tag) && begins_with(state, record, first, last)) {
            fg_open_passage(names + found++, record);
            has_suggested = true;
        }
    }
    return found;
}
