/* Duplicate examples (Munich 2000, section 3.4.2): the signature as another capture might have given it, with
 * its samples at other instants and its width and height a little changed. */
#ifndef PP_CURVE_DUPLICATE_H
#define PP_CURVE_DUPLICATE_H

#include "curve/curve.h"

/* The range of factors for x and for y. */
typedef struct {
    double low[2], high[2];
} pp_stretch;

/* From the smallest example over the mean size to the largest over it. */
pp_stretch pp_stretch_of(const pp_curve *examples, size_t count);

/* Duplicate `number`, from 1. Successive numbers cover the shifts and the factors evenly, without chance. */
bool pp_duplicate(pp_curve *to, const pp_curve *from, const pp_stretch *stretch, size_t number,
                  pp_error *error);

#endif
