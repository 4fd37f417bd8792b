/* Where things lie in an image. docs/internals/formats.md describes it. A test holds each number to Python's. */
#ifndef FG_LAYOUT_H
#define FG_LAYOUT_H

#define FG_FORMAT_VERSION 4

enum fg_header {
    FG_AT_VERSION = 4,
    FG_AT_WORDS = 9,
    FG_AT_TOKENIZED = 12,
    FG_AT_POINTER_BYTES = 13,
    FG_AT_CLASSES = 14,
    FG_AT_FIRST_FINAL_CODE = 15,
    FG_AT_BUCKET_MASK = 16,
    FG_AT_PURPOSE = 17,
    FG_AT_NEEDS_STOP = 18,
    FG_AT_HEADS = 19,
    FG_AT_KINDS = 20,
    FG_AT_CASES = 22,
    FG_AT_KEYPAD = 24,
    FG_AT_ROOT = 26,
    FG_AT_DIRECTORY = 28,
    FG_AT_LETTER_TABLES = 30,
    FG_AT_UNIFORM = 33,
    FG_AT_PIECES = 37
};

enum fg_block { FG_IN_ROLE = 0, FG_IN_TOP_SHARE = 1, FG_IN_ROW = 2, FG_IN_WORD_CONTEXTS = 4, FG_IN_BANDS = 6 };

enum fg_section_name { FG_PHRASES = 0, FG_LABEL = 1, FG_ASKING_WORDS = 2, FG_ANSWERS = 3 };

enum fg_asking { FG_OPENER = 1, FG_OPTIONAL = 3, FG_NO_KEYWORD = 7, FG_ENDING = 8 };

enum fg_level {
    FG_WORDS_AFTER_TWO_WORDS = 0,
    FG_WORDS_AFTER_WORD = 1,
    FG_CLASSES_AFTER_WORD = 2,
    FG_CLASSES_AFTER_TWO_CLASSES = 3,
    FG_CLASSES_AFTER_CLASS = 4,
    FG_ROOT = 5,
    FG_LEVELS = 6,
    FG_WORD_LEVELS = 2
};

enum fg_role {
    FG_GLUE_LEFT = 1,
    FG_GLUE_RIGHT = 2,
    FG_STOP = 4,
    FG_PUNCTUATION = 8,
    FG_MUTED = 16,
    FG_CAPITALS = 32,
    FG_FIRST_LANGUAGE = 64,
    FG_SECOND_LANGUAGE = 128
};

enum fg_kind {
    FG_SPACE = 0,
    FG_LETTER = 1,
    FG_DIGIT = 2,
    FG_MARK = 3,
    FG_SOLO = 4,
    FG_JOINER = 5,
    FG_COMMA = 6,
    FG_DOT = 7,
    FG_TRAILER = 8,
    FG_PICTURE = 9
};

enum fg_purpose { FG_FOR_WRITING = 1 };

enum fg_constant {
    FG_WORD_ENTRY = 3,
    FG_CLASS_ENTRY = 2,
    FG_UNKNOWN_WORD = 256,
    FG_FIRST_WORD_CLASS = 2,
    FG_STOP_KEY = 255,
    FG_SPELLING_RUN = 8,
    FG_MAX_WORD_BYTES = 46,
    FG_FLIP_FIRST = 1,
    FG_SKIP_MARK = 31,
    FG_NO_PIECE = 255,
    FG_LETTER_BYTES = 3,
    FG_CHECKSUM_BYTES = 4,
    FG_OLDEST_ON_A_BOARD = 2,
    FG_PHRASE_TOKENS = 7,
    FG_UNKNOWN_CONTEXTS = 33,
    FG_FURTHER_SENTENCE = 0,
    FG_FIRST_SENTENCE = 1,
    FG_FIRST_NAME_TAG = 2,
    FG_FLIP_SPACE = 0,
    FG_FLIP_CAPITAL = 1
};

#endif
