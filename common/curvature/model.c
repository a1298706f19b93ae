#include "curvature/model.h"

#include <math.h>

#include "curve/curvature.h"
#include "curve/resample.h"

bool pp_headings_from_record(pp_headings *headings, const pp_record *record, bool *usable, pp_error *error)
{
    pp_curve raw = {0}, even = {0};
    bool ok = pp_curve_from_record(&raw, record, "x,y", error);
    if (ok)
        pp_curve_trim_air(&raw);
    *usable = false;
    for (size_t i = 1; ok && i < raw.length; i++)
        for (size_t axis = 0; axis < 2; axis++)
            *usable |= raw.length > 2 && pp_curve_channel(&raw, axis)[i] != pp_curve_channel(&raw, axis)[0];
    if (*usable) {
        pp_resampling how = {.by = PP_BY_ARC, .interpolation = PP_SPLINE, .count = PP_GRID};
        ok = pp_resample(&even, &raw, &how, error);
        if (ok)
            pp_curve_headings(&even, headings->at);
        *usable = ok && isfinite(headings->at[PP_STEPS - 1]);
    }
    pp_curve_free(&raw);
    pp_curve_free(&even);
    return ok;
}

void pp_warp_from_log_slopes(pp_warp *warp, const double log_slopes[PP_WARP_PIECES])
{
    warp->at[0] = 0;
    for (int piece = 0; piece < PP_WARP_PIECES; piece++)
        warp->at[piece + 1] = warp->at[piece] + exp(log_slopes[piece]);
    for (int piece = 1; piece <= PP_WARP_PIECES; piece++)
        warp->at[piece] /= warp->at[PP_WARP_PIECES];
}

void pp_expected_turns(const double curvature[PP_GRID], const pp_warp *warp, double turns[PP_STEPS])
{
    enum { RUN = PP_STEPS / PP_WARP_PIECES };
    for (int piece = 0; piece < PP_WARP_PIECES; piece++) {
        double start = warp->at[piece], slope = (warp->at[piece + 1] - start) / RUN;
        for (int i = 0; i < RUN; i++)
            turns[piece * RUN + i] = pp_table_at(curvature, PP_STEPS, start + slope * i) / PP_STEPS;
    }
    turns[0] = 0;
}
