#include "curve/gesture.h"

#include <math.h>

#include "curve/filter.h"
#include "curve/pose.h"
#include "curve/resample.h"
#include "curve/sensor.h"

enum { FEWEST_POINTS = 8 };

static const double longest_gap = 2;               /* s */
static const double shortest = 0.2, longest = 120; /* s */
static const double largest = 1e15;                /* its powers must not overflow */
static const double smoothing = 1.5;               /* points */

unsigned pp_gesture_sensors(const pp_header *header)
{
    return pp_is_sensor(header) ? pp_sensor_columns(header) : 0;
}

static const char *find_fault(const pp_curve *curve)
{
    if (curve->length < FEWEST_POINTS || pp_curve_duration(curve) < shortest)
        return "too short for a signature; write again";
    if (!(pp_curve_duration(curve) <= longest))
        return "longer than two minutes; give one signature a record, with t in seconds";
    for (size_t i = 0; i < curve->length * curve->channels; i++)
        if (!(fabs(curve->values[i]) <= largest))
            return "a value is beyond 1e15, which no pen gives; check the columns";
    return NULL;
}

static bool from_sensors(pp_gesture *gesture, pp_curve *raw, const pp_record *record, pp_error *error)
{
    if (!pp_sensor_motion(raw, record, error))
        return false;
    gesture->unusable = pp_sensor_false_start(record);
    if (!gesture->unusable)
        gesture->unusable = find_fault(raw);
    return gesture->unusable ||
           (pp_resample(&gesture->signals, raw, &(pp_resampling){.step = PP_DEFAULT_STEP}, error) &&
            pp_curve_copy(&gesture->channels, &gesture->signals, error) &&
            pp_sensor_normalise(&gesture->channels, gesture->sensors, error));
}

static bool differentiate(pp_curve *to, const pp_curve *path, pp_error *error)
{
    if (!pp_curve_alloc(to, path->length, PP_GESTURE_CHANNELS, error))
        return false;
    for (size_t i = 0; i < path->length; i++)
        to->pen[i] = path->pen[i];
    for (size_t i = 0; i < 2 * path->length; i++)
        to->values[i] = path->values[i];
    for (size_t channel = PP_GESTURE_VELOCITY; channel < PP_GESTURE_CHANNELS; channel++)
        pp_derivative(pp_curve_channel(to, channel - 2), to->t, to->length, pp_curve_channel(to, channel));
    return true;
}

static bool from_trajectory(pp_gesture *gesture, pp_curve *raw, const pp_record *record, pp_error *error)
{
    if (!pp_curve_from_record(raw, record, "x,y", error))
        return false;
    pp_curve_trim_air(raw);
    pp_curve_close_gaps(raw, longest_gap);
    gesture->unusable = find_fault(raw);
    if (gesture->unusable)
        return true;
    pp_curve *path = &gesture->channels;
    if (!pp_resample(path, raw, &(pp_resampling){.interpolation = PP_SPLINE, .step = PP_DEFAULT_STEP},
                     error) ||
        !pp_curve_smooth(path, smoothing, error))
        return false;
    pp_pose pose = pp_curve_normalise(path);
    if (!isnormal(pose.radius) || pose.radius < 1e-9 * (fabs(pose.x) + fabs(pose.y))) {
        gesture->unusable = "the pen does not move; write again";
        return true;
    }
    if (!differentiate(&gesture->signals, path, error) || !pp_curve_copy(path, &gesture->signals, error))
        return false;
    for (size_t channel = 0; channel < PP_GESTURE_CHANNELS; channel += 2)
        pp_saturate(pp_curve_channel(path, channel), path->length, 2);
    return true;
}

bool pp_gesture_of(pp_gesture *gesture, const pp_record *record, pp_error *error)
{
    pp_curve raw = {0};
    gesture->sensors = pp_gesture_sensors(&record->header);
    bool ok = (gesture->sensors ? from_sensors : from_trajectory)(gesture, &raw, record, error);
    pp_curve_free(&raw);
    return ok;
}

void pp_gesture_free(pp_gesture *gesture)
{
    pp_curve_free(&gesture->signals);
    pp_curve_free(&gesture->channels);
}
