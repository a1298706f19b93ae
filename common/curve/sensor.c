#include "curve/sensor.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/stats.h"
#include "curve/filter.h"

enum { AXES = 3, DIGITS = 5 };

static const double gravity_reach = 0.5; /* s: the pen's tilt changes more slowly than this, strokes faster */
static const double smoothing = 0.015;   /* s */
static const double most_smoothing = 50; /* points; bounds the work when the times are absurd */
static const double knee = 0.1;          /* of the mean square, where a vector's length begins to saturate */
static const double force_weight = 0.15; /* a sprung sensor sticks, so force repeats less well than motion */

/* Fractions of the record's greatest force. */
static const double resting_force = 0.015, touching_force = 0.05, least_lift = 0.12;

static const double lift_time = 0.04;                             /* s */
static const double shortest = 0.75, shortest_without_lift = 1.5; /* s */

static int sensor_column(const pp_header *header, size_t channel)
{
    static const char *const names[PP_SENSOR_CHANNELS] = {"ax", "ay", "az", "gx", "gy", "gz", "force"};
    int column = pp_header_column(header, names[channel]);
    return column < 0 && channel == PP_SENSOR_FORCE ? pp_header_column(header, "pressure") : column;
}

unsigned pp_sensor_columns(const pp_header *header)
{
    unsigned present = 0;
    for (size_t channel = 0; channel < PP_SENSOR_CHANNELS; channel++)
        present |= (unsigned)(sensor_column(header, channel) >= 0) << channel;
    return present;
}

bool pp_is_sensor(const pp_header *header)
{
    int x, y;
    return !pp_header_position(header, &x, &y) && pp_sensor_columns(header);
}

typedef struct {
    double low, high;
} range;

/* Passes over NaN. Both ends are NAN if there is no such column or no value in it. */
static range column_range(const pp_record *record, int column)
{
    range found = {NAN, NAN};
    for (size_t row = 0; column >= 0 && row < record->row_count; row++) {
        double value = pp_record_row(record, row)[column];
        if (value < found.low || isnan(found.low))
            found.low = value;
        if (value > found.high || isnan(found.high))
            found.high = value;
    }
    return found;
}

static bool never_moves(const pp_record *record)
{
    for (size_t channel = 0; channel < PP_SENSOR_CHANNELS; channel++) {
        range values = column_range(record, sensor_column(&record->header, channel));
        if (values.low != values.high && !isnan(values.low))
            return false;
    }
    return true;
}

const char *pp_sensor_false_start(const pp_record *record)
{
    range t = column_range(record, pp_header_column(&record->header, "t"));
    range force = column_range(record, sensor_column(&record->header, PP_SENSOR_FORCE));
    double duration = t.high > t.low ? t.high - t.low : (double)record->row_count * PP_DEFAULT_STEP;
    if (duration < shortest)
        return "false start: the recording is too short; write again";
    if (duration < shortest_without_lift && force.high - force.low < least_lift * force.high)
        return "false start: the pen barely touched the paper; write again";
    return never_moves(record) ? "the sensors' values never change; check the pen" : NULL;
}

/* A sprung sensor does not return to one level in the air, so the lift is told by the first difference, as
 * in section 5.1.2. The pen has landed once half of the fall is made good. */
static void pen_from_falls(pp_curve *curve, const double *force, double least_fall)
{
    double before_lift = 0, lowest = 0;
    bool down = true;
    for (size_t i = 1, earlier = 0; i < curve->length; i++) {
        while (earlier + 1 < i && curve->t[i] - curve->t[earlier + 1] > lift_time * 0.99)
            earlier++;
        if (down && force[earlier] - force[i] > least_fall) {
            down = false;
            before_lift = force[earlier];
            lowest = force[i];
        } else if (!down) {
            lowest = fmin(lowest, force[i]);
            down = force[i] > (before_lift + lowest) / 2;
            earlier = i;
        }
        curve->pen[i] = down;
    }
}

