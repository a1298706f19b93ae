#include "ink/corners.h"

#include <math.h>

#include "base/memory.h"
#include "base/number.h"
#include "curve/pose.h"
#include "ink/importance.h"

static bool mark_strokes(const pp_record *record, pp_vote *vote, bool *starts, pp_error *error)
{
    for (size_t row = 0, first; row < record->row_count; row++) {
        if (!pp_vote_check_row(vote, record, row, error))
            return false;
        if (pp_vote_confirms_change(vote, record, row, &first))
            starts[first] = true;
    }
    return true;
}

/* Copies the points from `first` up to the next start. Their times are made even, since only the shape
 * counts. */
static bool take_stroke(pp_curve *stroke, const pp_curve *whole, const bool *starts, size_t first,
                        pp_error *error)
{
    size_t end = first + 1;
    while (end < whole->length && !starts[end])
        end++;
    if (!pp_curve_slice(stroke, whole, first, end - first, error))
        return false;
    for (size_t i = 0; i < stroke->length; i++)
        stroke->t[i] = (double)i;
    return true;
}

/* The mean width of the ink's strokes, where long ones count for more. A page then has the size of a word. */
static bool find_size(double *size, const pp_curve *whole, const bool *starts, pp_error *error)
{
    const double width_per_radius = 2.5;
    pp_curve stroke = {0};
    double sum = 0, weight = 0;
    bool ok = true;
    for (size_t first = 0; first < whole->length && (ok = take_stroke(&stroke, whole, starts, first, error));
         first += stroke.length) {
        double rows = (double)stroke.length * (whole->pen[first] != 0 ? 1 : 1e-9);
        sum += rows * width_per_radius * pp_curve_pose(&stroke).radius;
        weight += rows;
    }
    pp_curve_free(&stroke);
    *size = sum / weight;
    return ok;
}

static bool mark_winners(const pp_curve *whole, bool *starts, double *importance, pp_error *error)
{
    pp_curve stroke = {0};
    double size;
    bool ok = find_size(&size, whole, starts, error);
    for (size_t first = 0; ok && first < whole->length; first += stroke.length)
        ok = take_stroke(&stroke, whole, starts, first, error) &&
             pp_importance(&stroke, size, importance + first, starts + first, error);
    pp_curve_free(&stroke);
    return ok;
}

static bool add_columns(pp_record *record, const pp_vote *vote, const bool *starts, const double *importance,
                        pp_error *error)
{
    int weight = pp_record_ensure_column(record, "importance", error);
    int segment = weight < 0 ? -1 : pp_record_ensure_column(record, "segment", error);
    if (segment < 0)
        return false;
    for (size_t row = 0, number = 0; row < record->row_count; row++) {
        number += starts[row];
        pp_record_row(record, row)[weight] = pp_round(importance[row], 3);
        pp_record_row(record, row)[segment] = (double)number;
    }
    pp_vote_by_segment(vote, record, record->row_count, segment);
    return true;
}

bool pp_segment_at_corners(pp_record *record, pp_vote vote, pp_error *error)
{
    pp_vote_begin(&vote, &record->header);
    pp_curve whole = {0};
    bool *starts = pp_alloc(record->row_count, sizeof *starts, error);
    double *importance = pp_alloc(record->row_count, sizeof *importance, error);
    bool ok = starts && importance && mark_strokes(record, &vote, starts, error) &&
              pp_curve_from_record(&whole, record, "x,y", error) &&
              mark_winners(&whole, starts, importance, error) &&
              add_columns(record, &vote, starts, importance, error);
    pp_curve_free(&whole);
    free(starts);
    free(importance);
    return ok;
}
