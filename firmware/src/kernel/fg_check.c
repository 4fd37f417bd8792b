/* Check every part of an image, from its first byte to its last, as flashgram/image/reader.py does.
 * The keypad, the other sections and the letter tables are checked where they are used. */
#include "fg_internal.h"

#if !defined(__AVR__)

typedef struct {
    fg_address image;
    uint32_t at, end; /* no byte is read from `end` on */
    bool sound;
    uint8_t classes, class_sizes[256]; /* 0 for a class that is not there */
} checker;

static bool require(checker *check, bool condition) { return check->sound = check->sound && condition; }

static uint32_t number_at(checker *check, uint32_t at, uint8_t width) {
    uint32_t number = 0;
    if (require(check, at <= check->end && width <= check->end - at)) {
        while (width--) number = number << 8 | fg_byte(check->image + at + width);
    }
    return number;
}

static uint8_t byte_at(checker *check, uint32_t at) {
    return require(check, at < check->end) ? fg_byte(check->image + at) : 0;
}

static uint8_t take(checker *check) { return byte_at(check, check->at++); }

static uint32_t directory_entry(checker *check, uint32_t index) {
    uint8_t width = byte_at(check, FG_AT_POINTER_BYTES);
    return number_at(check, number_at(check, FG_AT_DIRECTORY, 2) + index * width, width);
}

static void check_table(checker *check, int size, int entry_bytes) {
    require(check, size >= 0 && size % entry_bytes == 0);
    for (uint8_t before = 0; size > 0 && check->sound; size -= entry_bytes) {
        uint8_t word_class = take(check), rank = entry_bytes == FG_WORD_ENTRY ? take(check) : 0;
        uint8_t cumulative = take(check);
        require(check, rank < check->class_sizes[word_class] && cumulative > before);
        before = cumulative;
    }
}

/* A list of records, whose contents belong to a level. */
static void check_list(checker *check, int level) {
    while (take(check) != FG_STOP_KEY && check->sound) {
        int size = take(check);
        if (level == FG_WORDS_AFTER_TWO_WORDS) {
            take(check);
            check_table(check, size - 1, FG_WORD_ENTRY);
            continue;
        }
        if (level == FG_WORDS_AFTER_WORD) {
            int words = take(check);
            check_table(check, words, FG_WORD_ENTRY);
            size -= words + 1;
        }
        check_table(check, size, FG_CLASS_ENTRY);
    }
}

/* The bytes of a stored letter, which must be one whole character; 0 if it is not. */
static int letter_size(checker *check, uint32_t at) {
    uint8_t first = byte_at(check, at);
    int size = first < ' ' ? 0 : first < 0x80 ? 1 : first < 0xC0 ? 0 : first < 0xE0 ? 2 : 3;
    for (int i = 1; i < FG_LETTER_BYTES; i++) {
        uint8_t byte = byte_at(check, at + (uint32_t)i);
        if (i < size ? (byte & 0xC0) != 0x80 : byte != 0) return 0;
    }
    return size;
}

static void check_letters(checker *check) {
    uint32_t kinds = number_at(check, FG_AT_KINDS, 2), cases = number_at(check, FG_AT_CASES, 2);
    require(check, kinds >= FG_AT_PIECES && cases > kinds && (cases - kinds) % (FG_LETTER_BYTES + 1) == 0);
    require(check, number_at(check, cases - FG_LETTER_BYTES - 1, FG_LETTER_BYTES + 1) == 0);
    for (uint32_t range = kinds; range + FG_LETTER_BYTES + 1 < cases && check->sound; range += FG_LETTER_BYTES + 1) {
        require(check, byte_at(check, range) != 0); /* so that the end of a text is a space */
    }
    for (check->at = cases; byte_at(check, check->at); check->at += 2 * FG_LETTER_BYTES) {
        int capital = letter_size(check, check->at), lower = letter_size(check, check->at + FG_LETTER_BYTES);
        require(check, capital > 1 && (lower == 1 || lower == capital));
    }
    require(check, check->at + 1 == number_at(check, FG_AT_KEYPAD, 2));
}

