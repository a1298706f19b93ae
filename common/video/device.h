/* What a Video4Linux2 device offers, and its controls. The camera source is built on this. */
#ifndef PP_VIDEO_DEVICE_H
#define PP_VIDEO_DEVICE_H

#include <time.h> /* before the kernel's header, which needs struct timespec */

#include <linux/videodev2.h>

#include "video/camera.h"

enum { PP_MAX_CHANGED_CONTROLS = 5 };

typedef struct {
    uint32_t format;
    int width, height;
    struct v4l2_fract interval; /* zero if the driver does not say */
} pp_camera_mode;

typedef struct {
    const char *path;
    int descriptor, open_error; /* an errno, or 0 */
    struct v4l2_capability identity;
    pp_camera_mode *modes;
    size_t mode_count, mode_capacity;
    struct v4l2_control former[PP_MAX_CHANGED_CONTROLS];
    volatile sig_atomic_t changed_count;
} pp_device;

/* Fails unless it is a camera with a mode that can be decoded. Close it either way. */
bool pp_device_open(pp_device *device, const char *path, pp_error *error);
void pp_device_close(pp_device *device);

/* An ioctl that outlasts signals. It sets errno. */
bool pp_device_call(const pp_device *device, unsigned long request, void *argument);
/* Says what errno means for the user of a camera, and returns false. */
bool pp_device_fail(const pp_device *device, const char *action, pp_error *error);

double pp_mode_rate(const pp_camera_mode *mode);
/* NULL if no mode has the size and rate that the settings ask for. */
const pp_camera_mode *pp_device_best_mode(const pp_device *device, const pp_camera_settings *settings);

/* Sets exposure and gain as asked, and holds the frame rate in dim light. */
bool pp_device_set_controls(pp_device *device, const pp_camera_settings *settings, pp_error *error);
void pp_device_restore_controls(pp_device *device);

#endif
