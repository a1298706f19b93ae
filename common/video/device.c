#include "video/device.h"

#include <errno.h>
#include <fcntl.h>
#include <libv4l2.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "base/memory.h"
#include "video/payload.h"

enum { VIDEO_MAJOR = 81 }; /* the number of every Video4Linux node */
enum { LEAST_GOOD_AREA = 640 * 480, LARGEST_GOOD_AREA = 1920 * 1080, FASTEST_GOOD_RATE = 60 };

bool pp_device_call(const pp_device *device, unsigned long request, void *argument)
{
    int status;
    do
        status = v4l2_ioctl(device->descriptor, request, argument);
    while (status < 0 && errno == EINTR);
    return status >= 0;
}

bool pp_device_fail(const pp_device *device, const char *action, pp_error *error)
{
    const char *path = device->path;
    switch (errno) {
    case EBUSY:
        return pp_fail(error, "%s: the camera is in use; close the program that has it", path);
    case ENOENT:
        return pp_fail(error, "%s: there is no such camera; plug it in, and see penscan --list", path);
    case ENODEV:
    case ENXIO:
        return pp_fail(error, "%s: the camera was unplugged; plug it in and start again", path);
    case EACCES:
    case EPERM:
        return pp_fail(error, "%s: you are not permitted to use the camera; join the group 'video'", path);
    case ENOSPC:
        return pp_fail(error, "%s: the USB bus is too full for the camera; try a smaller --mode", path);
    default:
        return pp_fail(error, "%s: cannot %s: %s; reconnect the camera", path, action, strerror(errno));
    }
}

double pp_mode_rate(const pp_camera_mode *mode)
{
    return mode->interval.numerator ? (double)mode->interval.denominator / mode->interval.numerator : 0;
}

static bool add_mode(pp_device *device, pp_camera_mode mode, struct v4l2_fract interval, pp_error *error)
{
    if (!pp_reserve(&device->modes, &device->mode_capacity, device->mode_count + 1, sizeof mode, error))
        return false;
    mode.interval = interval;
    device->modes[device->mode_count++] = mode;
    return true;
}

static bool add_usual_rates(pp_device *device, pp_camera_mode mode, struct v4l2_frmival_stepwise range,
                            pp_error *error)
{
    static const uint32_t usual[] = {60, 50, 30, 25, 15};
    bool good = add_mode(device, mode, range.min, error);
    for (size_t i = 0; good && i < PP_COUNT(usual); i++)
        if ((uint64_t)usual[i] * range.min.numerator < range.min.denominator &&
            (uint64_t)usual[i] * range.max.numerator >= range.max.denominator)
            good = add_mode(device, mode, (struct v4l2_fract){1, usual[i]}, error);
    return good;
}

static bool add_size(pp_device *device, uint32_t format, uint32_t width, uint32_t height, pp_error *error)
{
    pp_error unused;
    if (!pp_check_frame_size(width, height, &unused))
        return true;
    pp_camera_mode mode = {.format = format, .width = (int)width, .height = (int)height};
    struct v4l2_frmivalenum entry = {.pixel_format = format, .width = width, .height = height};
    for (; pp_device_call(device, VIDIOC_ENUM_FRAMEINTERVALS, &entry); entry.index++) {
        if (entry.type != V4L2_FRMIVAL_TYPE_DISCRETE)
            return add_usual_rates(device, mode, entry.stepwise, error);
        if (!add_mode(device, mode, entry.discrete, error))
            return false;
    }
    return entry.index || add_mode(device, mode, (struct v4l2_fract){0}, error);
}

static bool add_usual_sizes(pp_device *device, uint32_t format, struct v4l2_frmsize_stepwise range,
                            pp_error *error)
{
    static const uint32_t usual[][2] = {{640, 480}, {1280, 720}, {1920, 1080}};
    for (size_t i = 0; i < PP_COUNT(usual); i++) {
        uint32_t width = usual[i][0], height = usual[i][1];
        if (width >= range.min_width && width < range.max_width && height >= range.min_height &&
            height <= range.max_height && !add_size(device, format, width, height, error))
            return false;
    }
    return add_size(device, format, range.max_width, range.max_height, error);
}

static bool add_format(pp_device *device, uint32_t format, pp_error *error)
{
    struct v4l2_frmsizeenum entry = {.pixel_format = format};
    for (; pp_device_call(device, VIDIOC_ENUM_FRAMESIZES, &entry); entry.index++) {
        if (entry.type != V4L2_FRMSIZE_TYPE_DISCRETE)
            return add_usual_sizes(device, format, entry.stepwise, error);
        if (!add_size(device, format, entry.discrete.width, entry.discrete.height, error))
            return false;
    }
    struct v4l2_format current = {.type = V4L2_BUF_TYPE_VIDEO_CAPTURE};
    return entry.index || !pp_device_call(device, VIDIOC_G_FMT, &current) ||
           add_size(device, format, current.fmt.pix.width, current.fmt.pix.height, error);
}

static bool add_formats(pp_device *device, bool emulated, pp_error *error)
{
    struct v4l2_fmtdesc entry = {.type = V4L2_BUF_TYPE_VIDEO_CAPTURE};
    for (; pp_device_call(device, VIDIOC_ENUM_FMT, &entry); entry.index++)
        if (emulated == ((entry.flags & V4L2_FMT_FLAG_EMULATED) != 0) &&
            pp_payload_rank(entry.pixelformat) >= 0 && !add_format(device, entry.pixelformat, error))
            return false;
    return true;
}

