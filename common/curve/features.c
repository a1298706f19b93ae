#include "curve/features.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/stats.h"
#include "curve/filter.h"
#include "curve/sensor.h"

/* The functions below fill the values in the order of these lists. */
static const char *const trajectory_names[PP_FEATURES] = {
    "duration",    "ink_time",     "air_share",       "strokes",      "aspect",      "ink_length",
    "speed",       "speed_spread", "slow_share",      "acceleration", "bend_share",  "speed_peaks",
    "right_share", "down_share",   "left_turn_share", "x_reversals",  "y_reversals", "total_turn",
    "flatness",    "slant",        "advance",         "loops"};

static const char *const sensor_names[PP_FEATURES] = {
    "duration",          "tilt_x",       "tilt_y",      "tilt_z",     "acceleration", "acceleration_jitter",
    "acceleration_sway", "turn",         "turn_jitter", "turn_sway",  "turn_cycles",  "force",
    "force_spread",      "force_change", "ax_ay",       "ax_az",      "ay_gz",        "gy_gz",
    "ax_leads_gy",       "ax_leads_gz",  "ay_leads_gy", "az_leads_gz"};

enum { AX, AY, AZ, GX, GY, GZ, AXES = 3 };

static const double jitter_sigma = 1.5, sway_sigma = 6; /* points */
static const double slow_speed = 0.4;                   /* of the mean */
static const double reversal_speed = 0.2;               /* of the mean; less is a tremor */

static double safe_log(double value)
{
    return log(fmax(value, 1e-30));
}

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

static void find_couplings(const pp_curve *channels, double *couplings)
{
    size_t length = channels->length;
    double change = 0;
    for (size_t row = 0; row < PP_COUPLED; row++) {
        const double *a = pp_curve_channel(channels, row);
        for (size_t i = 1; i < length; i++)
            change += (a[i] - a[i - 1]) * (a[i] - a[i - 1]);
    }
    double area_unit = sqrt(change * (double)length * PP_COUPLED);
    for (size_t row = 0; row < PP_COUPLED; row++) {
        for (size_t column = row; column < PP_COUPLED; column++) {
            const double *a = pp_curve_channel(channels, row), *b = pp_curve_channel(channels, column);
            double product = a[0] * b[0], area = 0;
            for (size_t i = 1; i < length; i++) {
                product += a[i] * b[i];
                area += a[i - 1] * b[i] - a[i] * b[i - 1];
            }
            couplings[column * PP_COUPLED + row] = ratio(area * PP_COUPLED / 2, area_unit);
            couplings[row * PP_COUPLED + column] = product / (double)length;
        }
    }
}

static double together(const pp_features *features, size_t first, size_t second)
{
    return features->couplings[first * PP_COUPLED + second];
}

static double leads(const pp_features *features, size_t first, size_t second)
{
    return features->couplings[second * PP_COUPLED + first];
}

static void put(pp_features *features, double value)
{
    features->values[features->count++] = value;
}

static void put_if(pp_features *features, unsigned has_sensor, double value)
{
    put(features, has_sensor ? value : NAN);
}

/* How often the values swing from below centre - margin to above centre + margin, or back. */
static double count_swings(const double *values, size_t length, double centre, double margin)
{
    int side = 0, swings = 0;
    for (size_t i = 0; i < length; i++) {
        int now = (values[i] > centre + margin) - (values[i] < centre - margin);
        swings += now * side < 0;
        side = now ? now : side;
    }
    return swings;
}

/* Sums over the points on the paper. */
typedef struct {
    double points, strokes, speed, square_speed, acceleration, bend, right, down, left_turn, turn;
} ink_sums;

static ink_sums sum_ink(const pp_curve *signals, double *speed)
{
    const double *vx = pp_curve_channel(signals, PP_GESTURE_VELOCITY), *vy = vx + signals->length;
    const double *ax = pp_curve_channel(signals, PP_GESTURE_ACCELERATION), *ay = ax + signals->length;
    ink_sums sums = {0};
    for (size_t i = 0; i < signals->length; i++) {
        if (signals->pen[i] == 0)
            continue;
        double now = sqrt(vx[i] * vx[i] + vy[i] * vy[i]), cross = vx[i] * ay[i] - vy[i] * ax[i];
        speed[(size_t)sums.points] = now;
        sums.points++;
        sums.strokes += i == 0 || signals->pen[i - 1] == 0;
        sums.speed += now;
        sums.square_speed += now * now;
        sums.acceleration += sqrt(ax[i] * ax[i] + ay[i] * ay[i]);
        sums.bend += ratio(fabs(cross), now);
        sums.right += vx[i] > 0;
        sums.down += vy[i] > 0;
        sums.left_turn += cross < 0;
        if (i > 0)
            sums.turn +=
                fabs(atan2(vx[i - 1] * vy[i] - vy[i - 1] * vx[i], vx[i - 1] * vx[i] + vy[i - 1] * vy[i]));
    }
    return sums;
}

