/* Cuts a curve at its perceptually important points (Lalonde and Brault, sections II to IV).
 *
 * The curve is smoothed and resampled at equal distances. For each point, a first layer of neurons measures
 * how well the curve's two arms run along the point's normal, in a window that grows while both do. The
 * second layer sums the products of the pairs, and each group of active points has one winner. */
#ifndef PP_INK_IMPORTANCE_H
#define PP_INK_IMPORTANCE_H

#include "curve/curve.h"

/* Gives each point of the stroke its importance, from 0 to 1, and sets `wins` at the winners. `size` is the
 * extent of the figures that the stroke is one of: all lengths are shares of it. */
bool pp_importance(const pp_curve *stroke, double size, double *importance, bool *wins, pp_error *error);

#endif
