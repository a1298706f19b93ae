/* The kernel estimate of curvature (McKeague, "A statistical model for signatures", "Kernel estimator"):
 * the turns of the tangent, averaged along the arc with the Epanechnikov kernel. */
#ifndef PP_CURVE_CURVATURE_H
#define PP_CURVE_CURVATURE_H

#include "curve/curve.h"

/* The share of a curve's length that serves as the bandwidth when none is given. */
#define PP_CURVATURE_BANDWIDTH 0.01

/* The direction of each of the length - 1 steps, in radians from +x towards +y and without jumps of a whole
 * turn. A step of no length takes the direction of its neighbour. */
void pp_curve_headings(const pp_curve *curve, double *headings);

/* Smooths `turns`, which happen at the rising arc lengths `at`, into turn per length at the same places. The
 * kernel reaches `bandwidth` each way, and is scaled up where it overhangs an end. Takes linear time. */
void pp_smooth_turns(const double *at, const double *turns, size_t count, double bandwidth,
                     double *curvature);

/* Signed curvature at each point, positive from +x towards +y. Each stroke and each move in the air is
 * estimated alone. The bandwidth is in the unit of x and y; 0 chooses it. */
bool pp_kernel_curvature(const pp_curve *curve, double bandwidth, double *curvature, pp_error *error);

#endif