static void pen_from_force(pp_curve *curve, range extremes)
{
    const double *force = pp_curve_channel(curve, PP_SENSOR_FORCE);
    if (!(extremes.high > extremes.low) && extremes.high != 0)
        return;
    if (extremes.low > resting_force * extremes.high) {
        pen_from_falls(curve, force, least_lift * extremes.high);
        return;
    }
    double touching = extremes.low + touching_force * (extremes.high - extremes.low);
    for (size_t i = 0; i < curve->length; i++)
        curve->pen[i] = force[i] > touching;
}

/* Gravity is the running mean. pp_smooth() would pin it to the knock with which a recording starts. */
static void split_gravity(pp_curve *curve, size_t axis)
{
    double *acceleration = pp_curve_channel(curve, PP_SENSOR_ACCELERATION + axis);
    double *gravity = pp_curve_channel(curve, PP_SENSOR_GRAVITY + axis), sum = 0;
    double reach = gravity_reach * (1 + 1e-6); /* a row at the very edge counts, however its time rounds */
    for (size_t i = 0, first = 0, end = 0; i < curve->length; i++) {
        while (end < curve->length && curve->t[end] - curve->t[i] <= reach)
            sum += acceleration[end++] - acceleration[0];
        while (curve->t[i] - curve->t[first] > reach)
            sum -= acceleration[first++] - acceleration[0];
        gravity[i] = acceleration[0] + sum / (double)(end - first);
    }
    for (size_t i = 0; i < curve->length; i++)
        acceleration[i] -= gravity[i];
}

static void remove_bias(double *values, size_t length)
{
    for (size_t i = length; i-- > 0;) /* so that a dead axis becomes exactly 0 */
        values[i] -= values[0];
    double bias = pp_mean(values, length);
    for (size_t i = 0; i < length; i++)
        values[i] -= bias;
}

/* The paper is square to gravity, and the phase counts from the shadow that the pen's x axis casts on it. */
static void add_polar_form(pp_curve *curve, bool three_axes)
{
    size_t length = curve->length;
    for (size_t i = 0; i < length; i++) {
        const double *a = pp_curve_channel(curve, PP_SENSOR_ACCELERATION) + i;
        const double *g = pp_curve_channel(curve, PP_SENSOR_GRAVITY) + i;
        double along = a[0], across = a[length];
        double off_axis = sqrt(g[length] * g[length] + g[2 * length] * g[2 * length]);
        if (three_axes && off_axis > 0) {
            double rising = (a[length] * g[length] + a[2 * length] * g[2 * length]) / off_axis;
            along = (a[0] * off_axis - rising * g[0]) / sqrt(g[0] * g[0] + off_axis * off_axis);
            across = (a[length] * g[2 * length] - a[2 * length] * g[length]) / off_axis;
        } else if (three_axes && g[0] != 0) {
            along = a[length];
            across = a[2 * length];
        }
        pp_curve_channel(curve, PP_SENSOR_AMPLITUDE)[i] = sqrt(along * along + across * across);
        pp_curve_channel(curve, PP_SENSOR_PHASE)[i] = atan2(across, along);
    }
}

/* Fills `curve` with the sensors' columns, each in its channel, and room for the other signals. */
static bool read_sensors(pp_curve *curve, const pp_record *record, pp_error *error)
{
    int columns[PP_SENSOR_CHANNELS];
    size_t channels[PP_SENSOR_CHANNELS], count = 0, size = record->row_count * sizeof(double);
    for (size_t channel = 0; channel < PP_SENSOR_CHANNELS; channel++) {
        columns[count] = sensor_column(&record->header, channel);
        if (columns[count] >= 0)
            channels[count++] = channel;
    }
    if (!count)
        return pp_fail(error, "%s: there is no sensor column; name them ax ay az gx gy gz force",
                       pp_header_id(&record->header));
    pp_curve raw = {0};
    bool ok = pp_curve_from_columns(&raw, record, columns, count, error) &&
              pp_curve_alloc(curve, raw.length, PP_SENSOR_SIGNALS, error);
    if (ok) {
        memcpy(curve->t, raw.t, size);
        memcpy(curve->pen, raw.pen, size);
        for (size_t k = 0; k < count; k++)
            memcpy(pp_curve_channel(curve, channels[k]), pp_curve_channel(&raw, k), size);
    }
    pp_curve_free(&raw);
    return ok;
}

