#include "match/prototype.h"

#include <math.h>

#include "base/memory.h"
#include "base/stats.h"
#include "curve/resample.h"
#include "match/alignment.h"

enum { MOST_CANDIDATES = 45 }; /* all pairs of ten */

/* A few examples may meet in a point by chance, so this share of the mean deviation is added to each. */
static const double deviation_floor = 0.25;

static pp_sequence outline(const pp_curve *curve)
{
    return (pp_sequence){curve->length, 2, curve->values, NULL};
}

static bool align(const pp_curve *a, const pp_curve *b, const pp_matching *how, double *distance,
                  pp_path *path, pp_error *error)
{
    pp_sequence one = outline(a), other = outline(b);
    return pp_match(&one, &other, how, distance, path, error);
}

/* The mean along the warping path, brought back to the mean number of points. */
static bool mean_of_pair(pp_curve *mean, const pp_curve *a, const pp_curve *b, const pp_matching *how,
                         pp_path *path, pp_error *error)
{
    double distance;
    pp_curve along = {0};
    bool ok = align(a, b, how, &distance, path, error) && pp_curve_alloc(&along, path->count, 2, error);
    for (size_t k = 0; k < along.length; k++) {
        pp_link link = path->links[k];
        along.t[k] = (link.a + link.b) / 2;
        for (size_t axis = 0; axis < 2; axis++)
            pp_curve_channel(&along, axis)[k] = (pp_value_at(pp_curve_channel(a, axis), link.a) +
                                                 pp_value_at(pp_curve_channel(b, axis), link.b)) /
                                                2;
    }
    ok = ok && pp_resample(mean, &along, &(pp_resampling){.count = (a->length + b->length) / 2}, error);
    pp_curve_free(&along);
    return ok;
}

/* Of the means of two, the one that is nearest to the remaining examples. Among many examples, only those
 * that were made close together are paired. */
static bool best_pair_mean(pp_curve *best, const pp_curve *examples, size_t count, const pp_matching *how,
                           pp_path *path, pp_error *error)
{
    pp_curve mean = {0};
    double least = INFINITY;
    bool ok = true;
    for (size_t apart = 1, tried = 0; apart < count; apart++) {
        for (size_t i = 0; ok && i + apart < count && tried++ < MOST_CANDIDATES; i++) {
            double total = 0, distance = 0;
            ok = mean_of_pair(&mean, &examples[i], &examples[i + apart], how, path, error);
            for (size_t k = 0; ok && k < count && total < least; k++) {
                if (k != i && k != i + apart) {
                    ok = align(&mean, &examples[k], how, &distance, NULL, error);
                    total += distance;
                }
            }
            if (ok && total < least) {
                least = total;
                ok = pp_curve_copy(best, &mean, error);
            }
        }
    }
    pp_curve_free(&mean);
    return ok;
}

/* Over the samples that meet one point of the prototype. */
typedef struct {
    double weight, x, y, squares, t, pen;
} sums;

static void gather(sums *points, const pp_curve *example, double weight, const pp_path *path)
{
    for (const pp_link *link = path->links; link < path->links + path->count; link++) {
        if (fabs(link->a - round(link->a)) > 1e-6)
            continue;
        double x = pp_value_at(pp_curve_channel(example, 0), link->b);
        double y = pp_value_at(pp_curve_channel(example, 1), link->b);
        sums *point = &points[(size_t)round(link->a)];
        point->weight += weight;
        point->x += weight * x;
        point->y += weight * y;
        point->squares += weight * (x * x + y * y);
        point->t += weight * (pp_value_at(example->t, link->b) - example->t[0]);
        point->pen += weight * pp_value_at(example->pen, link->b);
    }
}

