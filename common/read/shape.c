#include "read/shape.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/stats.h"
#include "curve/filter.h"
#include "curve/pose.h"
#include "curve/resample.h"

enum { SURVEY_POINTS = 300 };
static const double tremor = 0.008; /* seconds of smoothing */

static size_t stroke_end(const pp_curve *curve, size_t first)
{
    while (first < curve->length && curve->pen[first] != 0)
        first++;
    return first;
}

/* Copies the strokes, smoothed by `sigma` points. If `wanted` is given, only those whose first point has it.
 */
static bool copy_strokes(pp_curve *to, const pp_curve *from, const bool *wanted, double sigma,
                         pp_error *error)
{
    if (!pp_curve_alloc(to, from->length, 2, error))
        return false;
    size_t length = 0;
    for (size_t first = 0, end; first < from->length; first = end + 1) {
        end = stroke_end(from, first);
        if (end == first || (wanted && !wanted[first]))
            continue;
        size_t start = length ? length + 1 : 0;
        for (size_t channel = 0; channel < 2; channel++) {
            double *values = pp_curve_channel(to, channel);
            memcpy(values + start, pp_curve_channel(from, channel) + first, (end - first) * sizeof *values);
            if (!pp_smooth(values + start, end - first, sigma, error))
                return false;
            if (length)
                values[length] = (values[length - 1] + values[start]) / 2;
        }
        if (length)
            to->pen[length] = 0;
        length = start + end - first;
    }
    pp_curve_crop(to, 0, length);
    return true;
}

/* Evenly spaced points of ink, so that pauses weigh nothing in the statistics. */
static bool survey(pp_curve *even, const pp_curve *ink, pp_error *error)
{
    pp_curve all = {0};
    bool ok = pp_resample(&all, ink, &(pp_resampling){.by = PP_BY_ARC, .count = SURVEY_POINTS}, error) &&
              copy_strokes(even, &all, NULL, 0, error);
    pp_curve_free(&all);
    return ok;
}

static void move_both(pp_curve *ink, pp_curve *even, double x, double y, double angle, double scale)
{
    pp_curve_transform(ink, x, y, angle, scale);
    pp_curve_transform(even, x, y, angle, scale);
}

/* A long word shows which way it runs. A short one does not, and is taken to be level. */
static void level(pp_curve *ink, pp_curve *even)
{
    pp_pose pose = pp_curve_pose(even);
    move_both(ink, even, pose.x, pose.y, -pose.angle, 1);
    double elongation = pp_deviation(pp_curve_channel(even, 0), even->length) /
                        pp_deviation(pp_curve_channel(even, 1), even->length);
    double trust = fmin(fmax((elongation - 1.5) / 1.5, 0), 1);
    bool turned = elongation > 2 && fabs(pose.angle) > PP_PI / 4;
    move_both(ink, even, 0, 0, turned ? 0 : (1 - trust) * pose.angle, 1);
}

/* Downstrokes carry the slant; upstrokes lean with the advance of the writing. */
static void straighten(pp_curve *ink, const pp_curve *even)
{
    const double *x = pp_curve_channel(even, 0), *y = pp_curve_channel(even, 1);
    double across = 0, down = 0;
    for (size_t i = 1; i < even->length; i++) {
        double dx = x[i] - x[i - 1], dy = y[i] - y[i - 1];
        if (even->pen[i] != 0 && even->pen[i - 1] != 0 && dy > 0.6 * fabs(dx)) {
            across += dx;
            down += dy;
        }
    }
    for (size_t i = 0; down > 0 && i < ink->length; i++)
        pp_curve_channel(ink, 0)[i] -= across / down * pp_curve_channel(ink, 1)[i];
}

/* Fills `lengths` with the heights of the downstrokes that are higher than `least`, and returns how many. */
static size_t list_downstrokes(const pp_curve *ink, double least, double *lengths)
{
    const double *y = pp_curve_channel(ink, 1);
    size_t count = 0;
    for (size_t first = 0, last; first < ink->length; first = last + 1) {
        for (last = first; last + 1 < ink->length && ink->pen[last] != 0 && ink->pen[last + 1] != 0 &&
                           y[last + 1] > y[last];)
            last++;
        if (y[last] - y[first] > least)
            lengths[count++] = y[last] - y[first];
    }
    return count;
}

