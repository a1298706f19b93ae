#include "verify/imprint.h"

#include <math.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "curve/filter.h"
#include "curve/pose.h"
#include "curve/resample.h"
#include "curve/sensor.h"
#include "scan/trace.h"
#include "shape/compare.h"
#include "verify/signature.h"

enum { POINTS = PP_IMPRINT_POINTS, CONTACT = 2 * POINTS, OVERSAMPLING = 4, ROUNDS = 6, MARGIN = 3 };

/* Two real signatures have not been seen nearer than 0.03, and a copy at 30 Hz is rarely beyond 0.02. */
static const double least_limit = 0.01, usual_limit = 0.016, greatest_limit = 0.025;
static const double fragment_limit = 2e-4;
static const double least_blur = 0.025; /* seconds: what resampling at a camera's rate may take away */

/* Any two mixtures of a sensor pen's channels tell its records apart. */
static bool read_plane(pp_curve *curve, const pp_record *record, pp_error *error)
{
    if (!pp_is_sensor(&record->header))
        return pp_curve_from_record(curve, record, "x,y", error);
    if (!pp_sensor_channels(curve, record, error))
        return false;
    for (size_t i = 0; i < curve->length; i++) {
        for (size_t channel = 2; channel < curve->channels; channel++)
            pp_curve_channel(curve, channel % 2)[i] += pp_curve_channel(curve, channel)[i];
        curve->pen[i] = 1;
    }
    curve->channels = 2;
    return true;
}

static void condense(pp_imprint *imprint, pp_curve *fine)
{
    pp_pose pose = pp_curve_pose(fine);
    if (!isnormal(pose.radius))
        return;
    pp_curve_transform(fine, pose.x, pose.y, 0, 1 / pose.radius);
    for (size_t i = 0; i < fine->length; i++) {
        float *point = imprint->values + i / OVERSAMPLING;
        point[0] += (float)(pp_curve_channel(fine, 0)[i] / OVERSAMPLING);
        point[POINTS] += (float)(pp_curve_channel(fine, 1)[i] / OVERSAMPLING);
        point[CONTACT] += (float)(fine->pen[i] / OVERSAMPLING);
    }
}

bool pp_imprint_of(pp_imprint *imprint, const pp_record *record, pp_error *error)
{
    pp_curve curve = {0}, fine = {0};
    *imprint = (pp_imprint){0};
    bool ok = read_plane(&curve, record, error);
    if (ok)
        pp_curve_trim_air(&curve);
    if (ok && curve.length > 1) {
        size_t count = (size_t)POINTS * OVERSAMPLING;
        double blur = PP_CLAMP(least_blur / pp_curve_duration(&curve) * POINTS, 0.8, 4) * OVERSAMPLING;
        pp_resampling how = {PP_BY_TIME, pp_interpolation_for(&curve, least_blur), .count = count};
        ok = pp_resample(&fine, &curve, &how, error) && pp_curve_smooth(&fine, blur, error) &&
             pp_smooth(fine.pen, count, blur, error);
        if (ok)
            condense(imprint, &fine);
    }
    pp_curve_free(&curve);
    pp_curve_free(&fine);
    return ok;
}

typedef double series[POINTS];

PP_INLINE double product(const series weights, const series one, const series other)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < POINTS; i++)
        sum += weights[i] * one[i] * other[i];
    return sum;
}

/* Takes from each later series what each of the first `bases` explains. */
PP_INLINE void orthogonalise(const series weights, series *all, size_t bases, size_t count)
{
    for (size_t base = 0; base < bases; base++) {
        double norm = product(weights, all[base], all[base]) + 1e-9;
        for (size_t later = base + 1; later < count; later++) {
            double factor = product(weights, all[base], all[later]) / norm;
            for (size_t i = 0; i < POINTS; i++)
                all[later][i] -= factor * all[base][i];
        }
    }
}

PP_INLINE double value_at(const float *values, double place)
{
    place = PP_CLAMP(place, 0, POINTS - 1.001);
    int i = (int)place;
    return values[i] + (place - i) * (values[i + 1] - values[i]);
}

