#include "base/container.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

#include "base/bytes.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/text.h"

static const char magic[8] = "\x89PENBOX\n";

enum {
    KIND_AT = sizeof magic,
    VERSION_AT = KIND_AT + PP_NAME_SIZE,
    COUNT_AT = VERSION_AT + 4,
    HEAD_SIZE = COUNT_AT + 4,
    SECTION_HEAD_SIZE = PP_NAME_SIZE + 4,
    CHECKSUM_SIZE = 4,
};

void pp_container_free(pp_container *container)
{
    for (size_t i = 0; i < container->count; i++)
        free(container->sections[i].bytes);
    free(container->sections);
    free(container->source);
    *container = (pp_container){0};
}

static size_t index_of(const pp_container *container, const char *name)
{
    size_t i = 0;
    while (i < container->count && strcmp(container->sections[i].name, name) != 0)
        i++;
    return i;
}

/* Returns the section's bytes for the caller to fill. */
static unsigned char *make_section(pp_container *container, const char *name, size_t count, size_t item_size,
                                   pp_error *error)
{
    size_t index = index_of(container, name);
    if (strlen(name) >= PP_NAME_SIZE || index >= PP_MAX_SECTIONS || count > PP_MAX_CONTAINER / item_size) {
        pp_error_set(error, "section \"%s\" does not fit a model file; use less data", name);
        return NULL;
    }
    if (!pp_reserve(&container->sections, &container->capacity, index + 1, sizeof(pp_section), error))
        return NULL;
    pp_section section = {.size = count * item_size, .bytes = pp_alloc(count * item_size + 1, 1, error)};
    if (!section.bytes)
        return NULL;
    memcpy(section.name, name, strlen(name) + 1);
    if (index < container->count)
        free(container->sections[index].bytes);
    else
        container->count++;
    container->sections[index] = section;
    return section.bytes;
}

bool pp_container_put(pp_container *container, const char *name, const void *bytes, size_t size,
                      pp_error *error)
{
    unsigned char *to = make_section(container, name, size, 1, error);
    if (to && size)
        memcpy(to, bytes, size);
    return to;
}

bool pp_container_put_text(pp_container *container, const char *name, const char *text, pp_error *error)
{
    return pp_container_put(container, name, text, strlen(text), error);
}

bool pp_container_put_doubles(pp_container *container, const char *name, const double *values, size_t count,
                              pp_error *error)
{
    unsigned char *to = make_section(container, name, count, sizeof *values, error);
    for (size_t i = 0; to && i < count; i++)
        pp_store_f64(to + i * sizeof *values, values[i]);
    return to;
}

bool pp_container_put_floats(pp_container *container, const char *name, const float *values, size_t count,
                             pp_error *error)
{
    unsigned char *to = make_section(container, name, count, sizeof *values, error);
    for (size_t i = 0; to && i < count; i++) {
        uint32_t bits;
        memcpy(&bits, values + i, sizeof bits);
        pp_store_u32(to + i * sizeof bits, bits);
    }
    return to;
}

const pp_section *pp_container_find(const pp_container *container, const char *name)
{
    size_t index = index_of(container, name);
    return index < container->count ? container->sections + index : NULL;
}

const char *pp_container_text(const pp_container *container, const char *name)
{
    const pp_section *section = pp_container_find(container, name);
    return section ? (const char *)section->bytes : NULL;
}

size_t pp_container_count(const pp_container *container, const char *name, size_t item_size)
{
    const pp_section *section = pp_container_find(container, name);
    return section ? section->size / item_size : 0;
}

void pp_container_blame(const pp_container *container, const char *name, pp_error *error)
{
    pp_error_set(error, "%s: section \"%s\" is missing or invalid; make the file again",
                 container->source ? container->source : "model", name);
}

bool pp_container_get_doubles(const pp_container *container, const char *name, double *values, size_t count,
                              pp_error *error)
{
    const pp_section *section = pp_container_find(container, name);
    bool valid = section && section->size == count * sizeof *values;
    for (size_t i = 0; valid && i < count; i++) {
        values[i] = pp_load_f64(section->bytes + i * sizeof *values);
        valid = !isnan(values[i]);
    }
    return valid || pp_container_fail(container, name, error);
}

bool pp_container_get_floats(const pp_container *container, const char *name, float *values, size_t count,
                             pp_error *error)
{
    const pp_section *section = pp_container_find(container, name);
    bool valid = section && section->size == count * sizeof *values;
    for (size_t i = 0; valid && i < count; i++) {
        uint32_t bits = pp_load_u32(section->bytes + i * sizeof bits);
        memcpy(values + i, &bits, sizeof bits);
        valid = !isnan(values[i]);
    }
    return valid || pp_container_fail(container, name, error);
}

float *pp_container_new_floats(const pp_container *container, const char *name, size_t *count,
                               pp_error *error)
{
    *count = pp_container_count(container, name, sizeof(float));
    float *values = pp_alloc(*count, sizeof *values, error);
    if (values && pp_container_get_floats(container, name, values, *count, error))
        return values;
    free(values);
    return NULL;
}

static void write_summed(const unsigned char *bytes, size_t size, uLong *sum, FILE *stream)
{
    fwrite(bytes, 1, size, stream);
    *sum = crc32_z(*sum, bytes, size);
}

