/* Global features: a signature as some twenty statistics (Rohlik, sections 5.2.1 and 5.2.3). There is one
 * list for trajectories, which ignores position, size and rotation, and one for sensor pens. Sizes are
 * logarithms, so that a difference is a ratio. See penpipe-sensors(7). */
#ifndef PP_CURVE_FEATURES_H
#define PP_CURVE_FEATURES_H

#include "curve/gesture.h"

enum { PP_FEATURES = 22, PP_COUPLED = 6, PP_COUPLINGS = PP_COUPLED * PP_COUPLED };

typedef struct {
    size_t count;
    const char *const *names;
    double values[PP_FEATURES]; /* NAN where the pen lacks a sensor; all NAN if the record is unusable */

    /* Between the gesture's first channels: in row i and column j >= i their mean product; below the diagonal
     * the rate at which the pair sweeps out area, which tells which of them leads. */
    double couplings[PP_COUPLINGS];

    const char *unusable; /* a constant string that says why there are no values, or NULL */
} pp_features;

bool pp_features_of(pp_features *features, const pp_record *record, pp_error *error);
bool pp_features_of_gesture(pp_features *features, const pp_gesture *gesture, pp_error *error);

#endif
