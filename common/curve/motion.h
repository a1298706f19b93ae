/* A signature from either kind of pen, made ready for statistics: evenly sampled, PP_DEFAULT_STEP apart. */
#ifndef PP_CURVE_MOTION_H
#define PP_CURVE_MOTION_H

#include "curve/curve.h"

/* A trajectory's channels. It is centred, turned to run along x, of radius 1, and without approach and exit.
 */
enum { PP_MOTION_POSITION = 0, PP_MOTION_VELOCITY = 2, PP_MOTION_ACCELERATION = 4, PP_MOTION_CHANNELS = 6 };

typedef struct {
    unsigned sensors;     /* see pp_sensor_columns(); 0 for a trajectory */
    pp_curve signals;     /* the channels above, or those of pp_sensor_motion() */
    pp_curve channels;    /* the same free of units, as pp_sensor_channels() gives them */
    const char *unusable; /* a constant string that says why the curves are empty, or NULL */
} pp_motion;

/* Records can be compared only if this is equal. */
unsigned pp_motion_sensors(const pp_header *header);

/* `motion` must be zeroed, and the caller frees it whatever the result. */
bool pp_motion_of(pp_motion *motion, const pp_record *record, pp_error *error);
void pp_motion_free(pp_motion *motion);

#endif
