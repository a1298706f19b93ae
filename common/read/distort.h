/* Random variations of a training word, as other hands and a camera would produce them. */
#ifndef PP_READ_DISTORT_H
#define PP_READ_DISTORT_H

#include <gsl/gsl_rng.h>

#include "curve/curve.h"

/* `source` is that of pp_word_source(). */
bool pp_word_distort(pp_curve *to, const pp_curve *from, unsigned source, gsl_rng *random, pp_error *error);

#endif
