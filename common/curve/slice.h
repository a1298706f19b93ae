/* A copy of part of a curve, at a cost that does not grow with the rest. */
#ifndef PP_CURVE_SLICE_H
#define PP_CURVE_SLICE_H

#include "curve/curve.h"

/* `to` is not `from`. */
bool pp_curve_slice(pp_curve *to, const pp_curve *from, size_t first, size_t count, pp_error *error);

#endif
