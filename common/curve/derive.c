#include "curve/derive.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "curve/curvature.h"
#include "curve/filter.h"
#include "curve/resample.h"

enum { VX, VY, SPEED, DIRECTION, AX, AY, ACCELERATION, CURVATURE, ARC, AFFINE, CHANNELS };
enum { DIGITS = 7, MOST_DECIMALS = 12 };

static const char *const channel_names[CHANNELS] = {"vx", "vy",           "speed",     "direction", "ax",
                                                    "ay", "acceleration", "curvature", "arc",       "affine"};

bool pp_store_column(pp_record *record, const char *name, const double *values, pp_error *error)
{
    int column = pp_record_ensure_column(record, name, error);
    if (column < 0)
        return false;
    double least = INFINITY, most = -INFINITY;
    for (size_t row = 0; row < record->row_count; row++) {
        least = PP_MIN(values[row], least);
        most = PP_MAX(values[row], most);
    }
    double range = most > least ? most - least : 1;
    int decimals = (int)PP_CLAMP(DIGITS - ceil(log10(range)), 0, MOST_DECIMALS);
    for (size_t row = 0; row < record->row_count; row++)
        pp_record_row(record, row)[column] = pp_round(values[row], decimals);
    return true;
}

/* `other` is scratch space. */
static bool derive(const pp_curve *curve, int channel, double bandwidth, double *values, double *other,
                   pp_error *error)
{
    size_t length = curve->length;
    if (channel == CURVATURE)
        return pp_kernel_curvature(curve, bandwidth, values, error);
    if (channel == ARC || channel == AFFINE) {
        pp_curve_parameter(curve, channel == ARC ? PP_BY_ARC : PP_BY_AFFINE, values);
        return true;
    }
    bool of_y = channel == VY || channel == AY;
    pp_derivative(pp_curve_channel(curve, of_y), curve->t, length, values);
    if (channel == SPEED || channel == DIRECTION || channel == ACCELERATION) {
        pp_derivative(pp_curve_channel(curve, 1), curve->t, length, other);
        for (size_t i = 0; i < length; i++)
            values[i] = channel == DIRECTION ? atan2(other[i], values[i])
                                             : sqrt(values[i] * values[i] + other[i] * other[i]);
    }
    if (channel == AX || channel == AY || channel == ACCELERATION)
        pp_derivative(values, curve->t, length, values);
    return true;
}

static int find_channel(const char *name, size_t length)
{
    for (int channel = 0; channel < CHANNELS; channel++)
        if (strncmp(channel_names[channel], name, length) == 0 && !channel_names[channel][length])
            return channel;
    return -1;
}

bool pp_derive_columns(pp_record *record, const char *names, double bandwidth, pp_error *error)
{
    pp_curve curve = {0};
    double *values = pp_alloc(record->row_count, 2 * sizeof *values, error);
    bool ok = values && pp_curve_from_record(&curve, record, "x,y", error);
    for (names = strcmp(names, "all") == 0 ? PP_DERIVED_NAMES : names; ok && *names;
         names += strspn(names, ", ")) {
        size_t length = strcspn(names, ", ");
        int channel = find_channel(names, length);
        if (channel < 0)
            ok = pp_fail(error, "cannot derive '%.*s'; choose from " PP_DERIVED_NAMES, (int)length, names);
        else
            ok = derive(&curve, channel, bandwidth, values, values + curve.length, error) &&
                 pp_store_column(record, channel_names[channel], values, error);
        names += length;
    }
    free(values);
    pp_curve_free(&curve);
    return ok;
}
