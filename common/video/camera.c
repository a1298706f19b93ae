/* Streaming through mapped buffers, as in the kernel's "Video for Linux API", section 3.2. */
#include "video/camera.h"

#include <errno.h>
#include <libv4l2.h>
#include <poll.h>
#include <sys/mman.h>

#include "base/memory.h"
#include "video/payload.h"

enum {
    BUFFERS = 8,
    WAIT_MS = 100,
    SILENCE_LIMIT = 8, /* seconds without a good picture; some cameras need several to start */
    FAULT_LIMIT = 16,  /* EIO may be a passing loss of signal */
};

typedef struct {
    pp_source source;
    pp_device device;
    const volatile sig_atomic_t *stop;
    struct v4l2_pix_format format;
    struct {
        void *bytes;
        size_t size;
    } buffers[VIDEO_MAX_FRAME];
    unsigned buffer_count;
    struct v4l2_buffer held; /* the one that the latest picture came in */
    bool holding, has_sequence;
    uint32_t next_sequence;
    pp_payload_decoder decoder;
    pp_camera_losses losses;
} camera_source;

static struct v4l2_buffer buffer_at(unsigned index)
{
    return (struct v4l2_buffer){
        .index = index, .type = V4L2_BUF_TYPE_VIDEO_CAPTURE, .memory = V4L2_MEMORY_MMAP};
}

