#include "curve/slice.h"

bool pp_curve_slice(pp_curve *to, const pp_curve *from, size_t first, size_t count, pp_error *error)
{
    if (!pp_curve_alloc(to, count, from->channels, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        to->t[i] = from->t[first + i];
        to->pen[i] = from->pen[first + i];
        for (size_t channel = 0; channel < from->channels; channel++)
            pp_curve_channel(to, channel)[i] = pp_curve_channel(from, channel)[first + i];
    }
    return true;
}