static void average(pp_curve *prototype, const sums *points)
{
    double *stability = pp_curve_channel(prototype, PP_STABILITY);
    for (size_t i = 0; i < prototype->length; i++) {
        const sums *point = &points[i];
        double x = pp_curve_channel(prototype, PP_PROTOTYPE_X)[i] = point->x / point->weight;
        double y = pp_curve_channel(prototype, PP_PROTOTYPE_Y)[i] = point->y / point->weight;
        stability[i] = sqrt(fmax(point->squares / point->weight - x * x - y * y, 0));
        prototype->t[i] = fmax(point->t / point->weight, i ? prototype->t[i - 1] + 1e-4 : 0);
        prototype->pen[i] = point->pen / point->weight >= 0.5;
    }
    double least = deviation_floor * pp_mean(stability, prototype->length) + 1e-9;
    for (size_t i = 0; i < prototype->length; i++)
        stability[i] = 1 / (stability[i] + least);
    double mean = pp_mean(stability, prototype->length);
    for (size_t i = 0; i < prototype->length; i++)
        stability[i] /= mean;
}

bool pp_prototype_of(pp_curve *prototype, const pp_curve *examples, const double *weights, size_t count,
                     size_t originals, const pp_matching *how, pp_error *error)
{
    pp_curve mean = {0};
    pp_path path = {0};
    sums *points = NULL;
    bool ok = best_pair_mean(&mean, examples, originals, how, &path, error) &&
              (points = pp_alloc(mean.length, sizeof *points, error)) &&
              pp_curve_alloc(prototype, mean.length, PP_PROTOTYPE_CHANNELS, error);
    for (size_t i = 0; ok && i < count; i++) {
        double distance;
        if ((ok = align(&mean, &examples[i], how, &distance, &path, error)))
            gather(points, &examples[i], weights[i], &path);
    }
    if (ok)
        average(prototype, points);
    free(points);
    pp_path_free(&path);
    pp_curve_free(&mean);
    return ok;
}

/* Of the matched points as complex numbers: the real part is their plain correlation, and the modulus what
 * the best rotation makes of it. */
static void correlate(const pp_curve *a, const pp_curve *b, const pp_path *path, const double *weights,
                      double *real, double *imaginary)
{
    double total = 0, ax = 0, ay = 0, bx = 0, by = 0, aa = 0, bb = 0, dot = 0, cross = 0;
    for (const pp_link *link = path->links; link < path->links + path->count; link++) {
        double weight = weights ? pp_value_at(weights, link->a) : 1;
        double x = pp_value_at(pp_curve_channel(a, 0), link->a),
               y = pp_value_at(pp_curve_channel(a, 1), link->a);
        double u = pp_value_at(pp_curve_channel(b, 0), link->b),
               v = pp_value_at(pp_curve_channel(b, 1), link->b);
        total += weight;
        ax += weight * x;
        ay += weight * y;
        bx += weight * u;
        by += weight * v;
        aa += weight * (x * x + y * y);
        bb += weight * (u * u + v * v);
        dot += weight * (x * u + y * v);
        cross += weight * (x * v - y * u);
    }
    double size = sqrt((aa - (ax * ax + ay * ay) / total) * (bb - (bx * bx + by * by) / total));
    *real = size > 0 ? (dot - (ax * bx + ay * by) / total) / size : 0;
    *imaginary = size > 0 ? (cross - (ax * by - ay * bx) / total) / size : 0;
}

bool pp_prototype_measure(const pp_curve *prototype, const pp_curve *curve, const pp_matching *how,
                          double measures[PP_MEASURES], pp_path *path, pp_error *error)
{
    if (!align(prototype, curve, how, &measures[PP_RESIDUAL], path, error))
        return false;
    double real, imaginary;
    correlate(prototype, curve, path, pp_curve_channel(prototype, PP_STABILITY), &real, &imaginary);
    measures[PP_WEIGHTED] = fmax(1 - real, 0);
    correlate(prototype, curve, path, NULL, &real, &imaginary);
    measures[PP_PROCRUSTES] = fmax(1 - hypot(real, imaginary), 0);
    return true;
}
