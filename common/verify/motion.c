#include "verify/motion.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "curve/filter.h"
#include "curve/pose.h"

/* A derivative of position after a Gaussian of `sigma` steps. */
typedef struct {
    int order;
    double sigma;
} band;

static const band size_bands[PP_PROBE_AGILITY] = {{1, 1},   {2, 1.2}, {3, 1.5}, {3, 2.5},
                                                  {4, 1.5}, {4, 2.2}, {5, 2},   {5, 2.8}};
static const band guide_band = {1, 0.8}, side_band = {3, 1.4};
enum { SPEED = PP_PROBE_SIZES, ACCELERATION = PP_PROBE_SIZES + 1, SNAP = PP_PROBE_SIZES + 5 };

static const double tiny = 1e-12;

/* Scratch space: two vectors for each point, and the weight of each point, which sum to 1. */
typedef struct {
    size_t length;
    double *x, *y, *next_x, *next_y, *weights;
} workspace;

static double weighted_mean(const double *values, const workspace *work)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < work->length; i++)
        sum += work->weights[i] * values[i];
    return sum;
}

static double root_mean_square(const double *values, const workspace *work)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < work->length; i++)
        sum += work->weights[i] * values[i] * values[i];
    return sqrt(sum) + tiny;
}

static void divide(double *values, double divisor, size_t length)
{
    double factor = 1 / divisor;
    for (size_t i = 0; i < length; i++)
        values[i] *= factor;
}

static double normalise(double *values, const workspace *work)
{
    double size = root_mean_square(values, work);
    divide(values, size, work->length);
    return size;
}

static void standardise(double *values, const workspace *work)
{
    double mean = weighted_mean(values, work);
    for (size_t i = 0; i < work->length; i++)
        values[i] -= mean;
    /* An idle channel, such as the sideways motion in a straight line, is not blown up. */
    divide(values, root_mean_square(values, work) + 1e-3, work->length);
}

static double length_of(double x, double y)
{
    return sqrt(x * x + y * y);
}

static bool differentiate(const pp_curve *path, band how, double *x, double *y, pp_error *error)
{
    double *results[] = {x, y};
    for (size_t axis = 0; axis < 2; axis++) {
        memcpy(results[axis], pp_curve_channel(path, axis), path->length * sizeof *x);
        if (!pp_smooth(results[axis], path->length, how.sigma, error))
            return false;
        for (int order = 0; order < how.order; order++)
            pp_derivative(results[axis], NULL, path->length, results[axis]);
    }
    return true;
}

/* Leaves the velocity in work->x and work->y, with a root mean square of 1. */
static bool find_guides(pp_motion *motion, const workspace *work, pp_error *error)
{
    size_t length = work->length;
    double *vx = work->x, *vy = work->y, *ax = work->next_x, *ay = work->next_y,
           *guides = motion->guides.values;
    if (!differentiate(&motion->path, guide_band, vx, vy, error))
        return false;
    double pace = length_of(root_mean_square(vx, work), root_mean_square(vy, work));
    divide(vx, pace, length);
    divide(vy, pace, length);
    pp_derivative(vx, NULL, length, ax);
    pp_derivative(vy, NULL, length, ay);
    const double *contact = pp_curve_channel(&motion->path, PP_SIGNATURE_CONTACT);
#pragma omp simd
    for (size_t i = 0; i < length; i++) {
        double speed = length_of(vx[i], vy[i]), root = sqrt(speed + 1e-3);
        double push = length_of(ax[i], ay[i]) + 0.03;
        double heading_x = vx[i] / (speed + 0.05), heading_y = vy[i] / (speed + 0.05);
        double across = heading_x * ay[i] - heading_y * ax[i];
        guides[PP_GUIDE_VX * length + i] = vx[i] / root;
        guides[PP_GUIDE_VY * length + i] = vy[i] / root;
        guides[PP_GUIDE_HEADING_X * length + i] = heading_x;
        guides[PP_GUIDE_HEADING_Y * length + i] = heading_y;
        guides[PP_GUIDE_PUSH_X * length + i] = ax[i] / push;
        guides[PP_GUIDE_PUSH_Y * length + i] = ay[i] / push;
        guides[PP_GUIDE_SPEED * length + i] = speed;
        guides[PP_GUIDE_ROOT_SPEED * length + i] = sqrt(root);
        guides[PP_GUIDE_ALONG * length + i] = heading_x * ax[i] + heading_y * ay[i];
        guides[PP_GUIDE_ACROSS * length + i] = across / sqrt(fabs(across) + 1e-3);
        guides[PP_GUIDE_CONTACT * length + i] = 2 * contact[i];
    }
    for (size_t guide = 0; guide < PP_GUIDE_CONTACT; guide++)
        standardise(guides + guide * length, work);
    return true;
}

