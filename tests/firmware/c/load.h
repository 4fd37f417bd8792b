/* An image in a heap block of just its size, so that AddressSanitizer sees a read past either end. */
#include <stdio.h>
#include <stdlib.h>

#include "fg_kernel.h"

static fg_image load(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END)) abort();
    size_t size = (size_t)ftell(file);
    uint8_t *bytes = malloc(size);
    rewind(file);
    if (fread(bytes, 1, size, file) != size) abort();
    fclose(file);
    return (fg_image){bytes, (fg_size)size};
}

static void unload(fg_image image) { free((void *)image.start); }
