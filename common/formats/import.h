/* What the readers of foreign formats share: where their records go, and how ink is put together. */
#ifndef PP_FORMATS_IMPORT_H
#define PP_FORMATS_IMPORT_H

#include "base/input.h"
#include "trace/record.h"

typedef struct {
    /* Receives each record, which stays the reader's and whose values it may change. */
    bool (*take)(pp_record *record, void *context, pp_error *error);
    /* Told what had to be assumed. May be NULL. */
    void (*note)(const char *message, void *context);
    void *context;

    double rate;         /* samples a second where the file has no times; 0 for the format's own */
    double time_unit;    /* seconds in one unit of a CSV time column; 0 to go by the file */
    char decimal_mark;   /* of CSV; 0 to go by the file */
    const char *path;    /* of the input, to find the files that it includes; NULL if it has none */
    const char *include; /* a further folder for those */
    const char *level;   /* the UNIPEN segments to read */
} pp_import;

typedef bool pp_importer(pp_input *input, const pp_import *import, pp_error *error);

enum { PP_MAX_WHOLE_FILE = 256 << 20, PP_USUAL_RATE = 100 };

/* Imported ink starts with these columns. */
enum { PP_INK_T, PP_INK_X, PP_INK_Y, PP_INK_PEN, PP_INK_FIXED };

/* Puts the file and its current line before the message. */
void pp_import_locate(const pp_input *input, pp_error *error);
#define pp_import_fail(input, error, ...) \
    (pp_error_set(error, __VA_ARGS__), pp_import_locate(input, error), false)

void pp_import_note(const pp_import *import, const pp_input *input, const char *format, ...) PP_PRINTF(3);

/* Says that the usual rate had to be assumed. */
void pp_import_note_rate(const pp_import *import, const pp_input *input);

/* The rate that was asked for, or else `usual`. */
double pp_import_rate(const pp_import *import, double usual);

/* Empties the record and names it after the file, with "-NUMBER" unless the number is 0. */
bool pp_import_begin(pp_record *record, const pp_input *input, size_t number, const char *columns,
                     pp_error *error);

/* Appends a row of ink. Where it starts a stroke right after a pen-down row, a row in the air goes between.
 */
bool pp_import_point(pp_record *record, const double *row, bool starts_stroke, pp_error *error);

/* Turns the first column, in units of `unit` seconds, into seconds, from the first row unless `keep_start`.
 * Times that repeat or step back are spread evenly up to the next one that is later, and a clock that was
 * reset runs on. */
void pp_import_settle_time(pp_record *record, double unit, bool keep_start);

/* Reads a line of numbers between blanks. Keeps at most `room`, and counts them all. */
bool pp_import_numbers(const pp_input *input, const char *line, double *values, size_t room, size_t *count,
                       pp_error *error);

#endif
