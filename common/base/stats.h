/* Statistics of arrays without NaN. Each gives NAN for an empty array. */
#ifndef PP_BASE_STATS_H
#define PP_BASE_STATS_H

#include <stddef.h>

/* The MAD of normal data, times this, is its standard deviation. */
#define PP_MAD_TO_DEVIATION 1.4826

double pp_mean(const double *values, size_t count);
/* The standard deviation, dividing by the count. */
double pp_deviation(const double *values, size_t count);

/* These two reorder the values, in linear time. A quantile lies between its two nearest ranks. */
double pp_quantile(double *values, size_t count, double fraction);
double pp_median(double *values, size_t count);

/* The median absolute deviation from `centre`. Overwrites the values with their deviations. */
double pp_mad(double *values, size_t count, double centre);

/* Into rising order. */
void pp_sort(double *values, size_t count);

#endif
