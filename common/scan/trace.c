#include "scan/trace.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "curve/filter.h"
#include "curve/resample.h"
#include "scan/binarise.h"
#include "scan/follow.h"
#include "scan/rules.h"

static const double MOST_COVERAGE = 0.4;
static const double LEAST_LENGTH = 12; /* of all ink together, in stroke widths */
enum { MOST_BRANCHES = 100000, POINTS_PER_ROW = 2 };

static bool add_row(pp_record *record, const pp_ink_mask *ink, const pp_curve *curve, size_t at, double pen,
                    pp_error *error)
{
    double row[] = {pp_round((double)record->row_count * PP_DEFAULT_STEP, 2),
                    pp_round(pp_ink_mask_to_picture(ink, pp_curve_channel(curve, 0)[at]), 2),
                    pp_round(pp_ink_mask_to_picture(ink, pp_curve_channel(curve, 1)[at]), 2), pen};
    return pp_record_append(record, row, error);
}

/* Takes out the pixels' staircase, and leaves a multiple of POINTS_PER_ROW steps. */
static bool smooth_stroke(pp_curve *smooth, const pp_scan_stroke *stroke, double width, pp_error *error)
{
    pp_curve pixels = {0};
    bool ok = pp_curve_alloc(&pixels, stroke->count, 2, error);
    double length = 0;
    for (size_t i = 0; ok && i < stroke->count; i++) {
        pp_pixel at = stroke->pixels[i], before = stroke->pixels[i ? i - 1 : 0];
        pp_curve_channel(&pixels, 0)[i] = at.x;
        pp_curve_channel(&pixels, 1)[i] = at.y;
        length += sqrt(pow(at.x - before.x, 2) + pow(at.y - before.y, 2));
    }
    size_t steps = POINTS_PER_ROW * (size_t)fmax(ceil(length / POINTS_PER_ROW), 1);
    ok = ok && pp_resample(smooth, &pixels, &(pp_resampling){.by = PP_BY_ARC, .count = steps + 1}, error) &&
         pp_curve_smooth(smooth, fmax(0.5 * width, 1.5), error);
    pp_curve_free(&pixels);
    return ok;
}

static bool add_strokes(pp_record *record, const pp_ink_mask *ink, const pp_scan_strokes *strokes,
                        pp_error *error)
{
    pp_curve curve = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < strokes->count; i++) {
        ok = smooth_stroke(&curve, &strokes->items[i], ink->stroke_width, error) &&
             (i == 0 || add_row(record, ink, &curve, 0, 0, error));
        for (size_t at = 0; ok && at < curve.length; at += POINTS_PER_ROW)
            ok = add_row(record, ink, &curve, at, 1, error);
    }
    pp_curve_free(&curve);
    return ok;
}

static const char *flaw_of(const pp_ink_mask *ink, const pp_skeleton *skeleton)
{
    if (ink->coverage > MOST_COVERAGE || skeleton->branch_count > MOST_BRANCHES)
        return "the picture is too busy to be writing; crop it to the signature";
    if ((double)skeleton->pixel_count < LEAST_LENGTH * ink->stroke_width)
        return "no writing found; it must be sharp, and darker than the paper";
    return NULL;
}

bool pp_trace_scan(const pp_image *picture, pp_record *record, pp_error *error)
{
    pp_ink_mask ink = {0};
    pp_skeleton skeleton = {0};
    pp_scan_strokes strokes = {0};
    pp_header *header = &record->header;
    bool ok = pp_header_set(header, "unit", "px", error) &&
              pp_header_set(header, "order", "guessed", error) &&
              pp_header_add_columns(header, "t x y pen", error) && pp_binarise(picture, &ink, error);
    if (ok)
        pp_erase_rules(&ink.mask);
    ok = ok && pp_skeleton_find(&ink.mask, &skeleton, error);
    const char *flaw = ok ? flaw_of(&ink, &skeleton) : NULL;
    if (flaw)
        ok = pp_header_set(header, "unusable", flaw, error);
    else
        ok = ok && pp_follow_strokes(&skeleton, ink.stroke_width, &strokes, error) &&
             add_strokes(record, &ink, &strokes, error);
    pp_scan_strokes_free(&strokes);
    pp_skeleton_free(&skeleton);
    pp_image_free(&ink.mask);
    return ok;
}

bool pp_order_is_guessed(const pp_record *record)
{
    const char *order = pp_header_get(&record->header, "order");
    return order && strcmp(order, "guessed") == 0;
}
