/* Records from a pen that senses acceleration, turn rate or force, but not its position (Rohlik,
 * section 5.1). The columns are ax ay az, gx gy gz and force (or pressure), in any units. See
 * penpipe-sensors(7).
 *
 *     if (pp_is_sensor(&record->header) && !pp_sensor_false_start(record))
 *         ok = pp_sensor_channels(&curve, record, error); */
#ifndef PP_CURVE_SENSOR_H
#define PP_CURVE_SENSOR_H

#include "curve/curve.h"

/* The channels of the curves below. A sensor that the pen lacks gives zeros. */
enum {
    PP_SENSOR_ACCELERATION = 0, /* three axes, without gravity */
    PP_SENSOR_TURN = 3,         /* three axes, without the gyroscope's bias */
    PP_SENSOR_FORCE = 6,
    PP_SENSOR_CHANNELS = 7, /* all that pp_sensor_channels() gives */
    PP_SENSOR_GRAVITY = 7,  /* three axes */
    PP_SENSOR_AMPLITUDE = 10,
    PP_SENSOR_PHASE = 11, /* with the amplitude, the acceleration along the paper in polar form */
    PP_SENSOR_SIGNALS = 12,
};

/* Whether the record has no position, and at least one sensor's column. */
bool pp_is_sensor(const pp_header *header);
/* A bit for each of the first PP_SENSOR_CHANNELS channels that the record has a column for. */
unsigned pp_sensor_columns(const pp_header *header);

/* A constant string that says why the record is too slight to be a signature, or NULL. */
const char *pp_sensor_false_start(const pp_record *record);

/* The channels up to gravity, in the record's units, one point for each row. Unless the record gives the pen
 * state, it comes from the force. A NaN is an error. */
bool pp_sensor_motion(pp_curve *curve, const pp_record *record, pp_error *error);

/* For matching and reading: PP_SENSOR_CHANNELS, one point for each row, smoothed, free of units, with the
 * knocks of landing tamed. They are weighted already, and standardising them again would raise the noise of
 * an idle axis. */
bool pp_sensor_channels(pp_curve *curve, const pp_record *record, pp_error *error);
/* The same, in place, from what pp_sensor_motion() and pp_sensor_columns() gave. */
bool pp_sensor_normalise(pp_curve *curve, unsigned sensors, pp_error *error);

/* Scales `axes` adjacent channels together. Each vector keeps its direction, and unless it is among the small
 * ones its squared length becomes nearly `axes`. */
void pp_saturate(double *values, size_t length, size_t axes);

/* Adds the column pen. */
bool pp_sensor_add_pen(pp_record *record, pp_error *error);
/* Adds pen and, for a pen with an accelerometer, linear_x linear_y linear_z amplitude phase. */
bool pp_sensor_add_columns(pp_record *record, pp_error *error);

#endif
