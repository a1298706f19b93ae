#include "read/gaps.h"

#include <math.h>

#include "base/memory.h"
#include "curve/resample.h"
#include "read/shape.h"

/* The curve is resampled at this many points to a small letter's height, and a gap is measured between so
 * many points on each side. */
enum { DENSITY = 3, REACH = 60, MOST_POINTS = 1 << 22 };

static bool add(pp_gaps *gaps, pp_gap gap, pp_error *error)
{
    if (!pp_reserve(&gaps->items, &gaps->capacity, gaps->count + 1, sizeof gap, error))
        return false;
    gaps->items[gaps->count++] = gap;
    return true;
}

static double width_at(const pp_curve *even, size_t lift, size_t landing)
{
    const double *x = pp_curve_channel(even, 0), *y = pp_curve_channel(even, 1);
    double least = INFINITY;
    for (size_t i = lift - PP_MIN(lift, (size_t)REACH); i < lift; i++)
        for (size_t j = landing; even->pen[i] != 0 && j < PP_MIN(landing + REACH, even->length); j++)
            if (even->pen[j] != 0)
                least = PP_MIN(least, (x[i] - x[j]) * (x[i] - x[j]) + (y[i] - y[j]) * (y[i] - y[j]));
    return sqrt(least);
}

/* The pen goes back, and the ink that follows lies well below the ink before. */
static bool ends_line(const pp_curve *even, size_t lift, size_t landing, double height)
{
    const double *x = pp_curve_channel(even, 0), *y = pp_curve_channel(even, 1);
    double sum[2] = {0}, count[2] = {0};
    for (size_t i = lift - PP_MIN(lift, (size_t)REACH); i < PP_MIN(landing + REACH, even->length); i++) {
        sum[i >= landing] += even->pen[i] * y[i];
        count[i >= landing] += even->pen[i];
    }
    return x[landing] < x[lift] - 2 * height && sum[1] / count[1] - sum[0] / count[0] > 2.5 * height;
}

static bool add_inner_gaps(pp_gaps *gaps, const pp_curve *curve, const pp_curve *even, double height,
                           double least_width, double *ink, pp_error *error)
{
    size_t point = 0;
    for (size_t lift = 0; lift < even->length; lift++) {
        size_t landing = lift;
        while (landing < even->length && even->pen[landing] == 0)
            landing++;
        if (lift > 0 && landing < even->length && (double)(landing - lift + 1) >= least_width * DENSITY) {
            double width =
                ends_line(even, lift, landing, height) ? INFINITY : width_at(even, lift, landing) / height;
            double middle = even->t[(lift + landing - 1) / 2];
            while (point + 1 < curve->length && curve->t[point + 1] <= middle)
                point++;
            point += point + 1 < curve->length && curve->pen[point] != 0;
            if (width >= least_width && !add(gaps, (pp_gap){point, width, *ink}, error))
                return false;
        }
        lift = landing;
        *ink += 1.0 / DENSITY;
    }
    return true;
}

bool pp_gaps_find(pp_gaps *gaps, const pp_curve *curve, double least_width, pp_error *error)
{
    gaps->count = 0;
    pp_curve even = {0};
    double height, ink = 0, *arc = pp_alloc(curve->length, sizeof *arc, error);
    bool ok = arc && add(gaps, (pp_gap){0}, error) && pp_letter_height(&height, curve, error);
    if (ok && height > 0) {
        pp_curve_parameter(curve, PP_BY_ARC, arc);
        if (arc[curve->length - 1] / height * DENSITY < MOST_POINTS)
            ok = pp_resample(&even, curve, &(pp_resampling){.by = PP_BY_ARC, .step = height / DENSITY},
                             error) &&
                 add_inner_gaps(gaps, curve, &even, height, least_width, &ink, error);
    }
    free(arc);
    pp_curve_free(&even);
    return ok && add(gaps, (pp_gap){.point = curve->length, .ink = ink}, error);
}
