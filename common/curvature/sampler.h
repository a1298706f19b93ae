/* Draws from the posterior of McKeague's model by Metropolis-within-Gibbs: random walks for the noise and
 * the warps' slopes, and births, deaths and shifts for the knots (after Geyer and Moller, as he cites them).
 */
#ifndef PP_CURVATURE_SAMPLER_H
#define PP_CURVATURE_SAMPLER_H

#include <gsl/gsl_rng.h>

#include "curvature/model.h"

enum { PP_CHAINS = 4, PP_CHAIN_DRAWS = 100, PP_DRAWS = PP_CHAINS * PP_CHAIN_DRAWS };

typedef enum { PP_BIRTH, PP_DEATH, PP_SHIFT, PP_SLOPE, PP_NOISE, PP_MOVES } pp_move;

typedef struct {
    pp_warp warp;
    double noise;
} pp_curve_draw;

typedef struct {
    double curvature[PP_GRID];
    double log_likelihood, knots, warp_spread;
    pp_curve_draw *curves;
} pp_draw;

typedef struct {
    pp_draw draws[PP_DRAWS]; /* chain after chain */
    double acceptance[PP_MOVES];
    size_t curve_count;
    pp_curve_draw storage[];
} pp_posterior;

/* Each chain makes `sweeps` sweeps, at least 2 * PP_CHAIN_DRAWS, and discards the first half. The result
 * depends on the seed and not on the number of threads; the caller frees it. */
pp_posterior *pp_sample_posterior(const pp_curvature_prior *prior, const pp_headings *curves,
                                  const pp_warp *warps, size_t count, int sweeps, unsigned long seed,
                                  pp_error *error);

/* A generator for one of the streams of a seed, to be released by gsl_rng_free(). */
gsl_rng *pp_random_stream(unsigned long seed, int stream, pp_error *error);

/* Of one number over all draws: Gelman and Rubin's R-hat on the chains' halves, near 1 once they agree, and
 * the effective number of independent draws. */
typedef struct {
    double rhat, effective_draws;
} pp_convergence;

pp_convergence pp_convergence_of(const double values[PP_DRAWS]);

#endif
