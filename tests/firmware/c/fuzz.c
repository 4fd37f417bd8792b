/* fuzz SEED ROUNDS IMAGE: random typing at random moments, and damaged copies of the image. Aborts at a fault. */
#include <string.h>

#include "fg_console.h"
#include "load.h"

#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "failed: %s\n", #condition), abort()))

static const char *const phrases[] = {
    "/seed ", "/temp ", "/topk ", "/length ", "/next ", "/suggest ", "/sum ", "/info", "/help",
    "\n", "\r\n", "\n", "\n/", "\x08", "4294967295", "0.", "1", "8", " ", "a", "te", "'", ",",
    "\xC3\x84", "\xD0\x9A", "\xE2\x80\x99", "\xF0\x9F", "\x80\x80", "wwwwwwwwwwwwwwwwwwww",
};

static uint64_t generator;
static const char *pending = "";
static unsigned long long typed, budget;
static char output[64];

static uint32_t below(uint32_t limit) {
    generator = generator * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((generator >> 32) * limit >> 32);
}

static int read_random(void *port) {
    (void)port;
    if (*pending) return typed++, (uint8_t)*pending++;
    if (typed >= budget || below(4) == 0) return FG_NO_INPUT;
    if (below(3000) == 0) return FG_INPUT_LOST;
    if (below(4) == 0) return typed++, (int)below(256);
    pending = phrases[below(sizeof phrases / sizeof *phrases)];
    return FG_NO_INPUT;
}

static void write_checked(void *port, uint8_t byte) {
    (void)port;
    CHECK(byte >= ' ' || byte == '\r' || byte == '\n');
    memmove(output, output + 1, sizeof output - 2);
    output[sizeof output - 2] = (char)byte;
}

static void settle(fg_console *console, uint16_t *now) {
    for (int polls = 0; fg_console_poll(console, *now += 50) || *pending; polls++) CHECK(polls < 1000);
}

/* Whatever was typed, the console comes to rest and still answers. */
static void session(fg_image image, const char *last_words) {
    fg_console console = {.read = read_random, .write = write_checked};
    uint16_t now = (uint16_t)below(65536);
    fg_console_start(&console, image);
    for (budget = typed + 300; typed < budget;) fg_console_poll(&console, now += (uint16_t)(below(50) ? 1 : 700));
    settle(&console, &now);
    pending = "\x03/seed 1\n";
    settle(&console, &now);
    CHECK(!strcmp(output + sizeof output - 1 - strlen(last_words), last_words));
}

static fg_image damaged_copy(fg_image image) {
    fg_size size = below(3) ? image.size : 13 + below(below(2) ? 40 : image.size - 13);
    uint8_t *bytes = memcpy(malloc(size), image.start, size);
    for (uint32_t left = size == image.size ? 1 + below(4) : 0; left; left--) {
        fg_size at = below(below(2) ? 32 : size);
        bytes[at] = (uint8_t)(image.start[at] ^ (1 + below(255)));
    }
    return (fg_image){bytes, size};
}

int main(int count, char **arguments) {
    CHECK(count == 4);
    generator = strtoull(arguments[1], NULL, 10);
    long rounds = atol(arguments[2]);
    fg_image image = load(arguments[3]);
    for (long round = 0; round < rounds; round++) {
        session(image, "ok\r\n> ");
        fg_image copy = damaged_copy(image);
        session(copy, "error: damaged model\r\n> ");
        unload(copy);
    }
    for (fg_size size = 0; size < 32; size++) {
        fg_state state;
        fg_image stump = {memcpy(malloc(size + !size), image.start, size), size};
        CHECK(fg_open(&state, stump) == FG_DAMAGED);
        unload(stump);
    }
    printf("%llu bytes typed, %ld damaged images refused\n", typed, rounds);
    unload(image);
    return 0;
}