/* Follows a head's links, and with `tails` the word's further codes too. */
static void check_spelling(checker *check, uint8_t head, bool tails) {
    uint32_t piece = FG_AT_PIECES + 2 + 4u * head, letters = 0, capital_at = 0;
    bool is_final = false;
    for (uint32_t size = 0; require(check, size <= FG_MAX_WORD_BYTES); size++) {
        uint8_t byte = byte_at(check, piece), code = byte_at(check, piece + 1);
        if (!byte) break;
        if (byte > FG_SKIP_MARK) {
            require(check, letters++ == size);
        } else {
            capital_at += byte - 1u - (byte == FG_SKIP_MARK);
        }
        if (code == FG_NO_PIECE) {
            if (!tails) return;
            require(check, !is_final);
            code = take(check);
            is_final = code >= byte_at(check, FG_AT_FIRST_FINAL_CODE);
        }
        piece = FG_AT_PIECES + 4u * code;
    }
    require(check, is_final && capital_at < letters);
}

/* Returns the number of words. */
static uint8_t check_bands(checker *check) {
    int size = take(check), end = 0, cumulative = -1;
    for (; size > 0; size -= 2) {
        int next_end = take(check), next_cumulative = take(check);
        require(check, next_end > end && next_cumulative > cumulative);
        end = next_end;
        cumulative = next_cumulative;
    }
    require(check, size == 0 && cumulative == 255);
    return (uint8_t)end;
}

static void check_block(checker *check, uint8_t word_class) {
    uint32_t start = check->at;
    check->at += FG_IN_BANDS;
    uint8_t words = check_bands(check);
    if (word_class >= FG_FIRST_WORD_CLASS) {
        uint32_t heads = check->at, run_end = check->at += words;
        for (uint32_t rank = 0; rank < words; rank++) {
            if (rank % FG_SPELLING_RUN == 0) {
                require(check, check->at == run_end);
                run_end += 1u + take(check);
            }
            check_spelling(check, byte_at(check, heads + rank), true);
        }
    }
    require(check, check->at == start + number_at(check, start + FG_IN_ROW, 2));
    check_table(check, take(check), FG_CLASS_ENTRY);
    check_list(check, FG_CLASSES_AFTER_TWO_CLASSES);
    require(check, check->at == start + number_at(check, start + FG_IN_WORD_CONTEXTS, 2));
    check_list(check, FG_WORDS_AFTER_WORD);
}

static void check_word(checker *check, fg_word word) {
    uint8_t word_class = fg_class_of(word);
    require(check, word_class >= FG_FIRST_WORD_CLASS && fg_rank_of(word) < check->class_sizes[word_class]);
}

/* Words of two bytes each, up to `end`. */
static void check_words(checker *check, uint32_t end) {
    for (; check->at < end && check->sound; check->at += 2) check_word(check, (fg_word)number_at(check, check->at, 2));
    require(check, check->at == end);
}

/* Words up to `end`, each as its class and rank or as the one byte of a common word. Returns how many there are.
 * Bytes below `least` are no words. */
static int check_codes(checker *check, uint32_t end, uint32_t common_words, uint8_t least) {
    int words = 0;
    while (check->at < end && check->sound) {
        uint8_t code = take(check);
        if (code < least) continue;
        if (code < check->classes) check_word(check, fg_word_at(code, take(check)));
        require(check, code < check->classes + common_words);
        words++;
    }
    require(check, check->at == end && words);
    return words;
}

