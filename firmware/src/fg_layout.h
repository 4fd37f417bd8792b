/* Where things lie in an image. Mirrors flashgram/image/layout.py. */
#ifndef FG_LAYOUT_H
#define FG_LAYOUT_H

enum fg_header {
    FG_AT_VERSION = 4,
    FG_AT_WORDS = 9,
    FG_AT_TOKENIZED = 12,
    FG_AT_POINTER_BYTES = 13,
    FG_AT_CLASSES = 14,
    FG_AT_FIRST_FINAL_CODE = 15,
    FG_AT_BUCKET_MASK = 16,
    FG_AT_KINDS = 17,
    FG_AT_CASES = 19,
    FG_AT_ROOT = 21,
    FG_AT_DIRECTORY = 23,
    FG_AT_UNIFORM = 25,
    FG_AT_PIECES = 29
};

enum fg_block { FG_IN_ROLE = 0, FG_IN_ROW = 1, FG_IN_WORD_CONTEXTS = 3, FG_IN_BANDS = 5 };

enum fg_role {
    FG_GLUE_LEFT = 1,
    FG_GLUE_RIGHT = 2,
    FG_STOP = 4,
    FG_PUNCTUATION = 8,
    FG_MUTED = 16,
    FG_CAPITALS = 32
};

enum fg_kind { FG_SPACE, FG_LETTER, FG_DIGIT, FG_MARK, FG_SOLO, FG_JOINER, FG_COMMA };

enum {
    FG_UNKNOWN_WORD = 0x100,
    FG_FIRST_WORD = 0x200,
    FG_STOP_KEY = 255,
    FG_CLASS_ENTRY = 2,
    FG_WORD_ENTRY = 3,
    FG_SPELLING_RUN = 8,
    FG_MAX_WORD_BYTES = 40,
    FG_CAPITAL_MARK = 1,
    FG_NO_PIECE = 255,
    FG_LETTER_BYTES = 3,
    FG_CHECKSUM_BYTES = 4
};

#endif
