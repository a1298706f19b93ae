/* A UNIPEN 1.0 file once parsed (Guyon et al., "UNIPEN project of on-line data exchange and recognizer
 * benchmarks", 1994): points in components, and segments that label ranges of components. */
#ifndef PP_FORMATS_UNIPEN_H
#define PP_FORMATS_UNIPEN_H

#include "formats/import.h"

/* Before the unit, which UNIPEN can state only if it is a length. */
#define PP_UNIPEN_UNIT_COMMENT "penpipe unit "

/* A .PEN_DOWN or .PEN_UP block. Empty ones are not counted. */
typedef struct {
    size_t first_row;
} pp_unipen_component;

/* Components are numbered from 0 within a set. */
typedef struct {
    char *name, *writer, *unit;
    size_t first_component;
} pp_unipen_set;

typedef struct {
    char *text;  /* the arguments of .SEGMENT */
    char *place; /* "FILE:LINE" */
    char *writer;
    size_t set, next_component;
} pp_unipen_segment;

typedef struct {
    pp_record points; /* t in seconds, y downward */
    pp_unipen_component *components;
    size_t component_count, component_capacity;
    pp_unipen_set *sets;
    size_t set_count, set_capacity;
    pp_unipen_segment *segments;
    size_t segment_count, segment_capacity;
    bool is_ours;
} pp_unipen;

/* The caller frees `file`, whatever the result. */
bool pp_unipen_parse(pp_input *input, const pp_import *import, pp_unipen *file, pp_error *error);
void pp_unipen_free(pp_unipen *file);

/* The path of an included file, for the caller to free. It is a regular file inside a folder that is
 * searched. */
char *pp_unipen_find_include(const char *name, const pp_import *import, pp_error *error);

#endif
