/* The file that holds a template or a model: a kind, a version and named sections, each with a checksum.
 * See pentemplate(5). A zeroed struct is an empty container.
 *
 *     static const pp_container_kind kind = {"ink model", 1};
 *     pp_container_put_doubles(&container, "means", means, count, error);
 *     pp_container_write(&container, &kind, stream);
 *
 *     pp_container_load(&container, &kind, path, error);
 *     pp_container_get_doubles(&container, "means", means, count, error);
 *     pp_container_free(&container); */
#ifndef PP_BASE_CONTAINER_H
#define PP_BASE_CONTAINER_H

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"

enum { PP_NAME_SIZE = 32, PP_MAX_SECTIONS = 4096, PP_MAX_CONTAINER = 256 << 20 };

/* Names, of kinds and of sections, are shorter than PP_NAME_SIZE. Later versions are refused. */
typedef struct {
    const char *name;
    uint32_t version;
} pp_container_kind;

typedef struct {
    char name[PP_NAME_SIZE];
    unsigned char *bytes; /* followed by a NUL */
    size_t size;
} pp_section;

typedef struct {
    pp_section *sections;
    size_t count, capacity;
    uint32_t version; /* of the file that was read */
    char *source;     /* its name, for messages */
} pp_container;

void pp_container_free(pp_container *container);

/* Each copies its data, and replaces a section of the same name. */
bool pp_container_put(pp_container *container, const char *name, const void *bytes, size_t size,
                      pp_error *error);
bool pp_container_put_text(pp_container *container, const char *name, const char *text, pp_error *error);
bool pp_container_put_doubles(pp_container *container, const char *name, const double *values, size_t count,
                              pp_error *error);
bool pp_container_put_floats(pp_container *container, const char *name, const float *values, size_t count,
                             pp_error *error);

/* NULL if there is no such section. */
const pp_section *pp_container_find(const pp_container *container, const char *name);
const char *pp_container_text(const pp_container *container, const char *name);
/* How many items of that size the section holds; 0 if there is none. */
size_t pp_container_count(const pp_container *container, const char *name, size_t item_size);

/* These fail unless the section holds exactly `count` numbers, none of them NaN. */
bool pp_container_get_doubles(const pp_container *container, const char *name, double *values, size_t count,
                              pp_error *error);
bool pp_container_get_floats(const pp_container *container, const char *name, float *values, size_t count,
                             pp_error *error);
/* The same for any count, into memory that the caller frees. */
float *pp_container_new_floats(const pp_container *container, const char *name, size_t *count,
                               pp_error *error);

/* Sets the message for a section whose contents make no sense. */
void pp_container_blame(const pp_container *container, const char *name, pp_error *error);
#define pp_container_fail(...) (pp_container_blame(__VA_ARGS__), false)

/* Write errors stay in the stream, where pp_output_commit() finds them. */
void pp_container_write(const pp_container *container, const pp_container_kind *kind, FILE *stream);

/* Each fills an empty container, which the caller frees whatever the result. */
bool pp_container_load(pp_container *container, const pp_container_kind *kind, const char *path,
                       pp_error *error);
bool pp_container_parse(pp_container *container, const pp_container_kind *kind, const char *source,
                        const void *bytes, size_t size, pp_error *error);
/* Given only the start of a file, takes the sections that are whole in it. */
bool pp_container_parse_start(pp_container *container, const pp_container_kind *kind, const char *source,
                              const void *bytes, size_t size, pp_error *error);

#endif
