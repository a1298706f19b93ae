/* Checked allocation. Everything is released with free(). */
#ifndef PP_BASE_MEMORY_H
#define PP_BASE_MEMORY_H

#include <stdlib.h>

#include "base/error.h"

#define PP_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PP_MIN(a, b) ((a) < (b) ? (a) : (b))
#define PP_MAX(a, b) ((a) > (b) ? (a) : (b))
#define PP_CLAMP(value, low, high) PP_MIN(PP_MAX(value, low), high)

/* Zeroed memory for count items; a count of 0 succeeds. */
void *pp_alloc(size_t count, size_t size, pp_error *error);

/* Makes room for `needed` items in the array whose address is given. On failure the array is unchanged. */
bool pp_reserve(void *array_address, size_t *capacity, size_t needed, size_t size, pp_error *error);

#endif
