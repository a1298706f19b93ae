/* What the heading of a CSV column says: "Time (ms)" is the column t, in thousandths of a second. */
#ifndef PP_FORMATS_CSV_HEADING_H
#define PP_FORMATS_CSV_HEADING_H

#include "trace/record.h"

typedef struct {
    char name[PP_MAX_COLUMN_NAME + 1]; /* ours; empty if the heading is */
    char unit[16];                     /* of t, x or y */
    bool is_alias;                     /* the heading has another word for the name */
} pp_csv_heading;

pp_csv_heading pp_csv_read_heading(const char *cell);

/* Seconds in a unit of time, or 0. */
double pp_seconds_in_unit(const char *unit);

/* The columns that hold a record's fields rather than numbers. The first numbers the records. */
enum { PP_CSV_RECORD, PP_CSV_ID, PP_CSV_UNIT, PP_CSV_LABEL, PP_CSV_WRITER, PP_CSV_TEXT_COLUMNS };
extern const char *const pp_csv_text_columns[PP_CSV_TEXT_COLUMNS];

/* A time step this long is not believed to be in seconds unless the heading says so. */
enum { PP_CSV_DOUBTFUL_STEP = 2 };

#endif