bool pp_sensor_motion(pp_curve *curve, const pp_record *record, pp_error *error)
{
    if (!read_sensors(curve, record, error))
        return false;
    if (isnan(column_range(record, pp_header_column(&record->header, "pen")).low))
        pen_from_force(curve, column_range(record, sensor_column(&record->header, PP_SENSOR_FORCE)));
    for (size_t axis = 0; axis < AXES; axis++) {
        split_gravity(curve, axis);
        remove_bias(pp_curve_channel(curve, PP_SENSOR_TURN + axis), curve->length);
    }
    curve->channels = PP_SENSOR_AMPLITUDE;
    return true;
}

static bool read_signals(pp_curve *curve, const pp_record *record, pp_error *error)
{
    if (!pp_sensor_motion(curve, record, error))
        return false;
    curve->channels = PP_SENSOR_SIGNALS; /* read_sensors() left room */
    add_polar_form(curve, pp_header_column(&record->header, "az") >= 0);
    return true;
}

void pp_saturate(double *values, size_t length, size_t axes)
{
    double total = 0;
    for (size_t i = 0; i < axes * length; i++)
        total += values[i] * values[i];
    for (size_t i = 0; total > 0 && i < length; i++) {
        double square = knee * total / (double)length;
        for (size_t axis = 0; axis < axes; axis++)
            square += values[axis * length + i] * values[axis * length + i];
        double scale = sqrt((double)axes / square);
        for (size_t axis = 0; axis < axes; axis++)
            values[axis * length + i] *= scale;
    }
}

bool pp_sensor_normalise(pp_curve *curve, unsigned sensors, pp_error *error)
{
    curve->channels = PP_SENSOR_CHANNELS;
    if (!pp_curve_smooth(curve, fmin(smoothing / pp_curve_step(curve), most_smoothing), error))
        return false;
    pp_saturate(pp_curve_channel(curve, PP_SENSOR_ACCELERATION), curve->length, AXES);
    pp_saturate(pp_curve_channel(curve, PP_SENSOR_TURN), curve->length, AXES);
    double *force = pp_curve_channel(curve, PP_SENSOR_FORCE);
    pp_standardise(force, curve->length);
    for (size_t i = 0; sensors != 1U << PP_SENSOR_FORCE && i < curve->length; i++)
        force[i] *= force_weight;
    return true;
}

bool pp_sensor_channels(pp_curve *curve, const pp_record *record, pp_error *error)
{
    return pp_sensor_motion(curve, record, error) &&
           pp_sensor_normalise(curve, pp_sensor_columns(&record->header), error);
}

static bool add_column(pp_record *record, const char *name, const double *values, pp_error *error)
{
    int column = pp_record_ensure_column(record, name, error);
    for (size_t row = 0; column >= 0 && row < record->row_count; row++)
        pp_record_row(record, row)[column] = pp_round_significant(values[row], DIGITS);
    return column >= 0;
}

bool pp_sensor_add_pen(pp_record *record, pp_error *error)
{
    pp_curve curve = {0};
    bool ok = pp_sensor_motion(&curve, record, error) && add_column(record, "pen", curve.pen, error);
    pp_curve_free(&curve);
    return ok;
}

bool pp_sensor_add_columns(pp_record *record, pp_error *error)
{
    static const struct {
        const char *name, *needs;
        size_t channel;
    } added[] = {{"linear_x", "ax", PP_SENSOR_ACCELERATION},
                 {"linear_y", "ay", PP_SENSOR_ACCELERATION + 1},
                 {"linear_z", "az", PP_SENSOR_ACCELERATION + 2},
                 {"amplitude", "ax", PP_SENSOR_AMPLITUDE},
                 {"phase", "ax", PP_SENSOR_PHASE}};
    pp_curve curve = {0};
    bool ok = read_signals(&curve, record, error) && add_column(record, "pen", curve.pen, error);
    for (size_t k = 0; ok && k < PP_COUNT(added); k++)
        if (pp_header_column(&record->header, added[k].needs) >= 0)
            ok = add_column(record, added[k].name, pp_curve_channel(&curve, added[k].channel), error);
    pp_curve_free(&curve);
    return ok;
}
