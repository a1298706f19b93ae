/* McKeague's Bayesian bootstrap ("Signature verification").
 *
 * A round simulates one trace for each reference from one posterior draw. D is a curve's least mean angle to
 * the traces of a round, and D* the same for a further simulated curve. The p-value ranks a curve's mean D
 * over the rounds among the means of D*, which makes it uniform for a curve from the model. */
#ifndef PP_CURVATURE_BOOTSTRAP_H
#define PP_CURVATURE_BOOTSTRAP_H

#include "curvature/sampler.h"

enum { PP_NULL_CURVES = 999, PP_MOST_ROUNDS = 40 };

/* Headings in revolutions, with their cosines and sines. */
typedef struct {
    float heading[PP_STEPS], cosine[PP_STEPS], sine[PP_STEPS];
} pp_tangents;

typedef struct {
    float mean[PP_NULL_CURVES];   /* each simulated curve's mean D* */
    float single[PP_NULL_CURVES]; /* its D* in one round */
} pp_null_distances;

typedef struct {
    size_t rounds, references;
    pp_null_distances null;
    pp_tangents traces[]; /* round after round */
} pp_bootstrap;

void pp_tangents_from(pp_tangents *tangents, const pp_headings *headings);
/* The mean of a's direction less b's, in radians. It is taken out before two curves are compared. */
float pp_tangents_rotation(const pp_tangents *a, const pp_tangents *b);

/* Zeroed but for its sizes. The caller frees it. */
pp_bootstrap *pp_bootstrap_new(size_t references, pp_error *error);
bool pp_bootstrap_simulate(pp_bootstrap *bootstrap, const pp_posterior *posterior, const pp_headings *curves,
                           unsigned long seed, pp_error *error);

/* D in each round, in radians. Returns their mean. */
double pp_bootstrap_distances(const pp_bootstrap *bootstrap, const pp_tangents *curve, double *distances);
double pp_bootstrap_p_value(const pp_bootstrap *bootstrap, double mean_distance);

#endif
