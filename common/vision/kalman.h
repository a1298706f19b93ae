/* The pen's motion as a random walk in acceleration: Munich's Kalman filter (2.2.3), and the smoother that
 * fills in missing frames (2.2.4). Time steps may be uneven. */
#ifndef PP_VISION_KALMAN_H
#define PP_VISION_KALMAN_H

#include <stddef.h>

#include "base/error.h"
#include "vision/geometry.h"

/* Both axes have the same noise, so they share a covariance. */
typedef struct {
    double time;
    double state[2][3]; /* position, velocity and acceleration of x and of y */
    double covariance[3][3];
    double jerk_density;
} pp_kalman;

/* `size` is the side of the picture, by which the speed of a hand is judged. */
void pp_kalman_start(pp_kalman *filter, double time, pp_spot position, float size);
void pp_kalman_predict(pp_kalman *filter, double time);
void pp_kalman_correct(pp_kalman *filter, pp_spot position, float deviation);

static inline pp_spot pp_kalman_position(const pp_kalman *filter)
{
    return (pp_spot){(float)filter->state[0][0], (float)filter->state[1][0]};
}

typedef struct {
    double time;
    pp_spot position;
    float deviation; /* of the measurement; INFINITY for a missing frame, which the first may not be */
    pp_spot velocity;
} pp_fix;

/* Sets every velocity, and the position of each missing fix, from the fixes before and after. */
bool pp_kalman_smooth(pp_fix *fixes, size_t count, float size, pp_error *error);

#endif
