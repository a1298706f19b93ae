#include "curvature/sampler.h"

#include <math.h>

#include "base/stats.h"

enum { HALVES = 2 * PP_CHAINS, LENGTH = PP_DRAWS / HALVES };

static double autocorrelation(const double *values, int lag, double variance)
{
    double squares = 0;
    for (const double *half = values; half < values + PP_DRAWS; half += LENGTH)
        for (int i = lag; i < LENGTH; i++)
            squares += pow(half[i] - half[i - lag], 2);
    return 1 - squares / (HALVES * (LENGTH - lag)) / (2 * variance);
}

pp_convergence pp_convergence_of(const double values[PP_DRAWS])
{
    double means[HALVES], within = 0;
    for (int half = 0; half < HALVES; half++) {
        means[half] = pp_mean(values + half * LENGTH, LENGTH);
        within += pow(pp_deviation(values + half * LENGTH, LENGTH), 2) / HALVES;
    }
    double variance = within + pow(pp_deviation(means, HALVES), 2) * HALVES / (HALVES - 1);
    if (variance < 1e-20)
        return (pp_convergence){1, PP_DRAWS};

    /* Summed until noise takes over, which shows as a negative pair. */
    double sum = 0;
    for (int lag = 1; lag + 1 < LENGTH; lag += 2) {
        double pair = autocorrelation(values, lag, variance) + autocorrelation(values, lag + 1, variance);
        if (pair < 0)
            break;
        sum += pair;
    }
    return (pp_convergence){sqrt(variance / fmax(within * LENGTH / (LENGTH - 1), 1e-6 * variance)),
                            PP_DRAWS / (1 + 2 * sum)};
}
