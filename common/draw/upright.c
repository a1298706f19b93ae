/* Two habits tell the direction. Writing advances to the right, though inside one compact character, such as
 * a Chinese one, it advances downwards as much. And strokes are pulled, rightwards and downwards, while the
 * pen goes back up through the air. Directions are complex numbers here, so that a turn is a product. */
#include "draw/upright.h"

#include <complex.h>
#include <math.h>

#include "base/memory.h"
#include "base/number.h"
#include "curve/resample.h"

enum { FEWEST_POINTS = 400 };

static const double TURNING_PER_LETTER = 3 * PP_PI;
static const double LETTERS_PER_STRIDE = 3;
static const double STROKE_WEIGHT = 1.5;
/* A clear line of writing is also levelled, if it slopes by more than handwriting does anyway. */
static const double CLEAR_LINE = 0.8, NATURAL_SLOPE = 15;

static bool read_path(pp_curve *path, const pp_layer *layer, pp_error *error)
{
    const pp_record *record = layer->record;
    int pen = pp_header_column(&record->header, "pen");
    size_t length = 0;
    for (size_t row = 0; row < record->row_count; row++)
        length += !isnan(pp_layer_value(layer, row, 0) + pp_layer_value(layer, row, 1));
    if (!pp_curve_alloc(path, length, 2, error))
        return false;
    for (size_t row = 0, at = 0; row < record->row_count; row++) {
        double x = pp_layer_value(layer, row, 0), y = pp_layer_value(layer, row, 1);
        if (isnan(x + y))
            continue;
        pp_curve_channel(path, 0)[at] = x;
        pp_curve_channel(path, 1)[at] = y;
        path->pen[at++] = pen < 0 || pp_record_row(record, row)[pen] != 0;
    }
    pp_curve_trim_air(path);
    return true;
}

static double complex unit(double complex vector)
{
    return cabs(vector) > 0 ? vector / cabs(vector) : 0;
}

/* Flourishes, dots and underlines come last and go any way, so early ink counts more. The mean is 1. */
static double weight_at(size_t index, size_t count)
{
    return 1.8 - 1.6 * (double)index / (double)count;
}

typedef struct {
    double complex *points; /* evenly along the ink */
    size_t count;
    double complex pull; /* the mean direction of its steps */
    double turning;
} ink_survey;

static void survey(ink_survey *ink, const pp_curve *path)
{
    double complex last_step = 0;
    for (size_t i = 0; i < path->length; i++) {
        if (path->pen[i] == 0)
            continue;
        double complex point = pp_curve_channel(path, 0)[i] + I * pp_curve_channel(path, 1)[i];
        if (ink->count > 0 && path->pen[i - 1] != 0) {
            double complex step = unit(point - ink->points[ink->count - 1]);
            ink->pull += step * weight_at(i, path->length);
            ink->turning += step * last_step != 0 ? fabs(carg(step * conj(last_step))) : 0;
            last_step = step;
        }
        ink->points[ink->count++] = point;
    }
    ink->pull /= fmax(1, (double)ink->count);
}

static double rotation_of(const ink_survey *ink)
{
    /* A stride is long enough to outweigh the letters' own shapes, and short against a line of a page. */
    double share = fmin(0.25, LETTERS_PER_STRIDE * TURNING_PER_LETTER / ink->turning);
    size_t stride = (size_t)(share * (double)ink->count);
    double complex advance = 0, axis = 0;
    for (size_t i = stride; i < ink->count; i++) {
        double complex move = unit(ink->points[i] - ink->points[i - stride]);
        advance += move * weight_at(i - stride, ink->count - stride) / (double)(ink->count - stride);
        axis += move * move / (double)(ink->count - stride);
    }
    double linearity = cabs(axis);
    double complex rightward =
        advance * cexp(-I * PP_PI / 4 * (1 - linearity)) + STROKE_WEIGHT * ink->pull * cexp(-I * PP_PI / 4);
    if (!(cabs(rightward) > 0))
        return 0;
    double heading = 90 * round(carg(rightward) / (PP_PI / 2));
    if (linearity > CLEAR_LINE) {
        double complex along = csqrt(axis);
        double line = carg(creal(along * conj(rightward)) > 0 ? along : -along) * 180 / PP_PI;
        heading = fabs(remainder(line, 90)) > NATURAL_SLOPE ? round(line) : 90 * round(line / 90);
    }
    return fmod(360 - heading, 360);
}

bool pp_upright_rotation(const pp_layer *layer, double *degrees, pp_error *error)
{
    pp_curve path = {0}, even = {0};
    ink_survey ink = {0};
    *degrees = 0;
    bool ok = read_path(&path, layer, error);
    if (ok && path.length > 2) {
        pp_resampling how = {.by = PP_BY_ARC, .count = PP_MAX(path.length, FEWEST_POINTS)};
        ok = pp_resample(&even, &path, &how, error);
        ink.points = ok ? pp_alloc(even.length, sizeof *ink.points, error) : NULL;
        ok = ink.points;
    }
    if (ink.points) {
        survey(&ink, &even);
        *degrees = rotation_of(&ink);
    }
    free(ink.points);
    pp_curve_free(&path);
    pp_curve_free(&even);
    return ok;
}
