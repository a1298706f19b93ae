/* The signature sets' plain formats: a line that counts the points, then a line for each. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "formats/formats.h"

enum { MOST_FIELDS = 7, HWR_UNITS_PER_MM = 100, HWR_RATE = 200, XY_RATE = 60 };

static const char plain_columns[] = "t x y pen", tablet_columns[] = "t x y pen pressure azimuth altitude";

typedef struct {
    pp_record record;
    size_t field_count, index; /* of the point, which stands for its time where there is none */
    bool out_of_range;
} counted_ink;

typedef struct {
    const char *fields;
    size_t short_count, full_count; /* a line has one of these many fields */
    bool named;                     /* a word comes before the count */
    const char *unit;
    double rate; /* 0 if the lines have times, in milliseconds */
    bool (*add)(counted_ink *ink, const double *field, pp_error *error);
} dialect;

/* An even button marks a stroke's first point, or with no pressure a point in the air. */
static bool add_svc(counted_ink *ink, const double *field, pp_error *error)
{
    bool even = fmod(field[3], 2) == 0, in_air = even && ink->field_count == MOST_FIELDS && field[6] <= 0;
    double row[] = {field[2], field[0], 0 - field[1], !in_air, field[6], field[4], field[5]};
    return pp_import_point(&ink->record, row, even, error);
}

/* The tablet writes the position 0 0 while the pen is out of its range. */
static bool add_hwr(counted_ink *ink, const double *field, pp_error *error)
{
    bool returns = ink->out_of_range;
    ink->out_of_range = field[2] < 0 && field[0] == 0 && field[1] == 0;
    double row[] = {(double)ink->index,
                    field[0] / HWR_UNITS_PER_MM,
                    0 - field[1] / HWR_UNITS_PER_MM,
                    field[2] > 0,
                    fmax(field[2], 0),
                    field[3],
                    field[4]};
    return ink->out_of_range || pp_import_point(&ink->record, row, returns, error);
}

static bool add_xy(counted_ink *ink, const double *field, pp_error *error)
{
    return pp_record_append(&ink->record, (double[]){(double)ink->index, field[0], field[1], 1}, error);
}

static pp_next next_filled_line(pp_input *input, char **line, pp_error *error)
{
    pp_next next;
    while ((next = pp_input_line(input, line, error)) == PP_ITEM)
        if (*(*line += strspn(*line, " \t")))
            break;
    return next;
}

static bool parse_count(const pp_input *input, const dialect *form, const char *line, size_t *count,
                        pp_error *error)
{
    const char *text = form->named ? line + strcspn(line, " \t") : line;
    double value;
    size_t numbers;
    if (!pp_import_numbers(input, text, &value, 1, &numbers, error) || numbers != 1 ||
        !(value >= 1 && value <= PP_MAX_VALUES) || value != floor(value))
        return pp_import_fail(input, error, "expected %sthe number of points, not '%.40s'; %s",
                              form->named ? "a name and " : "", line,
                              pp_input_line_number(input) > 2
                                  ? "correct the count above these points"
                                  : "check the file, or name its format with --from");
    *count = (size_t)value;
    return true;
}

static bool read_points(pp_input *input, const dialect *form, size_t count, size_t number, counted_ink *ink,
                        pp_error *error)
{
    for (ink->index = 0; ink->index < count; ink->index++) {
        char *line;
        pp_next next = next_filled_line(input, &line, error);
        if (next == PP_END)
            return pp_import_fail(input, error, "the file ends after %zu of its %zu points; get a whole copy",
                                  ink->index, count);
        double field[MOST_FIELDS] = {0};
        size_t found;
        if (next == PP_FAILED || !pp_import_numbers(input, line, field, MOST_FIELDS, &found, error))
            return false;
        if (ink->index ? found != ink->field_count : found != form->short_count && found != form->full_count)
            return pp_import_fail(input, error, "the line has %zu fields; each needs %s", found,
                                  form->fields);
        ink->field_count = found;
        if (!ink->index &&
            !pp_import_begin(&ink->record, input, number, found > 4 ? tablet_columns : plain_columns, error))
            return false;
        if (!form->add(ink, field, error))
            return false;
    }
    return !form->unit || pp_header_add(&ink->record.header, "unit", form->unit, error);
}

/* Files that were joined with cat give a record each. */
static bool read_counted(pp_input *input, const dialect *form, const pp_import *import, pp_error *error)
{
    char *line;
    pp_next next = next_filled_line(input, &line, error);
    if (next == PP_END)
        return pp_fail(error, "%s: the input is empty; give a count and lines of %s", pp_input_name(input),
                       form->fields);
    size_t count = 0;
    bool good = next == PP_ITEM && parse_count(input, form, line, &count, error);
    counted_ink ink = {0};
    for (size_t number = 1; good && next == PP_ITEM; number++) {
        good = read_points(input, form, count, number > 1 ? number : 0, &ink, error) &&
               (next = next_filled_line(input, &line, error)) != PP_FAILED &&
               (next == PP_END || parse_count(input, form, line, &count, error));
        pp_import_settle_time(&ink.record, form->rate > 0 ? 1 / pp_import_rate(import, form->rate) : 1e-3,
                              false);
        good = good && import->take(&ink.record, import->context, error);
    }
    pp_record_free(&ink.record);
    return good;
}

bool pp_read_svc(pp_input *input, const pp_import *import, pp_error *error)
{
    static const dialect svc = {"x y time button [azimuth altitude pressure]", 4, 7, .add = add_svc};
    return read_counted(input, &svc, import, error);
}

bool pp_read_hwr(pp_input *input, const pp_import *import, pp_error *error)
{
    static const dialect hwr = {"x y pressure azimuth altitude", 5, 5, true, "mm", HWR_RATE, add_hwr};
    return read_counted(input, &hwr, import, error);
}

bool pp_read_xy(pp_input *input, const pp_import *import, pp_error *error)
{
    static const dialect xy = {"x y", 2, 2, false, "px", XY_RATE, add_xy};
    return read_counted(input, &xy, import, error);
}
