/* Finds the copies with which a converter or screen recorder pads a video to a higher rate. They would
 * make the pen stand and jump. A still scene or a pause is left alone: a frame is a copy only once motion
 * has stopped dead and resumed at once several times within a second. */
#ifndef PP_VIDEO_REPEATS_H
#define PP_VIDEO_REPEATS_H

#include "video/frame.h"

enum { PP_STUTTERS_NEEDED = 3 };

/* A zeroed one is ready for use. */
typedef struct {
    pp_image rows; /* a sample of the frame before */
    double motion, motion_time;
    bool stopped;
    int stutter_count;
    double stutter_times[PP_STUTTERS_NEEDED];
} pp_repeats;

void pp_repeats_free(pp_repeats *repeats);

/* To be called with every frame of a video of one size. */
bool pp_repeats_check(pp_repeats *repeats, const pp_frame *frame, bool *is_copy, pp_error *error);

#endif
