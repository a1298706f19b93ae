#include "verify/sketch.h"

#include <math.h>

#include "base/memory.h"
#include "base/number.h"
#include "curve/filter.h"
#include "curve/resample.h"
#include "match/match.h"

enum { POINTS = PP_SKETCH_POINTS, VELOCITY = 2 * POINTS, TRIED_TURNS = 8, REFINEMENTS = 2 };

static const pp_matching matching = {PP_DTW, PP_L1, .band = POINTS / 4.0, .penalty = 0.3};

static pp_sequence sequence_of(const pp_sketch *sketch)
{
    return (pp_sequence){POINTS, PP_SKETCH_CHANNELS, sketch->values, NULL};
}

bool pp_sketch_of(pp_sketch *sketch, const pp_signature *signature, pp_error *error)
{
    pp_curve smooth = {0}, few = {0};
    bool ok = pp_curve_copy(&smooth, &signature->curve, error);
    smooth.channels = 2;
    ok = ok && pp_curve_smooth(&smooth, 0.5 * (double)smooth.length / POINTS, error) &&
         pp_resample(&few, &smooth, &(pp_resampling){.count = POINTS}, error);
    if (ok) {
        double *vx = sketch->values + VELOCITY, *vy = vx + POINTS, total = 1e-12;
        for (size_t i = 0; i < VELOCITY; i++)
            sketch->values[i] = few.values[i];
        pp_derivative(sketch->values, NULL, POINTS, vx);
        pp_derivative(sketch->values + POINTS, NULL, POINTS, vy);
        for (size_t i = 0; i < POINTS; i++)
            total += sqrt(vx[i] * vx[i] + vy[i] * vy[i]);
        /* The root of the speed keeps a flourish from drowning the letters. */
        for (size_t i = 0; i < POINTS; i++) {
            double scale = 1 / sqrt((sqrt(vx[i] * vx[i] + vy[i] * vy[i]) + 1e-12) * total / POINTS);
            vx[i] *= scale;
            vy[i] *= scale;
        }
    }
    pp_curve_free(&smooth);
    pp_curve_free(&few);
    return ok;
}

static void turn_sketch(pp_sketch *sketch, double angle)
{
    double cosine = cos(angle), sine = sin(angle);
    for (double *x = sketch->values; x < sketch->values + PP_SKETCH_VALUES; x += 2 * POINTS) {
        for (size_t i = 0; i < POINTS; i++) {
            double old_x = x[i], *y = x + POINTS + i;
            x[i] = cosine * old_x - sine * *y;
            *y = sine * old_x + cosine * *y;
        }
    }
}

static bool match_turned(const pp_sketch *sketch, const pp_sketch *target, double angle, double *distance,
                         pp_path *path, pp_error *error)
{
    pp_sketch turned = *sketch;
    turn_sketch(&turned, angle);
    pp_sequence a = sequence_of(&turned), b = sequence_of(target);
    return pp_match(&a, &b, &matching, distance, path, error);
}

/* The least-squares angle between the linked points. */
static double fit_angle(const pp_sketch *sketch, const pp_sketch *target, const pp_path *path)
{
    double along = 0, across = 0;
    for (const pp_link *link = path->links; link < path->links + path->count; link++) {
        for (size_t plane = 0; plane < PP_SKETCH_VALUES; plane += 2 * (size_t)POINTS) {
            const double *a = sketch->values + plane + (size_t)link->a;
            const double *b = target->values + plane + (size_t)link->b;
            along += a[0] * b[0] + a[POINTS] * b[POINTS];
            across += a[0] * b[POINTS] - a[POINTS] * b[0];
        }
    }
    return atan2(across, along);
}

bool pp_sketch_find_turn(const pp_sketch *sketch, const pp_sketch *target, double *angle, double *distance,
                         pp_error *error)
{
    double least = INFINITY;
    *angle = 0;
    for (int turn = 0; turn < TRIED_TURNS; turn++) {
        double tried = 2 * PP_PI * turn / TRIED_TURNS;
        if (!match_turned(sketch, target, tried, distance, NULL, error))
            return false;
        if (*distance < least) {
            least = *distance;
            *angle = tried;
        }
    }
    pp_path path = {0};
    bool ok = true;
    for (int round = 0; ok && round < REFINEMENTS; round++) {
        ok = match_turned(sketch, target, *angle, distance, &path, error);
        *angle = ok ? fit_angle(sketch, target, &path) : 0;
    }
    pp_path_free(&path);
    return ok;
}

