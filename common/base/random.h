/* Seeded random numbers, from GSL. */
#ifndef PP_BASE_RANDOM_H
#define PP_BASE_RANDOM_H

#include <gsl/gsl_rng.h>

#include "base/error.h"

/* Release it with gsl_rng_free(). Switches off GSL's error handler, which would abort. */
gsl_rng *pp_random_new(const gsl_rng_type *type, unsigned long seed, pp_error *error);

#endif
