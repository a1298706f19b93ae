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
        return "no writing found; it must be sharp, and stand out from the paper";
    return NULL;
}

/* The share of the picture that is more than half as bright as its brightest place. */
static double bright_share(const pp_image *picture)
{
    enum { STRIDE = 3 };
    size_t counts[256] = {0}, total = 0, bright = 0;
    for (int y = 0; y < picture->height; y += STRIDE * STRIDE)
        for (int x = 0; x < picture->width; x += STRIDE, total++)
            counts[pp_image_row(picture, y)[x]]++;
    int brightest = 255;
    while (!counts[brightest])
        brightest--;
    for (int level = brightest / 2; level <= brightest; level++)
        bright += counts[level];
    return (double)bright / (double)total;
}

/* A dark picture is light writing if long, thin lines account for what is bright, and else a small sheet on a
 * desk. */
static bool find_ink(const pp_image *picture, pp_ink_mask *ink, pp_error *error)
{
    double bright = bright_share(picture);
    if (bright < MOST_COVERAGE) {
        pp_image negative;
        if (!pp_image_alloc(&negative, picture->width, picture->height, error))
            return false;
        for (int y = 0; y < picture->height; y++)
            for (int x = 0; x < picture->width; x++)
                pp_image_row(&negative, y)[x] = 255 - pp_image_row(picture, y)[x];
        bool ok = pp_binarise(&negative, ink, error);
        pp_image_free(&negative);
        double area = ink->coverage * ink->mask.width * ink->mask.height;
        if (!ok || (ink->coverage > 0.7 * bright && area > 6 * LEAST_LENGTH * pow(ink->stroke_width, 2)))
            return ok;
        pp_image_free(&ink->mask);
    }
    return pp_binarise(picture, ink, error);
}

bool pp_trace_scan(const pp_image *picture, pp_record *record, pp_error *error)
{
    pp_ink_mask ink = {0};
    pp_skeleton skeleton = {0};
    pp_scan_strokes strokes = {0};
    pp_header *header = &record->header;
    bool ok = pp_header_set(header, "unit", "px", error) &&
              pp_header_set(header, "order", "guessed", error) &&
              pp_header_add_columns(header, "t x y pen", error) && find_ink(picture, &ink, error);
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