/* Most downstrokes are as long as the small letters are high. Those below `least` are mere wobbles. */
static double usual_downstroke(const pp_curve *ink, double least, double *scratch)
{
    return pp_quantile(scratch, list_downstrokes(ink, least, scratch), 0.4);
}

/* Two measures of the small letters' height err on different words, so both count: the band that holds half
 * of the ink, and the usual downstroke. False if there is no height. */
static bool scale_to_core(pp_curve *ink, pp_curve *even, double zoom)
{
    double width = pp_deviation(pp_curve_channel(even, 0), even->length), y[SURVEY_POINTS];
    memcpy(y, pp_curve_channel(even, 1), even->length * sizeof *y);
    double middle = pp_median(y, even->length);
    double band = 1.4 * (pp_quantile(y, even->length, 0.75) - pp_quantile(y, even->length, 0.25));
    double downstroke = usual_downstroke(even, 0.15 * band, y);
    double height = isnan(downstroke) ? band : cbrt(band * downstroke * downstroke);
    if (!(height > 1e-3 * width && isfinite(1 / height)))
        return false;
    pp_curve_transform(ink, 0, middle, 0, zoom / height);
    return true;
}

static void find_marks(const pp_curve *ink, bool *is_mark)
{
    const double *x = pp_curve_channel(ink, 0), *y = pp_curve_channel(ink, 1);
    double back = INFINITY, front = -INFINITY; /* of the body so far */
    for (size_t first = 0, end; first < ink->length; first = end + 1) {
        end = stroke_end(ink, first);
        double left = INFINITY, right = -INFINITY, top = INFINITY, bottom = -INFINITY;
        for (size_t i = first; i < end; i++) {
            left = PP_MIN(left, x[i]);
            right = PP_MAX(right, x[i]);
            top = PP_MIN(top, y[i]);
            bottom = PP_MAX(bottom, y[i]);
        }
        bool floats = bottom < -0.4 && bottom - top < 0.7, goes_back = right < front - 1.2;
        bool starts_anew = right < back - 1.2; /* what came before was a stray touch */
        is_mark[first] = !starts_anew && (floats || goes_back);
        if (!is_mark[first]) {
            back = PP_MIN(back, left);
            front = starts_anew ? right : PP_MAX(front, right);
        }
    }
}

static bool split_marks(pp_word_shape *shape, const pp_curve *ink, pp_error *error)
{
    bool *wanted = pp_alloc(ink->length, sizeof *wanted, error);
    if (!wanted)
        return false;
    find_marks(ink, wanted);
    bool ok = copy_strokes(&shape->marks, ink, wanted, 0, error);
    for (size_t i = 0; i < ink->length; i++)
        wanted[i] = !wanted[i];
    ok = ok && copy_strokes(&shape->body, ink, wanted, 0, error);
    free(wanted);
    return ok;
}

static bool steady_ink(pp_curve *ink, const pp_curve *written, pp_error *error)
{
    return copy_strokes(ink, written, NULL, fmin(tremor / pp_curve_step(written), 8), error);
}

bool pp_letter_height(double *height, const pp_curve *written, pp_error *error)
{
    pp_curve ink = {0};
    double *lengths = pp_alloc(written->length, sizeof *lengths, error);
    bool ok = lengths && steady_ink(&ink, written, error);
    if (ok) {
        double sum = 0, sum_of_squares = 0; /* their ratio is a mean that the many wobbles hardly move */
        for (size_t i = list_downstrokes(&ink, 0, lengths); i-- > 0;) {
            sum += lengths[i];
            sum_of_squares += lengths[i] * lengths[i];
        }
        *height = usual_downstroke(&ink, 0.2 * sum_of_squares / sum, lengths);
    }
    free(lengths);
    pp_curve_free(&ink);
    return ok;
}

bool pp_word_shape_find(pp_word_shape *shape, const pp_curve *written, double zoom, pp_error *error)
{
    pp_word_shape_free(shape);
    pp_curve ink = {0}, even = {0};
    bool ok = steady_ink(&ink, written, error) && survey(&even, &ink, error);
    if (ok && even.length > 1) {
        level(&ink, &even);
        straighten(&ink, &even);
        ok = !scale_to_core(&ink, &even, zoom) || split_marks(shape, &ink, error);
    }
    pp_curve_free(&ink);
    pp_curve_free(&even);
    return ok;
}

void pp_word_shape_free(pp_word_shape *shape)
{
    pp_curve_free(&shape->body);
    pp_curve_free(&shape->marks);
}
