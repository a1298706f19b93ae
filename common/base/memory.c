#include "base/memory.h"

#include <stdint.h>
#include <string.h>

static const char out_of_memory[] = "out of memory; give a smaller input or allow more memory";

void *pp_alloc(size_t count, size_t size, pp_error *error)
{
    void *memory = calloc(count ? count : 1, size ? size : 1);
    if (!memory)
        pp_error_set(error, "%s", out_of_memory);
    return memory;
}

bool pp_reserve(void *array_address, size_t *capacity, size_t needed, size_t size, pp_error *error)
{
    if (needed <= *capacity)
        return true;
    size_t grown = PP_MAX(needed, *capacity * 2);
    void *array;
    memcpy(&array, array_address, sizeof array);
    array = grown <= SIZE_MAX / 2 / size ? realloc(array, grown * size) : NULL;
    if (!array)
        return pp_fail(error, "%s", out_of_memory);
    memcpy(array_address, &array, sizeof array);
    *capacity = grown;
    return true;
}