static bool find_side_jerk(pp_motion *motion, const workspace *work, pp_error *error)
{
    double *side = pp_curve_channel(&motion->probes, PP_PROBE_SIDE_JERK);
    if (!differentiate(&motion->path, side_band, work->next_x, work->next_y, error))
        return false;
    for (size_t i = 0; i < work->length; i++)
        side[i] = (work->x[i] * work->next_y[i] - work->y[i] * work->next_x[i]) /
                  (length_of(work->x[i], work->y[i]) + 0.05);
    normalise(side, work);
    return true;
}

static bool find_sizes(pp_motion *motion, const workspace *work, pp_error *error)
{
    double overall[PP_COUNT(size_bands)];
    for (size_t k = 0; k < PP_COUNT(size_bands); k++) {
        double *size = pp_curve_channel(&motion->probes, PP_PROBE_SIZES + k);
        if (!differentiate(&motion->path, size_bands[k], work->x, work->y, error))
            return false;
        for (size_t i = 0; i < work->length; i++)
            size[i] = length_of(work->x[i], work->y[i]);
        overall[k] = normalise(size, work);
    }
    motion->traits[PP_TRAIT_ACCELERATION] = log(overall[ACCELERATION] / overall[SPEED]);
    motion->traits[PP_TRAIT_SNAP] = log(overall[SNAP] / overall[SPEED]);
    return true;
}

static bool find_agility(pp_motion *motion, const workspace *work, pp_error *error)
{
    size_t length = work->length;
    double *agility = pp_curve_channel(&motion->probes, PP_PROBE_AGILITY), *speed = work->x;
    memcpy(agility, pp_curve_channel(&motion->probes, ACCELERATION), length * sizeof *agility);
    memcpy(speed, pp_curve_channel(&motion->probes, SPEED), length * sizeof *speed);
    if (!pp_smooth(agility, length, 2, error) || !pp_smooth(speed, length, 2, error))
        return false;
    for (size_t i = 0; i < length; i++)
        agility[i] /= fabs(speed[i]) + 0.3;
    return true;
}

static bool find_pressure(pp_motion *motion, const workspace *work, pp_error *error)
{
    size_t length = work->length;
    double *pressure = pp_curve_channel(&motion->probes, PP_PROBE_PRESSURE);
    double *change = pp_curve_channel(&motion->probes, PP_PROBE_PRESSURE_CHANGE);
    memcpy(pressure, pp_curve_channel(&motion->path, PP_SIGNATURE_PRESSURE), length * sizeof *pressure);
    divide(pressure, weighted_mean(pressure, work) + tiny, length);
    memcpy(change, pressure, length * sizeof *change);
    if (!pp_smooth(change, length, 1, error))
        return false;
    pp_derivative(change, NULL, length, change);
    normalise(change, work);
    return true;
}

static void weigh_points(pp_motion *motion, const workspace *work)
{
    const double *contact = pp_curve_channel(&motion->path, PP_SIGNATURE_CONTACT);
    double total = 0, air = 0;
    for (size_t i = 0; i < work->length; i++) {
        total += work->weights[i] = contact[i] + PP_AIR_WEIGHT;
        air += 1 - contact[i];
    }
    divide(work->weights, total, work->length);
    motion->traits[PP_TRAIT_DURATION] = log((double)work->length);
    motion->traits[PP_TRAIT_AIR_TIME] = log(air + 10);
}

bool pp_motion_of(pp_motion *motion, const pp_signature *signature, double angle, pp_error *error)
{
    size_t length = signature->curve.length;
    double *block = pp_alloc(5 * length, sizeof *block, error);
    bool ok = block && pp_curve_copy(&motion->path, &signature->curve, error) &&
              pp_curve_alloc(&motion->guides, length, PP_GUIDES, error) &&
              pp_curve_alloc(&motion->probes, length, PP_PROBES, error);
    if (ok) {
        workspace work = {
            length, block, block + length, block + 2 * length, block + 3 * length, block + 4 * length};
        pp_curve_transform(&motion->path, 0, 0, angle, 1);
        weigh_points(motion, &work);
        ok = find_guides(motion, &work, error) && find_side_jerk(motion, &work, error) &&
             find_sizes(motion, &work, error) && find_agility(motion, &work, error) &&
             find_pressure(motion, &work, error);
    }
    free(block);
    return ok;
}

void pp_motion_free(pp_motion *motion)
{
    pp_curve_free(&motion->path);
    pp_curve_free(&motion->guides);
    pp_curve_free(&motion->probes);
}
