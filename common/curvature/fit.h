/* McKeague's model fitted to a writer's curves: what verification and the plots need of the posterior. */
#ifndef PP_CURVATURE_FIT_H
#define PP_CURVATURE_FIT_H

#include "curvature/bootstrap.h"

/* Nothing but doubles, so that it can be stored as an array of them. */
typedef struct {
    pp_curvature_prior prior;
    double mean[PP_GRID], low[PP_GRID], high[PP_GRID]; /* of the curvature; 95% lie between the last two */
    double log_likelihood[PP_DRAWS], knots[PP_DRAWS], warp_spread[PP_DRAWS];
    double acceptance[PP_MOVES];
    pp_convergence convergence; /* the worst over those three series and the curvature at each place */
} pp_posterior_summary;

/* A zeroed struct is an empty one. */
typedef struct {
    pp_posterior_summary summary;
    pp_curve_draw *curves; /* the posterior means */
    pp_bootstrap *bootstrap;
} pp_curvature_fit;

/* The caller frees the fit, whatever the result. */
bool pp_curvature_fit_alloc(pp_curvature_fit *fit, size_t count, pp_error *error);
bool pp_fit_curvature(pp_curvature_fit *fit, const pp_headings *curves, size_t count, int sweeps,
                      unsigned long seed, pp_error *error);
void pp_curvature_fit_free(pp_curvature_fit *fit);

#endif