/* Two offsets, the likely classes, two lists of words, and the joints; see flashgram/image/phrases.py. */
static void check_phrases(checker *check, uint32_t start, uint32_t end) {
    uint32_t common = start + 4 + FG_UNKNOWN_CONTEXTS, topics = start + number_at(check, start, 2);
    check->at = common;
    check_words(check, topics);
    check_words(check, start + number_at(check, start + 2, 2));
    while (check->at < end && check->sound) {
        uint32_t next = check->at + 4 + number_at(check, check->at + 2, 2);
        check->at += 4;
        for (int table = 0; table < 2; table++) {
            for (int before = -1, cumulative; before < 255 && check->sound; before = cumulative) {
                cumulative = take(check);
                uint8_t size = take(check);
                int tokens = check_codes(check, check->at + size, (topics - common) / 2, 0);
                require(check, cumulative > before && tokens <= FG_PHRASE_TOKENS);
            }
        }
        require(check, check->at == next);
    }
    require(check, check->at == end);
}

/* The count of cards, the common words, and the records; see flashgram/image/answers.py. */
static void check_answers(checker *check, uint32_t end) {
    uint32_t cards = number_at(check, check->at, 2), common_words = byte_at(check, check->at + 2);
    uint8_t tag = FG_FIRST_NAME_TAG;
    check->at += 3;
    check_words(check, check->at + 2 * common_words);
    while (check->at < end && check->sound) {
        uint8_t size = take(check), before = tag;
        tag = take(check);
        require(check, tag != FG_FURTHER_SENTENCE || before < FG_FIRST_NAME_TAG);
        cards -= tag == FG_FIRST_SENTENCE;
        check_codes(check, check->at + size, common_words, FG_FIRST_WORD_CLASS);
    }
    require(check, check->at == end && tag < FG_FIRST_NAME_TAG && !cards);
}

bool fg_is_sound(fg_image image) {
    checker whole = {.image = image.start, .end = image.size - FG_CHECKSUM_BYTES, .sound = true}, *check = &whole;
    uint32_t classes = check->classes = byte_at(check, FG_AT_CLASSES);
    uint32_t buckets = byte_at(check, FG_AT_BUCKET_MASK) + 1u, outcomes = 0;
    uint8_t pointer_bytes = byte_at(check, FG_AT_POINTER_BYTES);
    if (!require(check, classes > FG_FIRST_WORD_CLASS && (pointer_bytes == 2 || pointer_bytes == 3))) return false;
    require(check, number_at(check, FG_AT_UNIFORM, 4) == FG_CERTAIN / classes);

    for (uint32_t word_class = 0; word_class < classes; word_class++) {
        check->at = directory_entry(check, word_class) + FG_IN_BANDS;
        outcomes += check->class_sizes[word_class] = check_bands(check);
    }
    require(check, check->class_sizes[0] == 1 && check->class_sizes[1] == 1);
    require(check, outcomes == number_at(check, FG_AT_WORDS, 2) + 2);

    for (uint8_t head = 0; head < byte_at(check, FG_AT_HEADS); head++) check_spelling(check, head, false);
    check_letters(check);
    check->at = number_at(check, FG_AT_ROOT, 2);
    require(check, check->at >= number_at(check, FG_AT_KEYPAD, 2));
    check_table(check, take(check), FG_CLASS_ENTRY);
    uint32_t sections = fg_section_count(byte_at(check, FG_AT_VERSION)), section_edges = sections ? sections + 1 : 0;
    check->at += (classes + buckets + section_edges) * pointer_bytes;
    for (uint32_t index = 0; index < classes + buckets && check->sound; index++) {
        fg_yield();
        require(check, check->at == directory_entry(check, index));
        if (index < classes) {
            check_block(check, (uint8_t)index);
        } else {
            check_list(check, FG_WORDS_AFTER_TWO_WORDS);
        }
    }
    for (uint32_t edge = 0; edge < section_edges; edge++) {
        uint32_t next = directory_entry(check, classes + buckets + edge);
        require(check, edge ? next >= check->at && next <= check->end : next == check->at);
        if (edge == FG_PHRASES + 1 && next > check->at) check_phrases(check, check->at, next);
        if (edge == FG_ANSWERS + 1 && next > check->at) check_answers(check, next);
        check->at = next;
    }
    return require(check, check->at == number_at(check, FG_AT_LETTER_TABLES, 3));
}

#endif
