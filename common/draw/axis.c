#include "draw/axis.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdio.h>

#include "base/memory.h"

/* Keeps the differences of values finite. */
static const double LARGEST = 1e300;

void pp_axis_pad(pp_axis *axis)
{
    if (axis->probit) {
        axis->low = 0.0005;
        axis->high = 0.7;
        return;
    }
    if (axis->low > axis->high)
        axis->low = axis->high = 0;
    double low = PP_CLAMP(axis->low, -LARGEST, LARGEST), high = PP_CLAMP(axis->high, -LARGEST, LARGEST);
    bool flat = high - low <= 1e-12 * fabs(high) + 1 / LARGEST;
    double room = flat ? fmax(1, 0.1 * fabs(high)) : 0.03 * (high - low);
    axis->low = low - room;
    axis->high = high + room;
}

static double scaled(const pp_axis *axis, double value)
{
    return axis->probit ? gsl_cdf_ugaussian_Pinv(value) : value;
}

double pp_axis_place(const pp_axis *axis, double value)
{
    if (isnan(value))
        return NAN;
    double low = scaled(axis, axis->low), high = scaled(axis, axis->high);
    double fraction = (scaled(axis, PP_CLAMP(value, axis->low, axis->high)) - low) / (high - low);
    return axis->start + fraction * (axis->end - axis->start);
}

/* The least of 1, 2 or 5 times a power of ten that is not below `step`. */
static double round_step(double step)
{
    double power = pow(10, floor(log10(step))), digits = step / power;
    return power * (digits <= 1 ? 1 : digits <= 2 ? 2 : digits <= 5 ? 5 : 10);
}

size_t pp_axis_ticks(const pp_axis *axis, double spacing, pp_tick ticks[PP_MAX_TICKS])
{
    static const double percentages[] = {0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 40, 60};
    size_t count = 0;
    if (axis->probit) {
        for (; count < PP_COUNT(percentages); count++) {
            ticks[count].value = percentages[count] / 100;
            snprintf(ticks[count].label, sizeof ticks->label, "%g", percentages[count]);
        }
        return count;
    }
    double wanted = PP_CLAMP(fabs(axis->end - axis->start) / spacing, 5, PP_MAX_TICKS - 1);
    double step = round_step((axis->high - axis->low) / wanted), first = ceil(axis->low / step);
    for (; count < PP_MAX_TICKS && (first + (double)count) * step <= axis->high; count++) {
        ticks[count].value = (first + (double)count) * step;
        snprintf(ticks[count].label, sizeof ticks->label, "%.12g", ticks[count].value);
    }
    return count;
}
