#include "verify/footage.h"

#include <math.h>

static const double stray_time = 0.12;  /* seconds of ink; more is always part of the signature */
static const double stray_share = 0.35; /* of the time from the first stray on */
static const double straightness = 0.8; /* the distance covered, over the length of the way */

bool pp_is_footage(const pp_header *header)
{
    return pp_header_column(header, "ink") >= 0 || pp_header_column(header, "p_down") >= 0;
}

bool pp_check_footage(const pp_record *record, pp_error *error)
{
    const pp_header *header = &record->header;
    int pen = pp_header_column(header, "pen");
    bool known = false, unknown = false;
    for (size_t row = 0; pen >= 0 && pp_is_footage(header) && !known && row < record->row_count; row++) {
        known = pp_record_row(record, row)[pen] > 0;
        unknown |= isnan(pp_record_row(record, row)[pen]);
    }
    return known || !unknown ||
           pp_fail(error, "%s: the pen state is unknown; pipe the record through penink first",
                   pp_header_id(header));
}

/* How many points at one end come before the signature. A stray stroke is brief, and the pen goes straight on
 * through it, where it would turn for a real dot. */
static size_t count_approach(const pp_curve *path, bool last)
{
    const double *x = pp_curve_channel(path, 0), *y = pp_curve_channel(path, 1);
    size_t end = last ? path->length - 1 : 0, approach = 0;
    double way = 0, ink_time = 0, time_since_ink = 0;
    for (size_t k = 1; k < path->length && ink_time < stray_time; k++) {
        size_t here = last ? end - k : k, before = last ? here + 1 : here - 1;
        double step = fabs(path->t[here] - path->t[before]);
        way += hypot(x[here] - x[before], y[here] - y[before]);
        if (path->pen[before] != 0 || time_since_ink > 0)
            time_since_ink += step;
        if (path->pen[here] == 0)
            continue;
        if (path->pen[before] != 0)
            ink_time += step;
        else if (ink_time <= stray_share * time_since_ink &&
                 hypot(x[here] - x[end], y[here] - y[end]) >= straightness * way)
            approach = k;
    }
    return approach;
}

void pp_trim_footage(pp_curve *path)
{
    size_t approach = count_approach(path, false);
    pp_curve_crop(path, approach, path->length - approach);
    pp_curve_crop(path, 0, path->length - count_approach(path, true));
    pp_curve_trim_air(path);
}
