/* Live capture from a Video4Linux2 camera. */
#ifndef PP_VIDEO_CAMERA_H
#define PP_VIDEO_CAMERA_H

#include <signal.h>

#include "video/source.h"

/* Zeroed settings choose everything. */
typedef struct {
    int width, height;
    double rate;
    double exposure; /* milliseconds */
    bool sets_gain;
    int gain;
    const volatile sig_atomic_t *stop; /* once it is set, the video ends as a whole one */
} pp_camera_settings;

typedef struct {
    long dropped, corrupt;
} pp_camera_losses;

pp_source *pp_camera_source(const char *path, const pp_camera_settings *settings, pp_error *error);
pp_camera_losses pp_camera_lost(const pp_source *camera);

/* Puts back the controls that were changed, as closing does. For the handler of a fatal signal. */
void pp_camera_restore(pp_source *camera);

/* Writes a line for each size and format of each camera among the /dev/video* nodes, with tabs between the
 * path, the name, the size, the format, the rates and, for the default mode, "default". Fails if there is no
 * camera. */
bool pp_camera_list(FILE *stream, pp_error *error);

#endif
