/* Error rates of a verifier from its scores (Munich 2000, sections 3.4.1 and 3.5.5).
 *
 * A score up to the threshold is accepted, so tied scores change sides together, and INFINITY never does.
 * Each distinct score gives one operating point. The equal error rate is where the straight lines between
 * those points cross FAR = FRR. All rates are fractions. */
#ifndef PP_MATCH_RATES_H
#define PP_MATCH_RATES_H

#include <stddef.h>

#include "base/error.h"

typedef struct {
    double score; /* not NaN */
    size_t writer;
    bool genuine;
} pp_trial;

typedef struct {
    double threshold; /* halfway to the next score */
    double far, frr;
} pp_operating_point;

/* With its 95% interval, from drawing the writers with replacement; NAN without resamples or a second writer.
 */
typedef struct {
    double value, low, high;
} pp_estimate;

/* A zeroed struct is empty. */
typedef struct {
    size_t genuine_count, forgery_count;
    pp_estimate eer;
    pp_estimate writer_eer;     /* the mean over the writers with both kinds of trial, or NAN */
    double threshold;           /* of the operating point that is nearest to the equal error rate */
    pp_operating_point *points; /* the DET curve, starting from the point that accepts nothing */
    size_t point_count;
} pp_rates;

/* Sorts the trials, which must be of both kinds, and renumbers their writers. The intervals are repeatable.
 */
bool pp_rates_of(pp_rates *rates, pp_trial *trials, size_t count, size_t resamples, pp_error *error);
void pp_rates_free(pp_rates *rates);

/* The operating point with the fewest false rejections whose FAR is at most `far`. */
pp_operating_point pp_rates_at_far(const pp_rates *rates, double far);

#endif
