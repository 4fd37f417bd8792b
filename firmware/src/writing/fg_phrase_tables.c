/* Read the section of phrases. flashgram/image/phrases.py writes it, and fg_check.c has checked it. */
#include "fg_writing.h"

enum { TOPICS_AT = 0, JOINTS_AT = 2, LIKELY_CLASSES = 4, COMMON_WORDS = LIKELY_CLASSES + FG_UNKNOWN_CONTEXTS };

void fg_open_phrases(const fg_state *state, fg_phrases *phrases) {
    fg_image section = fg_section(state, FG_PHRASES);
    phrases->topics = phrases->joints = phrases->end = section.start + section.size;
    if (!section.size) return;
    phrases->common_words = section.start + COMMON_WORDS;
    phrases->topics = section.start + fg_number(section.start + TOPICS_AT);
    phrases->joints = section.start + fg_number(section.start + JOINTS_AT);
    phrases->classes = fg_field(state, FG_AT_CLASSES);
}

FG_NOINLINE fg_address fg_endings_of(fg_address joint) {
    fg_address entry = joint + FG_JOINT_HEADER;
    for (bool is_last = false; !is_last; entry = fg_next_entry(entry)) is_last = fg_byte(entry) == 255;
    return entry;
}

/* A word is its class and its rank, or one byte above the classes that names a common word. */
uint8_t fg_read_phrase(const fg_phrases *phrases, fg_address entry, fg_word words[FG_PHRASE_TOKENS]) {
    uint8_t count = 0;
    for (fg_address at = entry + 2, end = fg_next_entry(entry); at != end; count++) {
        uint8_t code = fg_byte(at++);
        *words++ = code < phrases->classes ? fg_word_at(code, fg_byte(at++))
                                           : fg_number(phrases->common_words + 2 * (code - phrases->classes));
    }
    return count;
}

fg_word fg_likely_word(const fg_phrases *phrases, fg_word word) {
    if (fg_class_of(word) != fg_class_of(FG_UNKNOWN_WORD)) return word;
    return fg_word_at(fg_byte(phrases->common_words - FG_UNKNOWN_CONTEXTS + fg_rank_of(word)), 255);
}
