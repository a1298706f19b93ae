/* What libFuzzer targets share. For *_fuzz.c only. */
#ifndef PP_BASE_FUZZ_H
#define PP_BASE_FUZZ_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define fuzz_require(condition)                                                       \
    do {                                                                              \
        if (!(condition)) {                                                           \
            fprintf(stderr, "%s:%d: not true: %s\n", __FILE__, __LINE__, #condition); \
            abort();                                                                  \
        }                                                                             \
    } while (0)

static inline pp_input *fuzz_input(const uint8_t *data, size_t size)
{
    pp_error error;
    pp_input *input = pp_input_from_memory("fuzz", data, size, &error);
    fuzz_require(input);
    return input;
}

#endif