static void describe_trajectory(pp_features *f, const pp_curve *signals, double *speed)
{
    enum { VX = PP_GESTURE_VELOCITY, VY };
    size_t length = signals->length;
    ink_sums ink = sum_ink(signals, speed);
    double mean_speed = ratio(ink.speed, ink.points), margin = reversal_speed * mean_speed, slow = 0;
    for (size_t i = 0; i < (size_t)ink.points; i++)
        slow += speed[i] < slow_speed * mean_speed;

    put(f, log(pp_curve_duration(signals)));
    put(f, safe_log(ink.points * PP_DEFAULT_STEP));
    put(f, 1 - ink.points / (double)length);
    put(f, log1p(ink.strokes));
    put(f, pp_deviation(pp_curve_channel(signals, PP_GESTURE_POSITION + 1), length));
    put(f, safe_log(ink.speed * PP_DEFAULT_STEP));
    put(f, safe_log(mean_speed));
    put(f, safe_log(ratio(ink.square_speed, ink.speed * mean_speed)));
    put(f, ratio(slow, ink.points));
    put(f, safe_log(ratio(ink.acceleration, ink.speed)));
    put(f, ratio(ink.bend, ink.acceleration));
    put(f, log1p(count_swings(speed, (size_t)ink.points, mean_speed, margin / 2) / 2));
    put(f, ratio(ink.right, ink.points));
    put(f, ratio(ink.down, ink.points));
    put(f, ratio(ink.left_turn, ink.points));
    put(f, log1p(count_swings(pp_curve_channel(signals, VX), length, 0, margin)));
    put(f, log1p(count_swings(pp_curve_channel(signals, VY), length, 0, margin)));
    put(f, log1p(ink.turn / (2 * PP_PI)));
    put(f, (together(f, VX, VX) - together(f, VY, VY)) / 2);
    put(f, -together(f, VX, VY));
    const double *x = pp_curve_channel(signals, PP_GESTURE_POSITION);
    put(f, pp_mean(x + length / 2, length - length / 2) - pp_mean(x, length / 2));
    put(f, leads(f, VX, VY));
}

/* The mean length of `count` vectors whose axes lie `stride` apart, less those of `minus` if it is given. */
static double mean_length(const double *values, const double *minus, size_t count, size_t stride)
{
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        double square = 0;
        for (size_t at = i; at < AXES * stride; at += stride) {
            double value = values[at] - (minus ? minus[at] : 0);
            square += value * value;
        }
        total += sqrt(square);
    }
    return total / (double)count;
}

/* Of one sensor: the mean size of its strokes, and against that its fast part, slow part and rate of change.
 */
typedef struct {
    double size, jitter, sway, change;
} vector_bands;

static bool measure_bands(vector_bands *bands, const double *raw, size_t length, double *smooth,
                          pp_error *error)
{
    memcpy(smooth, raw, AXES * length * sizeof *smooth);
    for (size_t axis = 0; axis < AXES; axis++)
        if (!pp_smooth(smooth + axis * length, length, jitter_sigma, error))
            return false;
    bands->size = mean_length(smooth, NULL, length, length);
    bands->jitter = ratio(mean_length(raw, smooth, length, length), bands->size);
    bands->change = ratio(mean_length(smooth + 1, smooth, length - 1, length), bands->size);
    for (size_t axis = 0; axis < AXES; axis++) {
        double *values = smooth + axis * length;
        values[0] = values[length - 1] = 0; /* smoothing would spread the knocks at the ends */
        if (!pp_smooth(values, length, sway_sigma, error))
            return false;
    }
    bands->sway = ratio(mean_length(smooth, NULL, length, length), bands->size);
    return true;
}

