/* Columns that follow from a trajectory's position and time. See sigparam(1). */
#ifndef PP_CURVE_DERIVE_H
#define PP_CURVE_DERIVE_H

#include "curve/curve.h"

#define PP_DERIVED_NAMES "vx,vy,speed,direction,ax,ay,acceleration,curvature,arc,affine"

/* Adds or replaces the columns of a list such as "speed,curvature", or "all". For the bandwidth see
 * pp_kernel_curvature(). */
bool pp_derive_columns(pp_record *record, const char *names, double bandwidth, pp_error *error);

/* Adds or replaces a column, rounding the values to seven digits of their range. */
bool pp_store_column(pp_record *record, const char *name, const double *values, pp_error *error);

#endif
