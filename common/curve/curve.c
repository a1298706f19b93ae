#include "curve/curve.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/stats.h"

enum {
    STEPS_SAMPLED = 1024, /* enough for a median */
    GLITCH_ROWS = 8,      /* a clock that stays behind for longer was set back */
};

bool pp_curve_alloc(pp_curve *curve, size_t length, size_t channels, pp_error *error)
{
    pp_curve_free(curve);
    double *block = pp_alloc(length, (channels + 2) * sizeof *block, error);
    if (!block)
        return false;
    curve->length = length;
    curve->channels = channels;
    curve->t = block;
    curve->pen = block + length;
    curve->values = block + 2 * length;
    for (size_t i = 0; i < length; i++) {
        curve->t[i] = (double)i * PP_DEFAULT_STEP;
        curve->pen[i] = 1;
    }
    return true;
}

bool pp_curve_slice(pp_curve *to, const pp_curve *from, size_t first, size_t count, pp_error *error)
{
    if (!pp_curve_alloc(to, count, from->channels, error))
        return false;
    if (count) {
        memcpy(to->t, from->t + first, count * sizeof *to->t);
        memcpy(to->pen, from->pen + first, count * sizeof *to->pen);
        for (size_t channel = 0; channel < from->channels; channel++)
            memcpy(pp_curve_channel(to, channel), pp_curve_channel(from, channel) + first,
                   count * sizeof *to->values);
    }
    return true;
}

bool pp_curve_copy(pp_curve *to, const pp_curve *from, pp_error *error)
{
    return pp_curve_slice(to, from, 0, from->length, error);
}

void pp_curve_free(pp_curve *curve)
{
    free(curve->t);
    *curve = (pp_curve){0};
}

double pp_curve_duration(const pp_curve *curve)
{
    return curve->length ? curve->t[curve->length - 1] - curve->t[0] : 0;
}

double pp_curve_step(const pp_curve *curve)
{
    double steps[STEPS_SAMPLED];
    size_t count = 0, stride = curve->length / STEPS_SAMPLED + 1;
    for (size_t i = 1; i < curve->length; i += stride)
        if (curve->t[i] > curve->t[i - 1])
            steps[count++] = curve->t[i] - curve->t[i - 1];
    return count ? pp_median(steps, count) : PP_DEFAULT_STEP;
}

/* Rows whose time does not advance are spread out before the next time that does. */
static void repair_times(pp_curve *curve)
{
    double *t = curve->t, usual = 0, offset = 0;
    for (size_t i = 1; i < curve->length; i++) {
        double last = t[i - 1];
        if (t[i] + offset > last) {
            t[i] += offset;
            continue;
        }
        if (usual == 0)
            usual = pp_curve_step(curve);
        size_t next = i + 1;
        while (next < curve->length && t[next] + offset <= last &&
               (t[next] == t[i] || next < i + GLITCH_ROWS))
            next++;
        double step = usual;
        if (next < curve->length && t[next] + offset > last) {
            step = fmin(usual, (t[next] + offset - last) / (double)(next - i + 1));
        } else {
            while (next > i + 1 && t[next - 1] != t[i])
                next--;
            offset = last + step * (double)(next - i) - t[next - 1];
        }
        for (; i < next; i++)
            t[i] = fmax(t[i - 1] + step, nextafter(t[i - 1], INFINITY));
        i--;
    }
}

static bool take_column(double *to, const pp_record *record, int column, pp_error *error)
{
    for (size_t row = 0; row < record->row_count; row++) {
        to[row] = pp_record_row(record, row)[column];
        if (!isfinite(to[row]))
            return pp_fail(error, "%s: row %zu: %s is NaN; remove the row or give it a value",
                           pp_header_id(&record->header), row + 1, record->header.columns[column]);
    }
    return true;
}

static bool has_a_value(const pp_record *record, int column)
{
    for (size_t row = 0; column >= 0 && row < record->row_count; row++)
        if (!isnan(pp_record_row(record, row)[column]))
            return true;
    return false;
}

bool pp_curve_from_columns(pp_curve *curve, const pp_record *record, const int *columns, size_t count,
                           pp_error *error)
{
    if (!pp_curve_alloc(curve, record->row_count, count, error))
        return false;
    for (size_t channel = 0; channel < count; channel++)
        if (!take_column(pp_curve_channel(curve, channel), record, columns[channel], error))
            return false;
    int t = pp_header_column(&record->header, "t"), pen = pp_header_column(&record->header, "pen");
    if (has_a_value(record, t)) {
        if (!take_column(curve->t, record, t, error))
            return false;
        repair_times(curve);
    }
    for (size_t row = 0; pen >= 0 && row < record->row_count; row++)
        curve->pen[row] = pp_record_row(record, row)[pen] != 0;
    return true;
}

static int find_channel(const pp_header *header, const char *name, size_t length)
{
    int x, y;
    if (length == 1 && (*name == 'x' || *name == 'y') && pp_header_position(header, &x, &y))
        return *name == 'x' ? x : y;
    for (size_t i = 0; i < header->column_count; i++)
        if (strncmp(header->columns[i], name, length) == 0 && !header->columns[i][length])
            return (int)i;
    return -1;
}

bool pp_curve_from_record(pp_curve *curve, const pp_record *record, const char *names, pp_error *error)
{
    static const char separators[] = ", ";
    int columns[PP_MAX_COLUMNS];
    size_t count = 0;
    for (names += strspn(names, separators); *names; names += strspn(names, separators)) {
        size_t length = strcspn(names, separators);
        if (count == PP_MAX_COLUMNS)
            return pp_fail(error, "more than %d channels are named; name fewer", PP_MAX_COLUMNS);
        columns[count] = find_channel(&record->header, names, length);
        if (columns[count++] < 0)
            return pp_fail(error, "%s: there is no column '%.*s'; see the record's #columns line",
                           pp_header_id(&record->header), (int)length, names);
        names += length;
    }
    return pp_curve_from_columns(curve, record, columns, count, error);
}

void pp_curve_crop(pp_curve *curve, size_t first, size_t count)
{
    if (count == curve->length)
        return;
    memmove(curve->t, curve->t + first, count * sizeof *curve->t);
    memmove(curve->pen, curve->pen + first, count * sizeof *curve->pen);
    for (size_t channel = 0; channel < curve->channels; channel++)
        memmove(curve->values + channel * count, pp_curve_channel(curve, channel) + first,
                count * sizeof *curve->values);
    curve->length = count;
}

size_t pp_curve_trim_air(pp_curve *curve)
{
    size_t first = 0, end = curve->length;
    while (first < end && curve->pen[first] == 0)
        first++;
    while (end > first && curve->pen[end - 1] == 0)
        end--;
    pp_curve_crop(curve, first, end - first);
    return first;
}

void pp_curve_close_gaps(pp_curve *curve, double longest)
{
    double before = curve->length ? curve->t[0] : 0;
    for (size_t i = 1; i < curve->length; i++) {
        double step = fmin(curve->t[i] - before, longest);
        before = curve->t[i];
        curve->t[i] = curve->t[i - 1] + step;
    }
}
