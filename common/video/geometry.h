/* Exact rearrangements of a frame's pixels. */
#ifndef PP_VIDEO_GEOMETRY_H
#define PP_VIDEO_GEOMETRY_H

#include "video/frame.h"

/* A mirroring of left and right, and then quarter turns clockwise. */
typedef struct {
    bool mirror;
    int turns;
} pp_orientation;

typedef struct {
    int x, y, width, height;
} pp_region;

/* The one orientation that does `first` and then `second`. */
pp_orientation pp_orientation_then(pp_orientation first, pp_orientation second);

/* Reallocates a frame unless it has this shape already. */
bool pp_frame_reshape(pp_frame *frame, int width, int height, bool colour, pp_error *error);

/* A view that shares the frame's pixels. The region must lie inside. */
pp_frame pp_frame_region(const pp_frame *frame, pp_region region);

/* These reshape `to`, which must not be `from`. */
bool pp_frame_orient(const pp_frame *from, pp_orientation orientation, pp_frame *to, pp_error *error);
/* One field at full height: its rows stay where they were, and those between are interpolated. */
bool pp_frame_field(const pp_frame *from, bool bottom, pp_frame *to, pp_error *error);

#endif
