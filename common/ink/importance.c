#include "ink/importance.h"

#include <math.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/stats.h"
#include "curve/filter.h"
#include "curve/resample.h"

/* The sigmoid's threshold. A corner passes it if it turns by more than twice the arcsine, 23 degrees. */
static const double theta = 0.2;
static const double least_importance = 0.01;
static const double tolerable_wobble = 0.032;             /* radians that noise may leave in the direction */
static const double least_blur = 0.008, most_blur = 0.04; /* the Gaussian's sigma, as shares of the size */

/* In resampled points. */
enum { POINTS_PER_SIGMA = 3, HYSTERESIS = 2 * POINTS_PER_SIGMA, WIDEST_WINDOW = 8 * POINTS_PER_SIGMA };

static double distance(const pp_curve *curve, size_t from, size_t to)
{
    double dx = curve->values[to] - curve->values[from];
    double dy = pp_curve_channel(curve, 1)[to] - pp_curve_channel(curve, 1)[from];
    return sqrt(dx * dx + dy * dy);
}

/* The usual advance from row to row, measured over enough rows that noise does not pass for movement. */
static double row_spacing(const pp_curve *stroke, double size, double *scratch)
{
    for (size_t span = 1;; span *= 2) {
        size_t count = 0;
        for (size_t i = 0; i + span < stroke->length; i += span)
            scratch[count++] = distance(stroke, i, i + span);
        double chord = pp_median(scratch, count);
        if (chord > most_blur * size || 8 * span > stroke->length)
            return chord / (double)span;
    }
}

/* Across the direction of travel, third differences hold little of a smooth movement, and 20 times the
 * variance of the noise. */
static double noise_deviation(const pp_curve *stroke, double *scratch)
{
    const double *x = pp_curve_channel(stroke, 0), *y = pp_curve_channel(stroke, 1);
    size_t count = stroke->length - 3;
    for (size_t i = 0; i < count; i++) {
        double dx = x[i + 3] - x[i] - 3 * (x[i + 2] - x[i + 1]),
               dy = y[i + 3] - y[i] - 3 * (y[i + 2] - y[i + 1]);
        double ahead_x = 3 * (x[i + 3] - x[i]) + x[i + 2] - x[i + 1],
               ahead_y = 3 * (y[i + 3] - y[i]) + y[i + 2] - y[i + 1];
        double across = fabs(dx * ahead_y - dy * ahead_x) / sqrt(ahead_x * ahead_x + ahead_y * ahead_y);
        scratch[i] = isfinite(across) ? across : 0;
    }
    return count ? PP_MAD_TO_DEVIATION * pp_median(scratch, count) / sqrt(20) : 0;
}

/* Half of the smoothing comes before the resampling, as noise would lengthen the curve, and half after,
 * as the rows are uneven. */
static bool prepare(pp_curve *even, const pp_curve *stroke, double size, double *scratch, pp_error *error)
{
    double spacing = row_spacing(stroke, size, scratch), noise = noise_deviation(stroke, scratch);
    double needed = cbrt(noise * noise * spacing / (4 * sqrt(PP_PI) * tolerable_wobble * tolerable_wobble));
    double sigma = fmin(fmax(needed, least_blur * size), most_blur * size);
    pp_curve smooth = {0};
    pp_resampling how = {.by = PP_BY_ARC, .interpolation = PP_SPLINE, .step = sigma / POINTS_PER_SIGMA};
    bool ok =
        pp_curve_copy(&smooth, stroke, error) &&
        pp_curve_smooth(&smooth, fmin(sqrt(0.5) * sigma / spacing, fmin((double)stroke->length / 8, 500)),
                        error) &&
        pp_resample(even, &smooth, &how, error) && pp_curve_smooth(even, sqrt(0.5) * POINTS_PER_SIGMA, error);
    pp_curve_free(&smooth);
    return ok;
}

/* The upper half of a sigmoid, so that a neuron is silent below theta. */
static double first_layer(double similarity)
{
    double excess = (similarity - theta) / (1 - theta);
    return excess > 0 ? 2 * excess / (1 + excess) : 0;
}

/* `forward` holds the unit vector from each point to the next. Far pairs count for less, or the winner would
 * be whichever point near a corner happens to keep its window open longest. */
static double second_layer(const pp_curve *forward, size_t at)
{
    const double *x = pp_curve_channel(forward, 0), *y = pp_curve_channel(forward, 1);
    double normal_x = 0,
           normal_y = 0; /* one pair would do for a corner, but is too unsteady in a wide bend */
    for (size_t k = 0; k < HYSTERESIS && k < at && at + k < forward->length; k++) {
        normal_x += x[at + k] - x[at - 1 - k];
        normal_y += y[at + k] - y[at - 1 - k];
    }
    double length = sqrt(normal_x * normal_x + normal_y * normal_y), activation = 0;
    normal_x /= length;
    normal_y /= length;
    bool bends = length > theta * HYSTERESIS; /* a straight line has no normal */
    for (size_t k = 0; bends && k < WIDEST_WINDOW && k < at && at + k < forward->length; k++) {
        double behind = first_layer(-(x[at - 1 - k] * normal_x + y[at - 1 - k] * normal_y));
        double ahead = first_layer(x[at + k] * normal_x + y[at + k] * normal_y);
        if (k >= HYSTERESIS && behind * ahead == 0)
            break;
        activation += behind * ahead * (double)(WIDEST_WINDOW - k);
    }
    return activation / (WIDEST_WINDOW * (WIDEST_WINDOW + 1) / 2.0);
}

