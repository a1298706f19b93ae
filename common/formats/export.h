/* What the writers of foreign formats share: ink in one shape, and the list of what a format cannot hold. */
#ifndef PP_FORMATS_EXPORT_H
#define PP_FORMATS_EXPORT_H

#include <stdio.h>

#include "trace/record.h"

typedef struct {
    bool iso_2014;
    bool tabs;      /* between the cells of CSV */
    char lost[768]; /* grows with each thing that was left out or changed, for the caller to show */
} pp_export;

/* Write errors are left in the stream. */
typedef bool pp_exporter(FILE *stream, const pp_record *records, size_t count, pp_export *export,
                         pp_error *error);

/* What a format holds besides strokes. */
typedef struct {
    const char *columns; /* names between spaces, or "*" for any */
    const char *fields;
    bool air, start_time;
} pp_ink_capacity;

enum { PP_MAX_CHANNELS = 64 };

/* Adds to the list, unless it is there. */
void pp_export_lose(pp_export *export, const char *format, ...) PP_PRINTF(2);

/* Copies into the empty `ink` what the format holds, as the columns t x y pen and then others. The first four
 * are never nan, and pen is 0 or 1. The caller frees `ink`, whatever the result. */
bool pp_export_prepare(const pp_record *record, const pp_ink_capacity *capacity, pp_record *ink,
                       pp_export *export, pp_error *error);

/* The row after the run of one pen state that starts at `row`. */
size_t pp_ink_run_end(const pp_record *ink, size_t row);
/* Whether the row is only the mark of a lift that pp_import_point() would put back. */
bool pp_ink_is_bare_lift(const pp_record *ink, size_t row);
/* The least and the greatest value of a column; 0 and 0 if it has none. */
void pp_ink_range(const pp_record *ink, int column, double *low, double *high);

/* Millimetres in a unit of length such as "cm" or "in"; 0 for any other word, or NULL. */
double pp_mm_in_unit(const char *unit);

void pp_put_number(FILE *stream, double value);
/* Bytes that are not UTF-8 become U+FFFD. */
void pp_put_xml_text(FILE *stream, const char *text);

#endif