/* Another kind of device is left unopened, since opening may itself do something. */
static bool is_other_device(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && major(status.st_rdev) != VIDEO_MAJOR;
}

bool pp_device_open(pp_device *device, const char *path, pp_error *error)
{
    *device = (pp_device){.path = path, .descriptor = -1};
    if (is_other_device(path))
        return pp_fail(error, "%s: this is not a camera; choose one from penscan --list", path);
    if (!v4l2_log_file)
        v4l2_log_file = fopen("/dev/null", "we"); /* or libv4l2 prints its own messages */
    device->descriptor = v4l2_open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
    if (device->descriptor < 0) {
        device->open_error = errno;
        return pp_device_fail(device, "open the camera", error);
    }

    /* `capabilities` covers all the nodes of a camera, its metadata node too. */
    const uint32_t needed = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
    struct v4l2_capability *identity = &device->identity;
    if (!pp_device_call(device, VIDIOC_QUERYCAP, identity) ||
        needed &
            ~(identity->capabilities & V4L2_CAP_DEVICE_CAPS ? identity->device_caps : identity->capabilities))
        return pp_fail(error, "%s: this device gives no pictures; choose one from penscan --list", path);

    /* libv4l2 converts only for cameras whose own formats we cannot decode. */
    return add_formats(device, false, error) && (device->mode_count || add_formats(device, true, error)) &&
           (device->mode_count ||
            pp_fail(error, "%s: none of the camera's formats is known; pipe it through ffmpeg", path));
}

void pp_device_close(pp_device *device)
{
    pp_device_restore_controls(device);
    if (device->descriptor >= 0)
        v4l2_close(device->descriptor);
    free(device->modes);
    *device = (pp_device){.descriptor = -1};
}

/* In order of weight: enough pixels to see a pen's tip, frame rate, more pixels, and the cheapest. */
static bool is_better(const pp_camera_mode *mode, const pp_camera_mode *other)
{
    double merits[2][5];
    for (int i = 0; i < 2; i++) {
        const pp_camera_mode *each = i ? other : mode;
        double area = (double)each->width * each->height, rate = round(pp_mode_rate(each));
        merits[i][0] = fmin(area, LEAST_GOOD_AREA);
        merits[i][1] = fmin(rate, FASTEST_GOOD_RATE);
        merits[i][2] = area > LARGEST_GOOD_AREA ? -area : area;
        merits[i][3] = -rate;
        merits[i][4] = -pp_payload_rank(each->format);
    }
    for (size_t i = 0; i < PP_COUNT(merits[0]); i++)
        if (merits[0][i] != merits[1][i])
            return merits[0][i] > merits[1][i];
    return false;
}

const pp_camera_mode *pp_device_best_mode(const pp_device *device, const pp_camera_settings *settings)
{
    const pp_camera_mode *best = NULL;
    for (size_t i = 0; device->modes && i < device->mode_count; i++) {
        const pp_camera_mode *mode = &device->modes[i];
        if ((!settings->width || (mode->width == settings->width && mode->height == settings->height)) &&
            (!settings->rate || fabs(pp_mode_rate(mode) / settings->rate - 1) < 0.01) &&
            (!best || is_better(mode, best)))
            best = mode;
    }
    return best;
}

static bool change_control(pp_device *device, uint32_t id, int value)
{
    struct v4l2_control former = {.id = id}, wanted = {id, value};
    if (!pp_device_call(device, VIDIOC_G_CTRL, &former))
        return false;
    if (former.value == value)
        return true;
    device->former[device->changed_count] = former; /* first, as a signal may come at any moment */
    device->changed_count++;
    return pp_device_call(device, VIDIOC_S_CTRL, &wanted);
}

/* `step` is the control's unit in the user's units. */
static bool set_level(pp_device *device, uint32_t id, const char *name, double level, double step,
                      pp_error *error)
{
    struct v4l2_queryctrl control = {.id = id};
    if (!pp_device_call(device, VIDIOC_QUERYCTRL, &control) || control.flags & V4L2_CTRL_FLAG_DISABLED)
        return pp_fail(error, "%s: the camera has no %s control; leave out --%s", device->path, name, name);
    double value = round(level / step);
    if (value < control.minimum || value > control.maximum)
        return pp_fail(error, "%s: --%s %g is out of the camera's range; give %g to %g", device->path, name,
                       level, control.minimum * step, control.maximum * step);
    return change_control(device, id, (int)value) ||
           pp_fail(error, "%s: the camera refuses this %s: %s; leave out --%s", device->path, name,
                   strerror(errno), name);
}

bool pp_device_set_controls(pp_device *device, const pp_camera_settings *settings, pp_error *error)
{
    /* Many cameras lack the switches, and do not need them. */
    change_control(device, V4L2_CID_EXPOSURE_AUTO_PRIORITY, 0);
    if (settings->exposure)
        change_control(device, V4L2_CID_EXPOSURE_AUTO, V4L2_EXPOSURE_MANUAL);
    if (settings->sets_gain)
        change_control(device, V4L2_CID_AUTOGAIN, 0);
    return (!settings->exposure ||
            set_level(device, V4L2_CID_EXPOSURE_ABSOLUTE, "exposure", settings->exposure, 0.1, error)) &&
           (!settings->sets_gain || set_level(device, V4L2_CID_GAIN, "gain", settings->gain, 1, error));
}

/* Backwards, since a level can be set only while its automatic mode is off. */
void pp_device_restore_controls(pp_device *device)
{
    for (; device->changed_count > 0; device->changed_count--)
        pp_device_call(device, VIDIOC_S_CTRL, &device->former[device->changed_count - 1]);
}
