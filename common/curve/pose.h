/* Position, size and rotation of a curve's x and y (Munich 2000, section 3.5.2). Every point counts alike. */
#ifndef PP_CURVE_POSE_H
#define PP_CURVE_POSE_H

#include "curve/curve.h"

typedef struct {
    double x, y;   /* the centroid */
    double radius; /* the root mean square distance from it */
    double angle; /* of the long axis, in radians from +x towards +y, pointing the way the writing advances */
} pp_pose;

pp_pose pp_curve_pose(const pp_curve *curve);

/* Turns by `angle` and multiplies by `scale` about the point (x, y), which becomes the origin. */
void pp_curve_transform(pp_curve *curve, double x, double y, double angle, double scale);

/* Centres the curve, gives it a radius of 1, and lays its long axis along x, so that the writing advances to
 * the right. Returns the pose that it had. */
pp_pose pp_curve_normalise(pp_curve *curve);

#endif
