#include "match/match.h"

#include <math.h>

#include "base/memory.h"
#include "match/kernels.h"
#include "match/reference.h"
#include "match/region.h"

void pp_path_free(pp_path *path)
{
    free(path->links);
    *path = (pp_path){0};
}

bool pp_path_append(pp_path *path, double a, double b, pp_error *error)
{
    if (path->count == path->capacity &&
        !pp_reserve(&path->links, &path->capacity, path->count + 1, sizeof *path->links, error))
        return false;
    path->links[path->count++] = (pp_link){a, b};
    return true;
}

void pp_path_reverse(pp_path *path)
{
    for (size_t i = 0; i < path->count / 2; i++) {
        pp_link kept = path->links[i];
        path->links[i] = path->links[path->count - 1 - i];
        path->links[path->count - 1 - i] = kept;
    }
}

bool pp_match_check(const pp_sequence *a, const pp_sequence *b, const pp_matching *how, bool with_path,
                    pp_error *error)
{
    if (a->length == 0 || b->length == 0)
        return pp_fail(error, "a curve without points cannot be matched");
    if (a->channels == 0 || a->channels != b->channels)
        return pp_fail(error, "cannot match %zu channels with %zu", a->channels, b->channels);
    if (!(how->band >= 0 && how->penalty >= 0 && (how->slope == 0 || how->slope >= 1)))
        return pp_fail(error, "band and penalty cannot be negative, nor the slope below 1");
    if (how->method == PP_CDPM && (how->cost != PP_SQUARED || how->penalty != 0 || a->weights || b->weights))
        return pp_fail(error, "cdpm has the squared cost only, without weights or a penalty; use dpm");
    double limit = with_path ? PP_MAX_PATH_CELLS : PP_MAX_CELLS;
    if (pp_region_cells(how, a->length, b->length) > limit || PP_MAX(a->length, b->length) > PP_MAX_VALUES)
        return pp_fail(error, "%zu by %zu points is past the limit of %.0e cells%s; give a band, or resample",
                       a->length, b->length, limit, with_path ? " for a path" : "");
    return true;
}

bool pp_match(const pp_sequence *a, const pp_sequence *b, const pp_matching *how, double *distance,
              pp_path *path, pp_error *error)
{
    if (!pp_match_check(a, b, how, path, error))
        return false;
    *distance = NAN;
    bool ok = true;
    if (how->method == PP_CDPM && a->length > 1 && b->length > 1) {
        ok = pp_cdpm(a, b, how, distance, path, error);
    } else if (how->scalar && !path) {
        ok = pp_match_reference(a, b, how, distance, error);
    } else {
        if (PP_MAX(a->length, b->length) <= PP_FLOAT_POINTS)
            ok = pp_sweep_float(a, b, how, distance, path, error);
        if (ok && isnan(*distance))
            ok = pp_sweep_double(a, b, how, distance, path, error);
    }
    if (!ok)
        return false;
    return isfinite(*distance) ||
           pp_fail(error, "the distance is not a finite number; scale the values down");
}
