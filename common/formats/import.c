#include "formats/import.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "formats/formats.h"

enum { TIME_DECIMALS = 6 };

/* Seconds. A clock that steps back further was reset. */
static const double longest_jitter = 0.1;

void pp_import_locate(const pp_input *input, pp_error *error)
{
    pp_error_set(error, "%s:%ld: %s", pp_input_name(input), pp_input_line_number(input), error->message);
}

void pp_import_note(const pp_import *import, const pp_input *input, const char *format, ...)
{
    pp_error text;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text.message, sizeof text.message, format, arguments);
    va_end(arguments);
    pp_error_set(&text, "%s: %s", pp_input_name(input), text.message);
    if (import->note)
        import->note(text.message, import->context);
}

void pp_import_note_rate(const pp_import *import, const pp_input *input)
{
    pp_import_note(import, input, "has no times, so %d points a second are assumed; --rate sets another",
                   PP_USUAL_RATE);
}

double pp_import_rate(const pp_import *import, double usual)
{
    return import->rate > 0 ? import->rate : usual;
}

bool pp_import_begin(pp_record *record, const pp_input *input, size_t number, const char *columns,
                     pp_error *error)
{
    pp_header_free(&record->header);
    record->row_count = 0;
    pp_file_name name = pp_split_file_name(pp_input_name(input));
    char *id = number ? pp_format(error, "%.*s-%zu", name.stem_length, name.stem, number)
                      : pp_format(error, "%.*s", name.stem_length, name.stem);
    bool begun = id && pp_header_add(&record->header, "id", id, error) &&
                 pp_header_add_columns(&record->header, columns, error);
    free(id);
    return begun;
}

/* Halfway, so that the path and its speed are those of a straight move. */
static bool add_lift(pp_record *record, const double *next, pp_error *error)
{
    const double *last = pp_record_row(record, record->row_count - 1);
    double lift[PP_MAX_COLUMNS];
    for (size_t i = 0; i < record->header.column_count; i++)
        lift[i] = i < PP_INK_PEN ? pp_round(last[i] / 2 + next[i] / 2, TIME_DECIMALS) : last[i];
    lift[PP_INK_PEN] = 0;
    int pressure = pp_header_column(&record->header, "pressure");
    if (pressure >= 0)
        lift[pressure] = 0;
    return pp_record_append(record, lift, error);
}

bool pp_import_point(pp_record *record, const double *row, bool starts_stroke, pp_error *error)
{
    bool needs_lift = starts_stroke && row[PP_INK_PEN] != 0 && record->row_count &&
                      pp_record_row(record, record->row_count - 1)[PP_INK_PEN] != 0;
    return (!needs_lift || add_lift(record, row, error)) && pp_record_append(record, row, error);
}

void pp_import_settle_time(pp_record *record, double unit, bool keep_start)
{
    size_t count = record->row_count;
    double origin = count && !keep_start ? *pp_record_row(record, 0) : 0;
    for (size_t i = 0; i < count; i++) {
        double *time = pp_record_row(record, i), last = i ? *pp_record_row(record, i - 1) : -INFINITY;
        if ((*time - origin) * unit < last - longest_jitter)
            origin = *time - (last + 1.0 / PP_USUAL_RATE) / unit;
        *time = (*time - origin) * unit;
    }
    for (size_t good = 0, next; good < count; good = next) {
        double from = *pp_record_row(record, good);
        for (next = good + 1; next < count && !(*pp_record_row(record, next) > from);)
            next++;
        double mean_step = good ? (from - record->values[0]) / (double)good : 1.0 / PP_USUAL_RATE;
        double step =
            next < count ? (*pp_record_row(record, next) - from) / (double)(next - good) : mean_step;
        *pp_record_row(record, good) = pp_round(from, TIME_DECIMALS);
        for (size_t i = good + 1; i < next; i++)
            *pp_record_row(record, i) = pp_round(from + step * (double)(i - good), TIME_DECIMALS);
    }
}

bool pp_import_numbers(const pp_input *input, const char *line, double *values, size_t room, size_t *count,
                       pp_error *error)
{
    for (*count = 0;; ++*count) {
        while (*line == ' ' || *line == '\t')
            line++;
        if (!*line)
            return true;
        double spare;
        const char *end = pp_scan_number(line, *count < room ? &values[*count] : &spare);
        if (!end || (*end && *end != ' ' && *end != '\t'))
            return pp_import_fail(input, error,
                                  "'%.*s' is not a number; check the file, or name its format with --from",
                                  (int)PP_MIN(strcspn(line, " \t"), (size_t)40), line);
        line = end;
    }
}
