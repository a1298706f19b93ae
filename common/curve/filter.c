#include "curve/filter.h"

#include <math.h>
#include <string.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "base/stats.h"

static const double reach_in_sigmas = 3.5;

PP_WIDE bool pp_smooth(double *values, size_t length, double sigma, pp_error *error)
{
    if (length < 3 || !(sigma > 0))
        return true;
    size_t last = length - 1, reach = (size_t)fmin(ceil(reach_in_sigmas * sigma), (double)last);
    double *padded = pp_alloc(length + 2 * reach, sizeof *padded, error);
    if (!padded)
        return false;
    double *original = memcpy(padded + reach, values, length * sizeof *values), total = 1;
    for (size_t k = 1; k <= reach; k++) {
        padded[reach - k] = 2 * values[0] - values[k];
        original[last + k] = 2 * values[last] - values[last - k];
    }
    for (size_t k = 1; k <= reach; k++) {
        double weight = exp(-0.5 * (double)(k * k) / (sigma * sigma));
        const double *before = original - k, *after = original + k;
        for (size_t i = 0; i < length; i++)
            values[i] += weight * (before[i] + after[i]);
        total += 2 * weight;
    }
    for (size_t i = 0; i < length; i++)
        values[i] /= total;
    free(padded);
    return true;
}

bool pp_curve_smooth(pp_curve *curve, double sigma, pp_error *error)
{
    for (size_t channel = 0; channel < curve->channels; channel++)
        if (!pp_smooth(pp_curve_channel(curve, channel), curve->length, sigma, error))
            return false;
    return true;
}

void pp_derivative(const double *values, const double *t, size_t length, double *result)
{
    if (length == 0)
        return;
    size_t last = length - 1;
    double before = values[0], final = values[last] - values[last - (last > 0)];
    for (size_t i = 0; i < last; i++) {
        double change = values[i + 1] - before;
        before = values[i];
        result[i] = i ? change / 2 : change;
    }
    result[last] = final;
    /* From rows to seconds, in a pass of its own so that even steps need no division. */
    for (size_t i = 0; t && i < length; i++) {
        size_t low = i - (i > 0), high = i + (i < last);
        double span = t[high] - t[low];
        result[i] = span > 0 ? result[i] * (double)(high - low) / span : 0;
    }
}

void pp_standardise(double *values, size_t length)
{
    double mean = pp_mean(values, length), deviation = pp_deviation(values, length);
    double scale = deviation > 1e-12 * fabs(mean) ? 1 / deviation : 0;
    for (size_t i = 0; i < length; i++)
        values[i] = (values[i] - mean) * scale;
}
