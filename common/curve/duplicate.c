#include "curve/duplicate.h"

#include <math.h>

#include "base/stats.h"
#include "curve/resample.h"

pp_stretch pp_stretch_of(const pp_curve *examples, size_t count)
{
    pp_stretch stretch;
    for (size_t axis = 0; axis < 2; axis++) {
        double least = INFINITY, most = 0, mean = 0;
        for (size_t i = 0; i < count; i++) {
            double size = pp_deviation(pp_curve_channel(&examples[i], axis), examples[i].length);
            least = fmin(least, size);
            most = fmax(most, size);
            mean += size / (double)count;
        }
        stretch.low[axis] = mean > 0 ? least / mean : 1;
        stretch.high[axis] = mean > 0 ? most / mean : 1;
    }
    return stretch;
}

/* Multiples of the powers of 1/g, where g^4 = g + 1, fill the unit cube evenly. */
static double coordinate(size_t number, int dimension)
{
    return fmod(0.5 + (double)number * pow(1.2207440846057595, -1 - dimension), 1);
}

bool pp_duplicate(pp_curve *to, const pp_curve *from, const pp_stretch *stretch, size_t number,
                  pp_error *error)
{
    if (!pp_resample(to, from, &(pp_resampling){.shift = coordinate(number, 2)}, error))
        return false;
    for (int axis = 0; axis < 2; axis++) {
        double *values = pp_curve_channel(to, (size_t)axis), centre = pp_mean(values, to->length);
        double factor =
            stretch->low[axis] + (stretch->high[axis] - stretch->low[axis]) * coordinate(number, axis);
        for (size_t i = 0; i < to->length; i++)
            values[i] = centre + factor * (values[i] - centre);
    }
    return true;
}