static bool activate(pp_curve *activation, const pp_curve *even, pp_error *error)
{
    pp_curve forward = {0};
    bool ok = pp_curve_alloc(&forward, even->length - 1, 2, error) &&
              pp_curve_alloc(activation, even->length, 1, error);
    for (size_t i = 0; ok && i < forward.length; i++) {
        double length = distance(even, i, i + 1);
        for (size_t channel = 0; length > 0 && channel < 2; channel++)
            pp_curve_channel(&forward, channel)[i] =
                (pp_curve_channel(even, channel)[i + 1] - pp_curve_channel(even, channel)[i]) / length;
    }
    for (size_t i = 1; ok && i < forward.length; i++)
        activation->values[i] = second_layer(&forward, i);
    pp_curve_free(&forward);
    return ok;
}

/* Smoothing rounds a corner off, but its two arms still point at it. */
static void find_apex(const pp_curve *even, size_t winner, double apex[2])
{
    enum { NEAR = 3 * POINTS_PER_SIGMA / 2, FAR = 4 * POINTS_PER_SIGMA };
    const double *x = pp_curve_channel(even, 0) + winner, *y = pp_curve_channel(even, 1) + winner;
    apex[0] = *x;
    apex[1] = *y;
    if (winner < FAR || winner + FAR >= even->length)
        return;
    double in_x = x[-NEAR] - x[-FAR], in_y = y[-NEAR] - y[-FAR];
    double out_x = x[FAR] - x[NEAR], out_y = y[FAR] - y[NEAR];
    double along =
        ((x[NEAR] - x[-NEAR]) * out_y - (y[NEAR] - y[-NEAR]) * out_x) / (in_x * out_y - in_y * out_x);
    if (along > 0 && along < 2) {
        apex[0] = x[-NEAR] + along * in_x;
        apex[1] = y[-NEAR] + along * in_y;
    }
}

/* Of the rows around the winner, the one nearest to its apex. `first` only moves forward between calls. */
static size_t row_of_winner(const pp_curve *stroke, const pp_curve *even, size_t winner, size_t *first)
{
    double from = even->t[winner - PP_MIN(winner, (size_t)POINTS_PER_SIGMA)];
    double to = even->t[PP_MIN(winner + POINTS_PER_SIGMA, even->length - 1)], apex[2], least = INFINITY;
    find_apex(even, winner, apex);
    while (*first + 1 < stroke->length && stroke->t[*first + 1] <= from)
        ++*first;
    size_t nearest = *first;
    for (size_t row = *first; row < stroke->length && (row == *first || stroke->t[row - 1] < to); row++) {
        double dx = pp_curve_channel(stroke, 0)[row] - apex[0],
               dy = pp_curve_channel(stroke, 1)[row] - apex[1];
        if (dx * dx + dy * dy < least) {
            least = dx * dx + dy * dy;
            nearest = row;
        }
    }
    return nearest;
}

/* A gap that is narrower than the smoothing does not divide a group. */
static void choose_winners(const pp_curve *stroke, const pp_curve *even, const double *activation,
                           double *importance, bool *wins)
{
    size_t first_row = 0;
    for (size_t i = 0; i < even->length; i++) {
        if (activation[i] == 0)
            continue;
        size_t winner = i;
        for (size_t last_active = i; i + 1 < even->length && i < last_active + POINTS_PER_SIGMA;) {
            if (activation[++i] > 0)
                last_active = i;
            if (activation[i] > activation[winner])
                winner = i;
        }
        if (activation[winner] < least_importance)
            continue;
        size_t row = row_of_winner(stroke, even, winner, &first_row);
        importance[row] = fmax(importance[row], activation[winner]);
        wins[row] |= row > 0 && row + 1 < stroke->length;
    }
}

bool pp_importance(const pp_curve *stroke, double size, double *importance, bool *wins, pp_error *error)
{
    pp_curve even = {0}, activation = {0};
    bool has_corners = stroke->length > 2 && size > 0 && isfinite(size);
    bool ok = !has_corners || prepare(&even, stroke, size, importance, error);
    for (size_t i = 0; i < stroke->length; i++)
        importance[i] = 0;
    if (ok && even.length > 2 && (ok = activate(&activation, &even, error))) {
        pp_interpolate(even.t, activation.values, even.length, stroke->t, stroke->length, importance);
        choose_winners(stroke, &even, activation.values, importance, wins);
    }
    pp_curve_free(&even);
    pp_curve_free(&activation);
    return ok;
}