static double now(void)
{
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    return (double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec;
}

static pp_next fail_to_capture(const pp_device *device, pp_error *error)
{
    pp_device_fail(device, "capture", error);
    return PP_FAILED;
}

static pp_next take_buffer(camera_source *camera, double deadline, pp_error *error)
{
    pp_device *device = &camera->device;
    if (camera->holding && !pp_device_call(device, VIDIOC_QBUF, &camera->held))
        return fail_to_capture(device, error);
    camera->holding = false;
    for (int faults = 0; !camera->holding;) {
        if (camera->stop && *camera->stop)
            return PP_END;
        if (now() > deadline)
            return pp_fail_next(error, "%s: no good picture came for %d s; reconnect the camera",
                                device->path, SILENCE_LIMIT);
        poll(&(struct pollfd){.fd = device->descriptor, .events = POLLIN}, 1, WAIT_MS);
        camera->held = buffer_at(0);
        camera->holding = pp_device_call(device, VIDIOC_DQBUF, &camera->held);
        if (!camera->holding && errno != EAGAIN && (errno != EIO || ++faults > FAULT_LIMIT))
            return fail_to_capture(device, error);
    }
    int32_t gap = (int32_t)(camera->held.sequence - camera->next_sequence);
    camera->losses.dropped += camera->has_sequence && gap > 0 ? gap : 0;
    camera->next_sequence = camera->held.sequence + 1;
    camera->has_sequence = true;
    return PP_ITEM;
}

static char first_field_of(const struct v4l2_pix_format *format)
{
    /* With the plain value, only 525-line video sends its bottom field first. */
    if (format->field == V4L2_FIELD_INTERLACED)
        return format->height == 480 ? 'b' : 't';
    return format->field == V4L2_FIELD_INTERLACED_TB   ? 't'
           : format->field == V4L2_FIELD_INTERLACED_BT ? 'b'
                                                       : 0;
}

static pp_next decode_held(camera_source *camera, pp_picture *picture, pp_error *error)
{
    const struct v4l2_buffer *held = &camera->held;
    if (held->flags & V4L2_BUF_FLAG_ERROR || held->index >= camera->buffer_count ||
        held->bytesused > camera->buffers[held->index].size)
        return PP_END;
    pp_next next = pp_payload_decode(&camera->decoder, &camera->format, camera->buffers[held->index].bytes,
                                     held->bytesused, &picture->frame, &camera->source.full_range, error);
    double stamp = (double)held->timestamp.tv_sec + 1e-6 * (double)held->timestamp.tv_usec;
    picture->frame.time = stamp > 0 ? stamp : now();
    picture->first_field = first_field_of(&camera->format);
    return next == PP_FAILED ? pp_fail_next(error, "%s: %s", camera->device.path, error->message) : next;
}

static pp_next read_camera(pp_source *source, pp_picture *picture, pp_error *error)
{
    camera_source *camera = (camera_source *)source;
    for (double deadline = now() + SILENCE_LIMIT;; camera->losses.corrupt++) {
        pp_next next = take_buffer(camera, deadline, error);
        if (next != PP_ITEM)
            return next;
        next = decode_held(camera, picture, error);
        if (next != PP_END)
            return next;
    }
}

static void close_camera(pp_source *source)
{
    camera_source *camera = (camera_source *)source;
    if (camera->buffer_count)
        pp_device_call(&camera->device, VIDIOC_STREAMOFF, &(int){V4L2_BUF_TYPE_VIDEO_CAPTURE});
    for (unsigned i = 0; i < camera->buffer_count; i++)
        v4l2_munmap(camera->buffers[i].bytes, camera->buffers[i].size);
    pp_device_close(&camera->device);
    pp_payload_decoder_free(&camera->decoder);
    free(camera);
}

/* The driver may change what it is asked for, so its answers are what counts. */
static bool set_mode(camera_source *camera, const pp_camera_settings *settings, pp_error *error)
{
    const pp_device *device = &camera->device;
    const pp_camera_mode *mode = pp_device_best_mode(device, settings);
    if (!mode)
        return pp_fail(error, "%s: the camera has no mode of that size and rate; see penscan --list",
                       device->path);
    struct v4l2_format format = {.type = V4L2_BUF_TYPE_VIDEO_CAPTURE,
                                 .fmt.pix = {.width = (uint32_t)mode->width,
                                             .height = (uint32_t)mode->height,
                                             .pixelformat = mode->format,
                                             .field = V4L2_FIELD_INTERLACED}};
    if (!pp_device_call(device, VIDIOC_S_FMT, &format))
        return pp_device_fail(device, "set the mode", error);
    camera->format = format.fmt.pix;

    struct v4l2_streamparm timing = {.type = V4L2_BUF_TYPE_VIDEO_CAPTURE,
                                     .parm.capture.timeperframe = mode->interval};
    if (!pp_device_call(device, VIDIOC_S_PARM, &timing))
        pp_device_call(device, VIDIOC_G_PARM, &timing); /* the rate is fixed */
    double rate = pp_mode_rate(&(pp_camera_mode){.interval = timing.parm.capture.timeperframe});
    camera->source.rate = rate > 0 ? rate : 30;
    return true;
}

static bool map_buffers(camera_source *camera, pp_error *error)
{
    const pp_device *device = &camera->device;
    struct v4l2_requestbuffers request = {
        .count = BUFFERS, .type = V4L2_BUF_TYPE_VIDEO_CAPTURE, .memory = V4L2_MEMORY_MMAP};
    if (!pp_device_call(device, VIDIOC_REQBUFS, &request))
        return pp_device_fail(device, "get buffers", error);
    for (unsigned i = 0; i < request.count && i < VIDEO_MAX_FRAME; i++) {
        struct v4l2_buffer buffer = buffer_at(i);
        if (!pp_device_call(device, VIDIOC_QUERYBUF, &buffer))
            return pp_device_fail(device, "get buffers", error);
        void *bytes = v4l2_mmap(NULL, buffer.length, PROT_READ | PROT_WRITE, MAP_SHARED, device->descriptor,
                                buffer.m.offset);
        if (bytes == MAP_FAILED)
            return pp_device_fail(device, "map a buffer", error);
        camera->buffers[i].bytes = bytes;
        camera->buffers[i].size = buffer.length;
        camera->buffer_count++;
        if (!pp_device_call(device, VIDIOC_QBUF, &buffer))
            return pp_device_fail(device, "queue a buffer", error);
    }
    return true;
}

pp_source *pp_camera_source(const char *path, const pp_camera_settings *settings, pp_error *error)
{
    camera_source *camera = pp_alloc(1, sizeof *camera, error);
    if (!camera)
        return NULL;
    camera->source = (pp_source){.read = read_camera, .close = close_camera};
    camera->stop = settings->stop;
    pp_device *device = &camera->device;
    /* The controls wait until the buffers are ours, so that another program's capture is not disturbed. */
    if (pp_device_open(device, path, error) && set_mode(camera, settings, error) &&
        map_buffers(camera, error) && pp_device_set_controls(device, settings, error) &&
        (pp_device_call(device, VIDIOC_STREAMON, &(int){V4L2_BUF_TYPE_VIDEO_CAPTURE}) ||
         pp_device_fail(device, "start capturing", error)))
        return &camera->source;
    close_camera(&camera->source);
    return NULL;
}

pp_camera_losses pp_camera_lost(const pp_source *camera)
{
    return ((const camera_source *)camera)->losses;
}

void pp_camera_restore(pp_source *camera)
{
    pp_device_restore_controls(&((camera_source *)camera)->device);
}
