/* fuzz_images SEED ROUNDS IMAGE: changes bytes of the image, gives it the right checksum again, and makes every call of
 * the kernel on it if it opens. Aborts at a fault. */
#include <string.h>

#include "fg_sentences.h"
#include "load.h"

static uint64_t generator;

static uint32_t below(uint32_t limit) {
    generator = generator * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((generator >> 32) * limit >> 32);
}

static fg_image resealed_copy(fg_image image) {
    fg_size size = below(20) ? image.size : FG_AT_VERSION + 6 + below(image.size - 10), body = size - 4;
    uint8_t *bytes = memcpy(malloc(size), image.start, size);
    for (uint32_t left = below(4) ? 1 : 1 + below(8); left; left--) {
        uint8_t *byte = bytes + below(below(4) || body < FG_AT_PIECES ? body : FG_AT_PIECES);
        const uint8_t values[] = {0, 1, 255, (uint8_t)(*byte + 1), (uint8_t)(*byte - 1), (uint8_t)below(256)};
        *byte = values[below(sizeof values)];
    }
    uint32_t checksum = fg_checksum(bytes, body);
    for (int i = 0; i < 4; i++) bytes[body + (fg_size)i] = (uint8_t)(checksum >> 8 * i);
    return (fg_image){bytes, size};
}

static void use(fg_state *state) {
    char text[4 * FG_WORD_SIZE] = "\xC3\x84x\xE2\x80\x99s 1,5 \xD0\x9A", *word = malloc(FG_WORD_SIZE);
    fg_guess best[200];
    fg_sentence sentence = FG_DEFAULT_SENTENCE;
    for (uint8_t left = fg_predict(state, best, 200); left--;) fg_spell(state, best[left].word, word);
    strcat(strcat(text, " "), word);
    for (uint8_t left = fg_suggest(state, text, best, 3); left--;) fg_spell(state, best[left].word, word);
    state->temperature = (uint16_t)(below(2) ? 100 : 70 * below(4));
    state->top_k = (uint8_t)(below(4) ? 0 : 3);
    state->length = 12;
    sentence.tries = (uint8_t)(1 + below(2));
    if (!below(4)) fg_write_about(state, &sentence, word);
    fg_start_sentence(state, &sentence, text);
    while (fg_next_in_sentence(state, &sentence, word) == FG_OK) {}
    free(word);
}

int main(int count, char **arguments) {
    if (count != 4) abort();
    generator = strtoull(arguments[1], NULL, 10);
    long results[FG_WRONG_VERSION + 1] = {0};
    fg_image image = load(arguments[3]);
    for (long rounds = atol(arguments[2]); rounds; rounds--) {
        fg_state state;
        fg_image copy = resealed_copy(image);
        fg_result result = fg_open(&state, copy);
        if (result == FG_OK) use(&state);
        results[result]++;
        unload(copy);
    }
    printf("%ld opened, %ld damaged, %ld of another version\n", results[FG_OK], results[FG_DAMAGED],
           results[FG_WRONG_VERSION]);
    unload(image);
    return 0;
}
