/* Smoothing and differentiation of one channel. */
#ifndef PP_CURVE_FILTER_H
#define PP_CURVE_FILTER_H

#include "curve/curve.h"

/* A Gaussian of `sigma` points, in place; 0 changes nothing. The ends are continued by point reflection, so
 * they stay where they are, and so does a straight line. */
bool pp_smooth(double *values, size_t length, double sigma, pp_error *error);
bool pp_curve_smooth(pp_curve *curve, double sigma, pp_error *error);

/* Central differences, one-sided at the ends, against `t`, or against the index if that is NULL.
 * `result` may be `values`. */
void pp_derivative(const double *values, const double *t, size_t length, double *result);

/* To mean 0 and deviation 1. A constant channel becomes 0. */
void pp_standardise(double *values, size_t length);

#endif
