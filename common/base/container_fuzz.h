/* A mutator that changes one section of a container and seals it again, since blind changes never get past
 * the checksums. For *_fuzz.c only. */
#ifndef PP_BASE_CONTAINER_FUZZ_H
#define PP_BASE_CONTAINER_FUZZ_H

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/container.h"
#include "base/fuzz.h"
#include "base/memory.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static inline void fuzz_mutate_section(pp_container *container, unsigned seed)
{
    static const double edges[] = {0,     -1,  1,    2,     3,      0.5,    255,
                                   65536, 4e9, 1e19, 1e300, 1e-320, -1e300, INFINITY};
    enum { GROWTH = 64 };
    pp_error error;
    pp_section section = container->sections[rand_r(&seed) % container->count];
    uint8_t *bytes = pp_alloc(section.size + GROWTH, 1, &error);
    fuzz_require(bytes);
    memcpy(bytes, section.bytes, section.size);
    int way = rand_r(&seed) % 3;
    size_t size = section.size, doubles = size / sizeof(double);
    if (way == 0 && doubles)
        pp_store_f64(bytes + rand_r(&seed) % doubles * sizeof(double),
                     edges[rand_r(&seed) % PP_COUNT(edges)]);
    else if (way == 1 && size)
        LLVMFuzzerMutate(bytes, size, size);
    else
        size = LLVMFuzzerMutate(bytes, size, size + GROWTH);
    fuzz_require(pp_container_put(container, section.name, bytes, size, &error));
    free(bytes);
}

static inline size_t fuzz_mutate_container(const pp_container_kind *kind, uint8_t *data, size_t size,
                                           size_t room, unsigned seed)
{
    pp_container container = {0};
    pp_error error;
    char *sealed = NULL;
    size_t sealed_size = SIZE_MAX;
    if (seed % 8 && pp_container_parse(&container, kind, "fuzz", data, size, &error) && container.count) {
        fuzz_mutate_section(&container, seed);
        FILE *stream = open_memstream(&sealed, &sealed_size);
        pp_container_write(&container, kind, stream);
        fclose(stream);
    }
    if (sealed && sealed_size <= room)
        memcpy(data, sealed, sealed_size);
    else
        sealed_size = LLVMFuzzerMutate(data, size, room);
    free(sealed);
    pp_container_free(&container);
    return sealed_size;
}

#define FUZZ_CONTAINER(kind)                                                               \
    size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) \
    {                                                                                      \
        return fuzz_mutate_container(kind, data, size, room, seed);                        \
    }

/* For loaders that take a path. It lasts until the next call. */
static inline const char *fuzz_file(const uint8_t *data, size_t size)
{
    static FILE *file;
    static char path[32];
    file = file ? file : tmpfile();
    fuzz_require(file && pwrite(fileno(file), data, size, 0) == (ssize_t)size &&
                 ftruncate(fileno(file), (off_t)size) == 0);
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    return path;
}

#endif
