/* A trajectory in memory: its header and its rows. See pen(5). A zeroed struct is an empty one. */
#ifndef PP_TRACE_RECORD_H
#define PP_TRACE_RECORD_H

#include <stddef.h>

#include "base/error.h"

enum {
    PP_MAX_COLUMNS = 256,
    PP_MAX_COLUMN_NAME = 64,
    PP_MAX_FIELDS = 4096,
    PP_MAX_VALUES = 64 << 20, /* rows times columns, in a record that is held whole */
};

/* A "#key value" line. A comment has the empty key. */
typedef struct {
    char *key, *value;
} pp_field;

typedef struct {
    pp_field *fields;
    size_t field_count, field_capacity;
    char **columns;
    size_t column_count, column_capacity;
    char *place; /* "FILE:N", set by the reader */
} pp_header;

typedef struct {
    pp_header header;
    double *values; /* row after row */
    size_t row_count, capacity;
} pp_record;

void pp_header_free(pp_header *header);
/* `to` must be empty. The first copies the fields and the place, the second the columns too. */
bool pp_header_copy_fields(pp_header *to, const pp_header *from, pp_error *error);
bool pp_header_copy(pp_header *to, const pp_header *from, pp_error *error);

/* The first value for the key, or NULL. */
const char *pp_header_get(const pp_header *header, const char *key);
/* Add appends; set replaces the first value if there is one. Control characters become spaces. */
bool pp_header_add(pp_header *header, const char *key, const char *value, pp_error *error);
bool pp_header_set(pp_header *header, const char *key, const char *value, pp_error *error);
void pp_header_remove(pp_header *header, const char *key);

/* The #id, or else FILE:N. */
const char *pp_header_id(const pp_header *header);
/* The reason why the capture is unusable, or NULL. */
const char *pp_header_unusable(const pp_header *header);

/* The column's index, or -1. */
int pp_header_column(const pp_header *header, const char *name);
/* The index of the column, which is appended if it is new; -1 on failure. For a header without rows. */
int pp_header_ensure_column(pp_header *header, const char *name, pp_error *error);
/* Appends the columns of a list such as "t x y pen". A repeated name is an error. */
bool pp_header_add_columns(pp_header *header, const char *names, pp_error *error);
/* The position that consumers use: page_x and page_y if present, else x and y. False if there is none. */
bool pp_header_position(const pp_header *header, int *x, int *y);

void pp_record_free(pp_record *record);
/* `to` must be empty. */
bool pp_record_copy(pp_record *to, const pp_record *from, pp_error *error);
bool pp_record_append(pp_record *record, const double *row, pp_error *error);
/* Appends rows for the caller to fill, and returns the first, or NULL. */
double *pp_record_extend(pp_record *record, size_t rows, pp_error *error);
/* The index of the column, which is appended and filled with NAN if it is new; -1 on failure. */
int pp_record_ensure_column(pp_record *record, const char *name, pp_error *error);

static inline double *pp_record_row(const pp_record *record, size_t row)
{
    return record->values + row * record->header.column_count;
}

#endif