bool pp_sketches_store(pp_container *sections, const pp_enrolment *enrolment, pp_error *error)
{
    float values[PP_KEPT_SKETCHES * PP_SKETCH_VALUES];
    size_t count = 0, wanted = PP_MIN(enrolment->count, PP_KEPT_SKETCHES);
    if (enrolment->writer_count > 1 || !pp_is_pen_path(enrolment->references))
        wanted = 0;
    for (size_t k = 0; k < wanted; k++) {
        pp_signature signature = {0};
        pp_sketch sketch = {{0}};
        bool ok =
            pp_signature_prepare(&signature, enrolment->references + k * enrolment->count / wanted, error) &&
            (signature.unusable || pp_sketch_of(&sketch, &signature, error));
        pp_curve_free(&signature.curve);
        if (!ok)
            return false;
        for (size_t i = 0; !signature.unusable && i < PP_SKETCH_VALUES; i++)
            values[count++] = (float)sketch.values[i];
    }
    return pp_container_put_floats(sections, "sketches", values, count, error);
}

bool pp_sketches_restore(const pp_container *sections, pp_kept_sketches *kept, pp_error *error)
{
    size_t count = pp_container_count(sections, "sketches", sizeof(float[PP_SKETCH_VALUES]));
    kept->count = PP_MIN(count, PP_KEPT_SKETCHES);
    if (!pp_container_get_floats(sections, "sketches", kept->values, kept->count * PP_SKETCH_VALUES, error))
        return false;
    int wild = 0;
    for (size_t i = 0; i < kept->count * PP_SKETCH_VALUES; i++)
        wild |= fabsf(kept->values[i]) > 1e6F;
    return !wild || pp_container_fail(sections, "sketches", error);
}

/* Turns a kept sketch by the angle that fits the target's positions best, with no warping. */
static void unpack_facing(pp_sketch *sketch, const float *kept, const pp_sketch *target)
{
    for (size_t i = 0; i < PP_SKETCH_VALUES; i++)
        sketch->values[i] = kept[i];
    const double *a = sketch->values, *b = target->values;
    double along = 0, across = 0;
#pragma omp simd reduction(+ : along, across)
    for (size_t i = 0; i < POINTS; i++) {
        along += a[i] * b[i] + a[POINTS + i] * b[POINTS + i];
        across += a[i] * b[POINTS + i] - a[POINTS + i] * b[i];
    }
    turn_sketch(sketch, atan2(across, along));
}

bool pp_sketch_screen(const pp_sketch *sketch, const pp_kept_sketches *const *sets, size_t count,
                      double *distances, pp_error *error)
{
    enum { BATCH = 64 }; /* fits the cache, and is too little to start threads for */
    pp_sketch *batch = pp_alloc(BATCH, sizeof *batch, error);
    pp_sequence query = sequence_of(sketch), members[BATCH];
    size_t owners[BATCH], filled = 0;
    bool ok = batch;
    for (size_t set = 0; ok && set < count; set++) {
        distances[set] = INFINITY;
        for (size_t k = 0; k < sets[set]->count; k++, filled++) {
            unpack_facing(batch + filled, sets[set]->values + k * PP_SKETCH_VALUES, sketch);
            members[filled] = sequence_of(batch + filled);
            owners[filled] = set;
        }
        if (filled && (filled + PP_KEPT_SKETCHES > BATCH || set + 1 == count)) {
            double found[BATCH];
            ok = pp_match_all(&query, 1, members, filled, &matching, found, error);
            for (; ok && filled; filled--)
                distances[owners[filled - 1]] = fmin(distances[owners[filled - 1]], found[filled - 1]);
        }
    }
    free(batch);
    return ok;
}