/* A column that a pen fills with zeros would agree with everybody's, so it counts as absent. */
static unsigned live_sensors(const pp_curve *signals)
{
    unsigned live = 0;
    for (size_t channel = 0; channel < PP_SENSOR_CHANNELS; channel++)
        for (size_t i = 0; i < signals->length && !(live >> channel); i++)
            live |= (unsigned)(pp_curve_channel(signals, channel)[i] != 0) << channel;
    return live;
}

static void describe_tilt(pp_features *f, const pp_gesture *gesture, unsigned live, double acceleration)
{
    double gravity[AXES], square = acceleration * acceleration; /* near 0 if the pen removes gravity itself */
    for (size_t axis = 0; axis < AXES; axis++) {
        gravity[axis] =
            pp_mean(pp_curve_channel(&gesture->signals, PP_SENSOR_GRAVITY + axis), gesture->signals.length);
        square += gravity[axis] * gravity[axis];
    }
    for (size_t axis = 0; axis < AXES; axis++)
        put_if(f, live >> axis & 1, ratio(gravity[axis], sqrt(square)));
}

static void describe_force(pp_features *f, const pp_gesture *gesture, unsigned live)
{
    const double *force = pp_curve_channel(&gesture->signals, PP_SENSOR_FORCE);
    size_t length = gesture->signals.length;
    double greatest = fabs(force[0]), change = 0;
    for (size_t i = 1; i < length; i++) {
        greatest = PP_MAX(greatest, fabs(force[i]));
        change += fabs(force[i] - force[i - 1]);
    }
    unsigned has_force = live >> PP_SENSOR_FORCE & 1;
    put_if(f, has_force, safe_log(fabs(pp_mean(force, length))));
    put_if(f, has_force, ratio(pp_deviation(force, length), greatest));
    put_if(f, has_force, safe_log(ratio(change, greatest * pp_curve_duration(&gesture->signals))));
}

static bool describe_sensors(pp_features *f, const pp_gesture *gesture, double *scratch, pp_error *error)
{
    static const struct {
        double (*measure)(const pp_features *, size_t, size_t);
        size_t first, second;
    } pairs[] = {{together, AX, AY}, {together, AX, AZ}, {together, AY, GZ}, {together, GY, GZ},
                 {leads, AX, GY},    {leads, AX, GZ},    {leads, AY, GY},    {leads, AZ, GZ}};
    const pp_curve *signals = &gesture->signals;
    unsigned live = live_sensors(signals);
    vector_bands bands[2];
    for (size_t k = 0; k < 2; k++)
        if (!measure_bands(&bands[k], pp_curve_channel(signals, k * AXES), signals->length, scratch, error))
            return false;

    put(f, log(pp_curve_duration(signals)));
    describe_tilt(f, gesture, live, bands[0].size);
    unsigned has_axes[] = {live >> AX & 7, live >> GX & 7};
    for (size_t k = 0; k < 2; k++) {
        put_if(f, has_axes[k], safe_log(bands[k].size));
        put_if(f, has_axes[k], safe_log(bands[k].jitter));
        put_if(f, has_axes[k], safe_log(bands[k].sway));
    }
    put_if(f, has_axes[1], safe_log(bands[1].change * (double)signals->length / (2 * PP_PI)));
    describe_force(f, gesture, live);
    for (size_t k = 0; k < PP_COUNT(pairs); k++)
        put_if(f, live >> pairs[k].first & live >> pairs[k].second & 1,
               pairs[k].measure(f, pairs[k].first, pairs[k].second));
    return true;
}

bool pp_features_of_gesture(pp_features *features, const pp_gesture *gesture, pp_error *error)
{
    *features = (pp_features){.names = gesture->sensors ? sensor_names : trajectory_names,
                              .unusable = gesture->unusable};
    if (features->unusable) {
        while (features->count < PP_FEATURES)
            put(features, NAN);
        return true;
    }
    double *scratch = pp_alloc(AXES * gesture->signals.length, sizeof *scratch, error);
    if (!scratch)
        return false;
    find_couplings(&gesture->channels, features->couplings);
    bool ok = true;
    if (gesture->sensors)
        ok = describe_sensors(features, gesture, scratch, error);
    else
        describe_trajectory(features, &gesture->signals, scratch);
    free(scratch);
    return ok;
}

bool pp_features_of(pp_features *features, const pp_record *record, pp_error *error)
{
    pp_gesture gesture = {0};
    bool ok = pp_gesture_of(&gesture, record, error) && pp_features_of_gesture(features, &gesture, error);
    pp_gesture_free(&gesture);
    return ok;
}