/* One Gauss-Newton step on the delays of the two ends. Returns the distance before it. */
PP_WIDE static double fit_delays(const pp_imprint *suspect, const pp_imprint *original, double delays[2])
{
    enum { ONES, SUSPECT, TARGET = SUSPECT + 2, EARLY = TARGET + 2, LATE = EARLY + 2, SERIES = LATE + 2 };
    series weights, all[SERIES];
    for (int i = 0; i < POINTS; i++) {
        double late = (double)i / (POINTS - 1), place = i + delays[0] * (1 - late) + delays[1] * late;
        bool inside = i >= MARGIN && i < POINTS - MARGIN && place >= MARGIN && place < POINTS - MARGIN;
        double contact = value_at(original->values + CONTACT, place) * suspect->values[CONTACT + i];
        weights[i] = inside ? contact * contact : 0;
        all[ONES][i] = 1;
        for (size_t axis = 0; axis < 2; axis++) {
            const float *target = original->values + axis * POINTS;
            double slope = value_at(target, place + 0.5) - value_at(target, place - 0.5);
            all[SUSPECT + axis][i] = suspect->values[axis * POINTS + i];
            all[TARGET + axis][i] = value_at(target, place);
            all[EARLY + axis][i] = slope * (1 - late);
            all[LATE + axis][i] = slope * late;
        }
    }
    double total = product(weights, all[ONES], all[ONES]);
    orthogonalise(weights, all, TARGET, SERIES);
    double sums[3][3]; /* among the residue and the effects of the two delays */
    for (size_t a = 0; a < 3; a++)
        for (size_t b = a; b < 3; b++)
            sums[a][b] = product(weights, all[TARGET + 2 * a], all[TARGET + 2 * b]) +
                         product(weights, all[TARGET + 2 * a + 1], all[TARGET + 2 * b + 1]);
    double determinant = sums[1][1] * sums[2][2] - sums[1][2] * sums[1][2];
    if (!(total > POINTS / 16.0 && determinant > 1e-12 && determinant < INFINITY && sums[0][0] < INFINITY))
        return INFINITY;
    delays[0] -= (sums[2][2] * sums[0][1] - sums[1][2] * sums[0][2]) / determinant;
    delays[1] -= (sums[1][1] * sums[0][2] - sums[1][2] * sums[0][1]) / determinant;
    for (size_t i = 0; i < POINTS; i++)
        all[TARGET][i] = sqrt(all[TARGET][i] * all[TARGET][i] + all[TARGET + 1][i] * all[TARGET + 1][i]);
    return product(weights, all[TARGET], all[ONES]) / total;
}

double pp_imprint_distance(const pp_imprint *suspect, const pp_imprint *original)
{
    double delays[2] = {0, 0}, least = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double distance = fit_delays(suspect, original, delays);
        if (!(distance < 0.95 * least))
            return fmin(distance, least);
        least = distance;
    }
    return least;
}

double pp_copy_limit(const pp_imprint *references, size_t count, bool fragments)
{
    if (fragments)
        return fragment_limit;
    double limit = count > 2 ? greatest_limit : usual_limit;
    for (size_t i = 1; i < count; i++)
        limit = fmin(limit, 0.5 * pp_imprint_distance(references + i, references + i - 1));
    return fmax(limit, least_limit);
}

bool pp_is_same_scan(const pp_record *one, const pp_record *other, bool *same, pp_error *error)
{
    *same = false;
    if (!pp_order_is_guessed(one) || !pp_order_is_guessed(other))
        return true;
    pp_cloud a, b;
    double gap = INFINITY;
    bool ok = pp_cloud_from_record(&a, one, error) && pp_cloud_from_record(&b, other, error) &&
              (a.length == 0 || b.length == 0 || pp_cloud_gap(&a, &b, &gap, error));
    *same = gap < PP_COPY_GAP;
    return ok;
}