/* A checksum covers all before it but the checksums, so sections cannot be dropped or swapped. */
static void write_checksum(uLong sum, FILE *stream)
{
    unsigned char bytes[CHECKSUM_SIZE];
    pp_store_u32(bytes, (uint32_t)sum);
    fwrite(bytes, 1, sizeof bytes, stream);
}

void pp_container_write(const pp_container *container, const pp_container_kind *kind, FILE *stream)
{
    unsigned char head[HEAD_SIZE] = {0};
    memcpy(head, magic, sizeof magic);
    snprintf((char *)head + KIND_AT, PP_NAME_SIZE, "%s", kind->name);
    pp_store_u32(head + VERSION_AT, kind->version);
    pp_store_u32(head + COUNT_AT, (uint32_t)container->count);
    uLong sum = 0;
    write_summed(head, sizeof head, &sum, stream);
    write_checksum(sum, stream);
    for (size_t i = 0; i < container->count; i++) {
        const pp_section *section = container->sections + i;
        memcpy(head, section->name, PP_NAME_SIZE);
        pp_store_u32(head + PP_NAME_SIZE, (uint32_t)section->size);
        write_summed(head, SECTION_HEAD_SIZE, &sum, stream);
        write_summed(section->bytes, section->size, &sum, stream);
        write_checksum(sum, stream);
    }
}

typedef struct {
    const unsigned char *at;
    size_t left;
    uLong sum;
} cursor;

/* Steps over a block and its checksum. The block's name must end within its field. */
static bool take_block(cursor *from, size_t size, size_t name_at)
{
    from->sum = crc32_z(from->sum, from->at, size);
    bool intact = pp_load_u32(from->at + size) == from->sum && !from->at[name_at + PP_NAME_SIZE - 1];
    from->at += size + CHECKSUM_SIZE;
    from->left -= size + CHECKSUM_SIZE;
    return intact;
}

static bool fail_damaged(const pp_container *container, const pp_container_kind *kind, pp_error *error)
{
    return pp_fail(error, "%s: the %s is damaged or cut short; restore it or make it again",
                   container->source, kind->name);
}

static bool parse_head(pp_container *container, const pp_container_kind *kind, cursor *from, size_t *count,
                       pp_error *error)
{
    const char *head = (const char *)from->at, *source = container->source;
    if (from->left < sizeof magic || memcmp(head, magic, sizeof magic) != 0)
        return pp_fail(error, "%s: not a penpipe %s; check the name and the order of the arguments", source,
                       kind->name);
    if (from->left < HEAD_SIZE + CHECKSUM_SIZE || !take_block(from, HEAD_SIZE, KIND_AT))
        return fail_damaged(container, kind, error);
    if (strcmp(head + KIND_AT, kind->name) != 0)
        return pp_fail(error, "%s: the file's kind is \"%s\", and \"%s\" is needed", source, head + KIND_AT,
                       kind->name);
    container->version = pp_load_u32(head + VERSION_AT);
    if (container->version > kind->version)
        return pp_fail(error, "%s: the %s has version %u, and this release reads up to %u; upgrade penpipe",
                       source, kind->name, container->version, kind->version);
    *count = pp_load_u32(head + COUNT_AT);
    return *count <= PP_MAX_SECTIONS || fail_damaged(container, kind, error);
}

static bool parse(pp_container *container, const pp_container_kind *kind, const char *source, cursor from,
                  bool whole, pp_error *error)
{
    size_t count;
    container->source = pp_format(error, "%s", source);
    if (!container->source || !parse_head(container, kind, &from, &count, error))
        return false;
    for (; count && from.left >= SECTION_HEAD_SIZE + CHECKSUM_SIZE; count--) {
        const char *name = (const char *)from.at;
        size_t size = pp_load_u32(name + PP_NAME_SIZE);
        if (size > from.left - SECTION_HEAD_SIZE - CHECKSUM_SIZE)
            break;
        if (!take_block(&from, SECTION_HEAD_SIZE + size, 0))
            return fail_damaged(container, kind, error);
        if (!pp_container_put(container, name, name + SECTION_HEAD_SIZE, size, error))
            return false;
    }
    return !whole || (!count && !from.left) || fail_damaged(container, kind, error);
}

bool pp_container_parse(pp_container *container, const pp_container_kind *kind, const char *source,
                        const void *bytes, size_t size, pp_error *error)
{
    return parse(container, kind, source, (cursor){bytes, size, 0}, true, error);
}

bool pp_container_parse_start(pp_container *container, const pp_container_kind *kind, const char *source,
                              const void *bytes, size_t size, pp_error *error)
{
    return parse(container, kind, source, (cursor){bytes, size, 0}, false, error);
}

bool pp_container_load(pp_container *container, const pp_container_kind *kind, const char *path,
                       pp_error *error)
{
    pp_input *input = pp_input_open(path, error);
    if (!input)
        return false;
    /* A look at the start refuses a video or a device without reading it all. */
    const unsigned char *start;
    ssize_t shown = pp_input_peek(input, sizeof magic, &start, error);
    size_t size = 0;
    char *bytes = NULL;
    bool loaded = shown >= 0;
    if (shown >= (ssize_t)sizeof magic && memcmp(start, magic, sizeof magic) == 0)
        loaded = (bytes = pp_input_read_all(input, PP_MAX_CONTAINER, &size, error)) != NULL;
    loaded = loaded && pp_container_parse(container, kind, pp_input_name(input), bytes, size, error);
    free(bytes);
    pp_input_close(input);
    return loaded;
}
