#include "synth/path.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "curve/resample.h"

enum { AIR_KNOTS = 12, HEIGHT = 2 };

static const double STEP = 0.002, DOT_TIME = 0.02, RISE_TIME = 0.07, LONGEST_DURATION = 7200; /* seconds */
static const double QUICKEST_LIFT = 0.03, FASTEST_IN_AIR = 800; /* seconds; millimetres a second */
static const double USUAL_WIDTH = 60, WIDEST_WRITING = 2000;    /* millimetres */

static double complex point_of(const pp_curve *curve, size_t index)
{
    return pp_curve_channel(curve, 0)[index] + I * pp_curve_channel(curve, 1)[index];
}

static void set_point(pp_curve *curve, size_t index, double complex point)
{
    pp_curve_channel(curve, 0)[index] = creal(point);
    pp_curve_channel(curve, 1)[index] = cimag(point);
}

/* Centres the points and turns them into millimetres. Returns their extent. */
static double complex to_millimetres(pp_curve *curve, const char *unit, const pp_synth_scene *scene)
{
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (size_t axis = 0; axis < 2; axis++) {
        for (size_t i = 0; i < curve->length; i++) {
            low[axis] = fmin(low[axis], pp_curve_channel(curve, axis)[i]);
            high[axis] = fmax(high[axis], pp_curve_channel(curve, axis)[i]);
        }
    }
    double complex size = high[0] - low[0] + I * (high[1] - low[1]), centre = low[0] + I * low[1] + size / 2;
    double longer = fmax(fmax(creal(size), cimag(size)), 1e-9), scale = 1;
    if (scene->exact) {
        centre = (scene->width - 1 + I * (scene->height - 1)) / 2;
        scale = 1 / scene->scale;
    } else if (!isnan(scene->writing_width)) {
        scale = scene->writing_width / longer;
    } else if (!unit || strcmp(unit, "mm") != 0) {
        scale = USUAL_WIDTH / longer;
    }
    for (size_t i = 0; i < curve->length; i++)
        set_point(curve, i, (point_of(curve, i) - centre) * scale);
    return size * scale;
}

typedef struct {
    pp_curve *curve; /* NULL to count only */
    size_t count;
} knot_list;

static void add_knot(knot_list *knots, double time, double complex point, double pen)
{
    if (knots->curve) {
        knots->curve->t[knots->count] = time;
        knots->curve->pen[knots->count] = pen;
        set_point(knots->curve, knots->count, point);
    }
    knots->count++;
}

/* A shallow arc that starts and ends slowly. Returns the time that it needs beyond what it was given. */
static double invent_move(knot_list *knots, double start, double given, double complex from,
                          double complex to)
{
    double duration = fmax(given, QUICKEST_LIFT + cabs(to - from) / FASTEST_IN_AIR);
    for (int i = 1; i <= AIR_KNOTS; i++) {
        double part = i / (AIR_KNOTS + 1.0), way = part * part * (3 - 2 * part);
        add_knot(knots, start + part * duration, from + (to - from) * (way - 0.08 * I * sin(PP_PI * way)), 0);
    }
    return duration - given;
}

static void list_knots(knot_list *knots, const pp_curve *raw)
{
    double delay = -raw->t[0];
    for (size_t i = 0; i < raw->length; i++) {
        bool after_ink = i > 0 && raw->pen[i - 1] != 0,
             before_ink = i + 1 < raw->length && raw->pen[i + 1] != 0;
        if (raw->pen[i] == 0 && after_ink && before_ink) {
            delay += invent_move(knots, raw->t[i - 1] + delay, raw->t[i + 1] - raw->t[i - 1],
                                 point_of(raw, i - 1), point_of(raw, i + 1));
            continue;
        }
        add_knot(knots, raw->t[i] + delay, point_of(raw, i), raw->pen[i]);
        if (raw->pen[i] != 0 && !after_ink && !before_ink) {
            delay += DOT_TIME;
            add_knot(knots, raw->t[i] + delay, point_of(raw, i), 1);
        }
    }
}

static bool complete_moves(pp_curve *whole, const pp_curve *raw, pp_error *error)
{
    knot_list counted = {0}, knots = {whole, 0};
    list_knots(&counted, raw);
    if (!pp_curve_alloc(whole, counted.count, 3, error))
        return false;
    list_knots(&knots, raw);
    if (!(pp_curve_duration(whole) <= LONGEST_DURATION))
        return pp_fail(error, "it lasts %.3g s, and the limit is %g; t must be in seconds",
                       pp_curve_duration(whole), LONGEST_DURATION);
    return true;
}

/* The tip rises towards its usual height with the time from the nearest touch. */
static void add_heights(pp_curve *curve, double usual)
{
    double *height = pp_curve_channel(curve, HEIGHT), rise = STEP / RISE_TIME, level = usual;
    for (size_t i = 0; i < curve->length; i++)
        height[i] = level = curve->pen[i] != 0 ? 0 : level + rise * (usual - level);
    for (size_t i = curve->length; i-- > 0;)
        height[i] = level = fmin(height[i], level + rise * (usual - level));
}

static bool has_ink(const pp_curve *curve)
{
    for (size_t i = 0; i < curve->length; i++)
        if (curve->pen[i] != 0)
            return true;
    return false;
}

static bool build(pp_synth_path *path, pp_curve *raw, const char *unit, const pp_synth_scene *scene,
                  pp_error *error)
{
    if (raw->length == 0)
        return pp_fail(error, "there are no rows to film");
    if (has_ink(raw))
        pp_curve_trim_air(raw);
    path->size = to_millimetres(raw, unit, scene);
    if (!(cabs(path->size) + cabs(point_of(raw, 0)) <= WIDEST_WRITING))
        return pp_fail(error, "the writing spans more than %g mm; check x, y and the #unit", WIDEST_WRITING);
    pp_curve whole = {0};
    bool ok =
        complete_moves(&whole, raw, error) &&
        pp_resample(&path->curve, &whole, &(pp_resampling){.interpolation = PP_SPLINE, .step = STEP}, error);
    pp_curve_free(&whole);
    if (ok) {
        add_heights(&path->curve, scene->lift);
        path->duration = STEP * (double)(path->curve.length - 1);
    }
    return ok;
}

bool pp_synth_path_from_record(pp_synth_path *path, const pp_record *record, const pp_synth_scene *scene,
                               pp_error *error)
{
    pp_curve raw = {0};
    bool ok = pp_curve_from_record(&raw, record, "x,y", error);
    if (ok && !build(path, &raw, pp_header_get(&record->header, "unit"), scene, error))
        ok = pp_fail(error, "%s: %s", pp_header_id(&record->header), error->message);
    pp_curve_free(&raw);
    return ok;
}

void pp_synth_path_free(pp_synth_path *path)
{
    pp_curve_free(&path->curve);
}

pp_synth_tip pp_synth_path_at(const pp_synth_path *path, double time)
{
    const pp_curve *curve = &path->curve;
    double within = PP_CLAMP(time, 0, path->duration), index = within / STEP;
    size_t before = PP_MIN((size_t)index, curve->length - 1), after = PP_MIN(before + 1, curve->length - 1);
    double part = index - (double)before;
    return (pp_synth_tip){
        .at = point_of(curve, before) * (1 - part) + point_of(curve, after) * part,
        .height = pp_curve_channel(curve, HEIGHT)[before],
        .down = fabs(time - within) < 1e-9 && curve->pen[before] != 0 && curve->pen[after] != 0,
    };
}
