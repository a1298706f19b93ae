#include "base/random.h"

#include <gsl/gsl_errno.h>

gsl_rng *pp_random_new(const gsl_rng_type *type, unsigned long seed, pp_error *error)
{
    gsl_set_error_handler_off();
    gsl_rng *random = gsl_rng_alloc(type);
    if (random)
        gsl_rng_set(random, seed);
    else
        pp_error_set(error, "out of memory");
    return random;
}
