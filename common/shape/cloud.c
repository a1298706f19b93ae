#include "shape/cloud.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "curve/filter.h"
#include "curve/resample.h"

/* Strokes are sampled this many times more finely than the cloud. */
enum { FINENESS = 8, SAMPLES = FINENESS * PP_CLOUD_POINTS };

/* In radii of the signature. */
static const double FINE_SMOOTHING = 0.015, COURSE_SMOOTHING = 0.04, BEND_RADIUS = 0.7;

typedef struct {
    double at[SAMPLES], fine[2][SAMPLES], course[2][SAMPLES], turning[2][SAMPLES];
    size_t taken;
} sampler;

/* Centres and scales the curve, and replaces its times with the length of ink so far, which it returns. */
static double normalise(pp_curve *curve)
{
    double *x = pp_curve_channel(curve, 0), *y = pp_curve_channel(curve, 1), *arc = curve->t;
    double sum_x = 0, sum_y = 0, squares = 0;
    arc[0] = 0;
    for (size_t i = 1; i < curve->length; i++) {
        double step = curve->pen[i - 1] * curve->pen[i] * hypot(x[i] - x[i - 1], y[i] - y[i - 1]);
        double middle_x = (x[i] + x[i - 1]) / 2 - x[0], middle_y = (y[i] + y[i - 1]) / 2 - y[0];
        arc[i] = arc[i - 1] + step;
        sum_x += step * middle_x;
        sum_y += step * middle_y;
        squares += step * (middle_x * middle_x + middle_y * middle_y + step * step / 12);
    }
    double length = arc[curve->length - 1], mean_x = sum_x / length, mean_y = sum_y / length;
    double radius = sqrt(squares / length - mean_x * mean_x - mean_y * mean_y);
    if (!isnormal(radius))
        return 0;
    double centre_x = x[0] + mean_x, centre_y = y[0] + mean_y;
    for (size_t i = 0; i < curve->length; i++) {
        x[i] = (x[i] - centre_x) / radius;
        y[i] = (y[i] - centre_y) / radius;
        arc[i] /= radius;
    }
    return length / radius;
}

static void to_unit_tangents(double vectors[2][SAMPLES], size_t count)
{
    pp_derivative(vectors[0], NULL, count, vectors[0]);
    pp_derivative(vectors[1], NULL, count, vectors[1]);
    for (size_t i = 0; i < count; i++) {
        double speed = sqrt(vectors[0][i] * vectors[0][i] + vectors[1][i] * vectors[1][i]) + 1e-12;
        vectors[0][i] /= speed;
        vectors[1][i] /= speed;
    }
}

static bool add_stroke(pp_cloud *cloud, sampler *s, const pp_curve *curve, size_t first, size_t last,
                       pp_error *error)
{
    double step = (double)cloud->length / SAMPLES;
    size_t count = 0, start = s->taken;
    for (; s->taken < SAMPLES && ((double)s->taken + 0.5) * step <= curve->t[last]; s->taken++)
        s->at[count++] = ((double)s->taken + 0.5) * step;
    if (count == 0)
        return true;
    size_t first_kept = (FINENESS + FINENESS / 2 - start % FINENESS) % FINENESS;
    for (int axis = 0; axis < 2; axis++) {
        pp_interpolate(curve->t + first, pp_curve_channel(curve, axis) + first, last - first + 1, s->at,
                       count, s->fine[axis]);
        memcpy(s->course[axis], s->fine[axis], count * sizeof(double));
        if (!pp_smooth(s->fine[axis], count, FINE_SMOOTHING / step, error) ||
            !pp_smooth(s->course[axis], count, COURSE_SMOOTHING / step, error))
            return false;
        for (size_t i = first_kept; i < count; i += FINENESS)
            cloud->channels[PP_X + axis][(start + i) / FINENESS] = (float)s->fine[axis][i];
    }
    to_unit_tangents(s->fine, count);
    to_unit_tangents(s->course, count);
    for (int axis = 0; axis < 2; axis++)
        pp_derivative(s->course[axis], NULL, count, s->turning[axis]);

    for (size_t i = first_kept; i < count; i += FINENESS) {
        size_t point = (start + i) / FINENESS;
        double along_x = s->fine[0][i], along_y = s->fine[1][i];
        cloud->channels[PP_AXIS_X][point] = (float)(along_x * along_x - along_y * along_y);
        cloud->channels[PP_AXIS_Y][point] = (float)(2 * along_x * along_y);
        /* The bend's size approaches 1 in a sharp turn, so that cusps do not outweigh all else. */
        double scale = hypot(s->turning[0][i], s->turning[1][i]) + step / BEND_RADIUS;
        cloud->channels[PP_BEND_X][point] = (float)(s->turning[0][i] / scale);
        cloud->channels[PP_BEND_Y][point] = (float)(s->turning[1][i] / scale);
    }
    return true;
}

bool pp_cloud_from_record(pp_cloud *cloud, const pp_record *record, pp_error *error)
{
    *cloud = (pp_cloud){0};
    pp_curve curve = {0};
    sampler *s = pp_alloc(1, sizeof *s, error);
    bool ok = s && pp_curve_from_record(&curve, record, "x,y", error);
    if (ok && curve.length > 1)
        cloud->length = (float)normalise(&curve);
    if (ok && cloud->length > 0) {
        for (size_t first = 0, last; ok && first < curve.length; first = last + 1) {
            for (last = first; last + 1 < curve.length && curve.pen[last] * curve.pen[last + 1] > 0;)
                last++;
            ok = add_stroke(cloud, s, &curve, first, last, error);
        }
    }
    pp_curve_free(&curve);
    free(s);
    return ok;
}

void pp_cloud_turn(pp_cloud *to, const pp_cloud *from, double angle)
{
    *to = *from;
    for (int channel = 0; channel < PP_CLOUD_CHANNELS; channel += 2) {
        double turn = channel == PP_AXIS_X ? 2 * angle : angle;
        float cosine = (float)cos(turn), sine = (float)sin(turn);
        float *x = to->channels[channel], *y = to->channels[channel + 1];
        for (int i = 0; i < PP_CLOUD_POINTS; i++) {
            float turned_x = cosine * x[i] - sine * y[i];
            y[i] = sine * x[i] + cosine * y[i];
            x[i] = turned_x;
        }
    }
}
