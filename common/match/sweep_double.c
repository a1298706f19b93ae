#define PP_REAL double
#include "match/sweep.h"

bool pp_sweep_double(const pp_sequence *a, const pp_sequence *b, const pp_matching *how, double *distance,
                     pp_path *path, pp_error *error)
{
    return sweep(a, b, how, distance, path, error);
}
