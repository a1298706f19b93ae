#include "curve/pose.h"

#include <math.h>

#include "base/number.h"
#include "base/stats.h"

pp_pose pp_curve_pose(const pp_curve *curve)
{
    if (curve->length == 0)
        return (pp_pose){0};
    const double *x = pp_curve_channel(curve, 0), *y = pp_curve_channel(curve, 1);
    pp_pose pose = {.x = pp_mean(x, curve->length), .y = pp_mean(y, curve->length)};
    double xx = 0, xy = 0, yy = 0, drift_x = 0, drift_y = 0;
    for (size_t i = 0; i < curve->length; i++) {
        double dx = x[i] - pose.x, dy = y[i] - pose.y;
        xx += dx * dx;
        xy += dx * dy;
        yy += dy * dy;
        drift_x += dx * (double)i;
        drift_y += dy * (double)i;
    }
    pose.radius = sqrt((xx + yy) / (double)curve->length);
    pose.angle = atan2(2 * xy, xx - yy) / 2;
    if (drift_x * cos(pose.angle) + drift_y * sin(pose.angle) < 0)
        pose.angle += pose.angle > 0 ? -PP_PI : PP_PI;
    return pose;
}

void pp_curve_transform(pp_curve *curve, double x, double y, double angle, double scale)
{
    double cosine = scale * cos(angle), sine = scale * sin(angle);
    for (size_t i = 0; i < curve->length; i++) {
        double *point_x = pp_curve_channel(curve, 0) + i, *point_y = pp_curve_channel(curve, 1) + i;
        double dx = *point_x - x, dy = *point_y - y;
        *point_x = cosine * dx - sine * dy;
        *point_y = sine * dx + cosine * dy;
    }
}

pp_pose pp_curve_normalise(pp_curve *curve)
{
    pp_pose pose = pp_curve_pose(curve);
    pp_curve_transform(curve, pose.x, pose.y, -pose.angle, pose.radius > 0 ? 1 / pose.radius : 0);
    return pose;
}
