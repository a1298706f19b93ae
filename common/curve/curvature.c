#include "curve/curvature.h"

#include <math.h>

#include "base/memory.h"
#include "base/number.h"
#include "curve/resample.h"

void pp_curve_headings(const pp_curve *curve, double *headings)
{
    const double *x = pp_curve_channel(curve, 0), *y = pp_curve_channel(curve, 1);
    bool has_moved = false;
    double heading = 0;
    for (size_t i = 0; i + 1 < curve->length; i++) {
        if (x[i + 1] != x[i] || y[i + 1] != y[i]) {
            heading += remainder(atan2(y[i + 1] - y[i], x[i + 1] - x[i]) - heading, 2 * PP_PI);
            for (size_t still = 0; !has_moved && still < i; still++)
                headings[still] = heading;
            has_moved = true;
        }
        headings[i] = heading;
    }
}

/* Sums of turn times distance to the power of 0, 1 and 2, from which the parabola's sum follows. */
typedef struct {
    double turn, first, second;
} moments;

static void include(moments *sums, double turn, double distance)
{
    sums->turn += turn;
    sums->first += turn * distance;
    sums->second += turn * distance * distance;
}

/* The kernel's integral from its middle to `reach`. */
static double kernel_mass(double reach)
{
    reach = fmin(reach, 1);
    return reach * (3 - reach * reach) / 4;
}

void pp_smooth_turns(const double *at, const double *turns, size_t count, double bandwidth, double *curvature)
{
    moments sums = {0};
    double origin = -INFINITY;
    for (size_t i = 0, from = 0, to = 0; i < count; i++) {
        for (; at[i] - at[from] > bandwidth; from++)
            include(&sums, -turns[from], (at[from] - origin) / bandwidth);
        /* Starting afresh once a bandwidth keeps rounding errors from piling up. */
        if (at[i] - origin > bandwidth) {
            origin = at[i];
            sums = (moments){0};
            to = from;
        }
        for (; to < count && at[to] - at[i] <= bandwidth; to++)
            include(&sums, turns[to], (at[to] - origin) / bandwidth);

        double offset = (at[i] - origin) / bandwidth;
        double sum = 0.75 * (sums.turn * (1 - offset * offset) + 2 * offset * sums.first - sums.second);
        double mass =
            kernel_mass((at[i] - at[0]) / bandwidth) + kernel_mass((at[count - 1] - at[i]) / bandwidth);
        curvature[i] = mass > 0 ? sum / (mass * bandwidth) : 0;
    }
}

bool pp_kernel_curvature(const pp_curve *curve, double bandwidth, double *curvature, pp_error *error)
{
    size_t length = curve->length;
    if (length == 0)
        return true;
    double *arc = pp_alloc(3 * length, sizeof *arc, error);
    if (!arc)
        return false;
    double *headings = arc + length, *turns = headings + length;
    pp_curve_parameter(curve, PP_BY_ARC, arc);
    pp_curve_headings(curve, headings);
    /* A kernel that falls between the points would give spikes. */
    if (bandwidth <= 0)
        bandwidth =
            arc[length - 1] > 0 ? arc[length - 1] * fmax(PP_CURVATURE_BANDWIDTH, 3.0 / (double)length) : 1;

    for (size_t first = 0, last; first < length; first = last + 1) {
        for (last = first; last + 1 < length && curve->pen[last + 1] == curve->pen[first]; last++)
            if (last > first)
                turns[last] = headings[last] - headings[last - 1];
        /* An end stands for half a step, where the curve is taken to bend as it does next to it. */
        if (last > first + 1) {
            turns[first] = turns[first + 1] / 2;
            turns[last] = turns[last - 1] / 2;
        }
        pp_smooth_turns(arc + first, turns + first, last - first + 1, bandwidth, curvature + first);
    }
    free(arc);
    return true;
}
