/* A signature from either kind of pen, made ready for statistics: evenly sampled, PP_DEFAULT_STEP apart. */
#ifndef PP_CURVE_GESTURE_H
#define PP_CURVE_GESTURE_H

#include "curve/curve.h"

/* A trajectory's channels. It is centred, turned to run along x, of radius 1, and without approach and exit.
 */
enum {
    PP_GESTURE_POSITION = 0,
    PP_GESTURE_VELOCITY = 2,
    PP_GESTURE_ACCELERATION = 4,
    PP_GESTURE_CHANNELS = 6
};

typedef struct {
    unsigned sensors;     /* see pp_sensor_columns(); 0 for a trajectory */
    pp_curve signals;     /* the channels above, or those of pp_sensor_motion() */
    pp_curve channels;    /* the same free of units, as pp_sensor_channels() gives them */
    const char *unusable; /* a constant string that says why the curves are empty, or NULL */
} pp_gesture;

/* Records can be compared only if this is equal. */
unsigned pp_gesture_sensors(const pp_header *header);

/* `gesture` must be zeroed, and the caller frees it whatever the result. */
bool pp_gesture_of(pp_gesture *gesture, const pp_record *record, pp_error *error);
void pp_gesture_free(pp_gesture *gesture);

#endif
