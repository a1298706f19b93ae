/* Ink without order: points spread evenly along the strokes, each with what is the same in both directions
 * of travel. The centroid is the origin, and the root mean square distance from it is 1. */
#ifndef PP_SHAPE_CLOUD_H
#define PP_SHAPE_CLOUD_H

#include "trace/record.h"

enum { PP_CLOUD_POINTS = 256 };

/* The axis is the tangent with its angle doubled. The bend points to the centre of curvature. */
enum { PP_X, PP_Y, PP_AXIS_X, PP_AXIS_Y, PP_BEND_X, PP_BEND_Y, PP_CLOUD_CHANNELS };

typedef struct {
    float channels[PP_CLOUD_CHANNELS][PP_CLOUD_POINTS];
    float length; /* of all the ink; 0 if there is none, and then the rest means nothing */
} pp_cloud;

bool pp_cloud_from_record(pp_cloud *cloud, const pp_record *record, pp_error *error);

/* Turns from +x towards +y. `to` may be `from`. */
void pp_cloud_turn(pp_cloud *to, const pp_cloud *from, double angle);

#endif
