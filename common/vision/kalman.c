#include "vision/kalman.h"

#include <string.h>

#include "base/memory.h"

/* In picture sides and seconds: brisk writing that fills a tenth of the picture, at five strokes a second. */
static const double typical_speed = 1, typical_acceleration = 20, jerk_density = 8e3;

void pp_kalman_start(pp_kalman *filter, double time, pp_spot position, float size)
{
    double speed = typical_speed * size, acceleration = typical_acceleration * size;
    *filter = (pp_kalman){
        .time = time,
        .state = {{position.x}, {position.y}},
        .covariance = {{1}, {0, speed * speed}, {0, 0, acceleration * acceleration}},
        .jerk_density = jerk_density * size * size,
    };
}

static void advance(double vector[3], double step)
{
    vector[0] += step * (vector[1] + step / 2 * vector[2]);
    vector[1] += step * vector[2];
}

void pp_kalman_predict(pp_kalman *filter, double time)
{
    double step = time - filter->time, (*covariance)[3] = filter->covariance, moved[3][3];
    filter->time = time;
    advance(filter->state[0], step);
    advance(filter->state[1], step);
    for (int i = 0; i < 3; i++) {
        advance(covariance[i], step);
        for (int j = 0; j < 3; j++)
            moved[j][i] = covariance[i][j];
    }
    const double response[3] = {step * step / 2, step, 1};
    for (int i = 0; i < 3; i++) {
        advance(moved[i], step);
        for (int j = 0; j < 3; j++)
            covariance[i][j] =
                moved[i][j] + filter->jerk_density * response[i] * response[j] * step / (5 - i - j);
    }
}

void pp_kalman_correct(pp_kalman *filter, pp_spot position, float deviation)
{
    double with_position[3], variance = filter->covariance[0][0] + (double)deviation * deviation;
    memcpy(with_position, filter->covariance[0], sizeof with_position);
    const double surprise[2] = {position.x - filter->state[0][0], position.y - filter->state[1][0]};
    for (int i = 0; i < 3; i++) {
        double gain = with_position[i] / variance;
        for (int axis = 0; axis < 2; axis++)
            filter->state[axis][i] += gain * surprise[axis];
        for (int j = 0; j < 3; j++)
            filter->covariance[i][j] -= gain * with_position[j];
    }
}

/* The Bryson-Frazier form of the backward pass, which inverts no matrix. `adjoint` carries what later
 * measurements say of this state. */
static float smooth_axis(const pp_kalman *predicted, int axis, float *position, float deviation,
                         double adjoint[3])
{
    const double(*covariance)[3] = predicted->covariance;
    double smoothed[2];
    if (isfinite(deviation)) {
        double explained = 0;
        for (int i = 0; i < 3; i++)
            explained += covariance[0][i] * adjoint[i];
        adjoint[0] += (*position - predicted->state[axis][0] - explained) /
                      (covariance[0][0] + (double)deviation * deviation);
    }
    for (int i = 0; i < 2; i++) {
        smoothed[i] = predicted->state[axis][i];
        for (int j = 0; j < 3; j++)
            smoothed[i] += covariance[i][j] * adjoint[j];
    }
    if (!isfinite(deviation))
        *position = (float)smoothed[0];
    return (float)smoothed[1];
}

bool pp_kalman_smooth(pp_fix *fixes, size_t count, float size, pp_error *error)
{
    pp_kalman filter, *predicted = pp_alloc(count, sizeof *predicted, error);
    if (!predicted)
        return false;
    for (size_t i = 0; i < count; i++) {
        if (i == 0)
            pp_kalman_start(&filter, fixes[0].time, fixes[0].position, size);
        pp_kalman_predict(&filter, fixes[i].time);
        predicted[i] = filter;
        if (isfinite(fixes[i].deviation))
            pp_kalman_correct(&filter, fixes[i].position, fixes[i].deviation);
    }
    double adjoint[2][3] = {{0}};
    for (size_t i = count; i-- > 0;) {
        pp_fix *fix = &fixes[i];
        fix->velocity.x = smooth_axis(&predicted[i], 0, &fix->position.x, fix->deviation, adjoint[0]);
        fix->velocity.y = smooth_axis(&predicted[i], 1, &fix->position.y, fix->deviation, adjoint[1]);
        double step = i ? fix->time - fixes[i - 1].time : 0;
        for (int axis = 0; axis < 2; axis++) {
            adjoint[axis][2] += step * (adjoint[axis][1] + step / 2 * adjoint[axis][0]);
            adjoint[axis][1] += step * adjoint[axis][0];
        }
    }
    free(predicted);
    return true;
}
