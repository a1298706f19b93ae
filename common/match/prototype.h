/* The prototype of a set of planar curves, and three measures of a curve's distance from it (Munich 2000,
 * sections 3.5.3, 3.5.4 and 3.5.9). The curves are centred and alike in size and rotation. */
#ifndef PP_MATCH_PROTOTYPE_H
#define PP_MATCH_PROTOTYPE_H

#include "match/match.h"

/* A prototype's channels. Stability is the reciprocal of the examples' deviation there, with a mean of 1. */
enum { PP_PROTOTYPE_X, PP_PROTOTYPE_Y, PP_STABILITY, PP_PROTOTYPE_CHANNELS };

typedef enum {
    PP_RESIDUAL,   /* the distance after matching */
    PP_WEIGHTED,   /* 1 - the correlation of matched points, weighted by their stability */
    PP_PROCRUSTES, /* 1 - their correlation after the best translation, rotation and scaling */
    PP_MEASURES,
} pp_measure;

/* All `count` examples are aligned with the best mean of two among the first `originals`, which are two or
 * more, and averaged with their weights. */
bool pp_prototype_of(pp_curve *prototype, const pp_curve *examples, const double *weights, size_t count,
                     size_t originals, const pp_matching *how, pp_error *error);

/* Also leaves the alignment in `path`, with the prototype as a. */
bool pp_prototype_measure(const pp_curve *prototype, const pp_curve *curve, const pp_matching *how,
                          double measures[PP_MEASURES], pp_path *path, pp_error *error);

#endif
