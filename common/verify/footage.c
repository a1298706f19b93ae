#include "verify/footage.h"

#include <math.h>

#include "base/memory.h"

enum { MOST_STRAYS = 8 };

static const double stray_time = 0.25; /* seconds of ink; more is always part of the signature */
static const double stray_gap = 0.35;  /* of the diagonal of the remaining ink's box */

typedef struct {
    double low[2], high[2];
} box;

bool pp_is_footage(const pp_header *header)
{
    return pp_header_column(header, "ink") >= 0 || pp_header_column(header, "p_down") >= 0;
}

static box box_of_ink(const pp_curve *path, size_t first, size_t end)
{
    box b = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t axis = 0; axis < 2; axis++) {
        const double *values = pp_curve_channel(path, axis);
        for (size_t i = first; i < end; i++) {
            if (path->pen[i] != 0) {
                b.low[axis] = PP_MIN(b.low[axis], values[i]);
                b.high[axis] = PP_MAX(b.high[axis], values[i]);
            }
        }
    }
    return b;
}

static bool lies_apart(box stroke, box rest)
{
    double gaps[2];
    for (size_t axis = 0; axis < 2; axis++)
        gaps[axis] = fmax(0, fmax(stroke.low[axis] - rest.high[axis], rest.low[axis] - stroke.high[axis]));
    return hypot(gaps[0], gaps[1]) >
           stray_gap * hypot(rest.high[0] - rest.low[0], rest.high[1] - rest.low[1]);
}

/* The k-th point from one end. */
static size_t from_end(const pp_curve *path, bool last, size_t k)
{
    return last ? path->length - 1 - k : k;
}

/* How many points at one end belong to brief strokes far from all the other ink. */
static size_t count_strays(const pp_curve *path, bool last)
{
    size_t strays = 0, length = path->length, tries = 0;
    double ink_time = 0;
    for (size_t k = 1; k < length && ink_time < stray_time && tries < MOST_STRAYS; k++) {
        size_t here = from_end(path, last, k), before = from_end(path, last, k - 1);
        if (path->pen[before] == 0)
            continue;
        if (path->pen[here] != 0) {
            ink_time += fabs(path->t[here] - path->t[before]);
            continue;
        }
        size_t split = last ? length - k : k;
        box early = box_of_ink(path, 0, split), late = box_of_ink(path, split, length);
        if (last ? lies_apart(late, early) : lies_apart(early, late))
            strays = k;
        tries++;
    }
    return strays;
}

void pp_trim_footage(pp_curve *path)
{
    pp_curve_trim_air(path);
    size_t early = count_strays(path, false);
    pp_curve_crop(path, early, path->length - early);
    pp_curve_trim_air(path);
    pp_curve_crop(path, 0, path->length - count_strays(path, true));
    pp_curve_trim_air(path);
}
