/* What the kernel's test driver cannot play: a USB webcam with MJPEG and exposure controls. The functions of
 * libv4l2 that are defined here take the place of the library's. */
#include "base/unit.h"

#include <errno.h>
#include <fcntl.h>
#include <libavcodec/avcodec.h>
#include <libavutil/opt.h>
#include <libv4l2.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "video/device.h"
#include "video/scan.h"

enum { SIDE = 32, GREY_LEVEL = 90 };

typedef struct {
    double time;
    uint32_t sequence;
    bool torn;
} shot;

static const pp_camera_mode modes[] = {
    {V4L2_PIX_FMT_YUYV, 320, 240, {1, 120}},   {V4L2_PIX_FMT_YUYV, 640, 480, {1, 30}},
    {V4L2_PIX_FMT_YUYV, 1920, 1080, {1, 5}},   {V4L2_PIX_FMT_MJPEG, 640, 480, {1, 30}},
    {V4L2_PIX_FMT_MJPEG, 3840, 2160, {1, 30}}, {V4L2_PIX_FMT_MJPEG, 1920, 1080, {1001, 30000}},
};
static const shot shots[] = {{100, 7, false},     {100.04, 8, true}, {100.2, 12, false},
                             {100.19, 13, false}, {3, 14, false},    {3.04, 15, false}};

static pp_error error;
static struct {
    struct v4l2_pix_format format;
    unsigned long busy_at;
    int priority, automatic, exposure;
    size_t shots_taken, jpeg_size;
    uint8_t jpeg[4096];
} webcam;

static int refuse(int cause)
{
    errno = cause;
    return -1;
}

static int list_size(struct v4l2_frmsizeenum *entry)
{
    size_t at = (entry->pixel_format == V4L2_PIX_FMT_MJPEG ? 3 : 0) + entry->index;
    if (entry->index >= 3)
        return refuse(EINVAL);
    entry->type = V4L2_FRMSIZE_TYPE_DISCRETE;
    entry->discrete = (struct v4l2_frmsize_discrete){(uint32_t)modes[at].width, (uint32_t)modes[at].height};
    return 0;
}

static int list_interval(struct v4l2_frmivalenum *entry)
{
    entry->type = V4L2_FRMIVAL_TYPE_DISCRETE;
    for (size_t i = 0; i < PP_COUNT(modes); i++)
        if (modes[i].format == entry->pixel_format && (uint32_t)modes[i].width == entry->width)
            entry->discrete = modes[i].interval;
    return entry->index ? refuse(EINVAL) : 0;
}

static int use_control(struct v4l2_control *control, bool sets)
{
    int *value = control->id == V4L2_CID_EXPOSURE_AUTO_PRIORITY ? &webcam.priority
                 : control->id == V4L2_CID_EXPOSURE_AUTO        ? &webcam.automatic
                                                                : &webcam.exposure;
    if (sets && value == &webcam.exposure && webcam.automatic != V4L2_EXPOSURE_MANUAL)
        return refuse(EACCES);
    *value = control->value = sets ? control->value : *value;
    return 0;
}

static int shoot(struct v4l2_buffer *buffer)
{
    if (webcam.shots_taken == PP_COUNT(shots))
        return refuse(ENODEV);
    const shot *next = &shots[webcam.shots_taken++];
    buffer->timestamp = (struct timeval){(time_t)next->time, lround(1e6 * fmod(next->time, 1))};
    buffer->sequence = next->sequence;
    buffer->bytesused = (uint32_t)webcam.jpeg_size - (next->torn ? 12 : 0);
    return 0;
}

int v4l2_ioctl(int descriptor, unsigned long request, ...)
{
    (void)descriptor;
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    if (request == webcam.busy_at)
        return refuse(EBUSY);
    switch (request) {
    case VIDIOC_QUERYCAP:
        ((struct v4l2_capability *)argument)->capabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
        return 0;
    case VIDIOC_ENUM_FMT: {
        struct v4l2_fmtdesc *entry = argument;
        entry->pixelformat = entry->index ? V4L2_PIX_FMT_MJPEG : V4L2_PIX_FMT_YUYV;
        return entry->index < 2 ? 0 : refuse(EINVAL);
    }
    case VIDIOC_ENUM_FRAMESIZES:
        return list_size(argument);
    case VIDIOC_ENUM_FRAMEINTERVALS:
        return list_interval(argument);
    case VIDIOC_S_FMT:
        ((struct v4l2_format *)argument)->fmt.pix.field = V4L2_FIELD_NONE;
        webcam.format = ((struct v4l2_format *)argument)->fmt.pix;
        return 0;
    case VIDIOC_QUERYCTRL:
        ((struct v4l2_queryctrl *)argument)->maximum = 2047;
        return 0;
    case VIDIOC_G_CTRL:
    case VIDIOC_S_CTRL:
        return use_control(argument, request == VIDIOC_S_CTRL);
    case VIDIOC_QUERYBUF:
        ((struct v4l2_buffer *)argument)->length = sizeof webcam.jpeg;
        return 0;
    case VIDIOC_DQBUF:
        return shoot(argument);
    default:
        return 0;
    }
}

int v4l2_open(const char *file, int flags, ...)
{
    (void)file;
    return open("/dev/null", flags);
}

int v4l2_close(int descriptor)
{
    return close(descriptor);
}

void *v4l2_mmap(void *start, size_t length, int protection, int flags, int descriptor, int64_t offset)
{
    (void)start, (void)length, (void)protection, (void)flags, (void)descriptor, (void)offset;
    return webcam.jpeg;
}

int v4l2_munmap(void *start, size_t length)
{
    (void)start, (void)length;
    return 0;
}

static void keep_without_huffman_tables(const AVPacket *packet)
{
    const uint8_t *at = packet->data + 2, *end = packet->data + packet->size;
    uint8_t *kept = (uint8_t *)memcpy(webcam.jpeg, packet->data, 2) + 2;
    for (size_t size; at < end; at += size) {
        size = at[1] == 0xda ? (size_t)(end - at) : 2 + (size_t)(at[2] << 8 | at[3]);
        if (at[1] != 0xc4)
            kept = (uint8_t *)memcpy(kept, at, size) + size;
    }
    webcam.jpeg_size = (size_t)(kept - webcam.jpeg);
    require(webcam.jpeg_size + 400 < (size_t)packet->size);
}

static int plug_in(void **state)
{
    (void)state;
    memset(&webcam, 0, sizeof webcam);
    webcam.priority = 1;
    webcam.automatic = V4L2_EXPOSURE_APERTURE_PRIORITY;
    webcam.exposure = 250;

    AVCodecContext *encoder = avcodec_alloc_context3(avcodec_find_encoder(AV_CODEC_ID_MJPEG));
    AVFrame *frame = av_frame_alloc();
    AVPacket *packet = av_packet_alloc();
    require(encoder && frame && packet);
    frame->width = frame->height = encoder->width = encoder->height = SIDE;
    frame->format = encoder->pix_fmt = AV_PIX_FMT_YUVJ422P;
    encoder->time_base = (AVRational){1, 30};
    av_opt_set(encoder->priv_data, "huffman", "default", 0);
    require(avcodec_open2(encoder, NULL, NULL) == 0 && av_frame_get_buffer(frame, 0) == 0);
    memset(frame->buf[0]->data, GREY_LEVEL, frame->buf[0]->size);
    require(avcodec_send_frame(encoder, frame) == 0 && avcodec_receive_packet(encoder, packet) == 0);
    keep_without_huffman_tables(packet);
    av_packet_free(&packet);
    av_frame_free(&frame);
    avcodec_free_context(&encoder);
    return 0;
}

static void assert_chosen(pp_camera_settings settings, uint32_t format, uint32_t width)
{
    pp_source *camera = pp_camera_source("webcam", &settings, &error);
    require(camera);
    assert_int_equal(webcam.format.pixelformat, format);
    assert_int_equal(webcam.format.width, width);
    camera->close(camera);
}

static void the_mode_favours_rate_and_then_size(void **state)
{
    (void)state;
    assert_chosen((pp_camera_settings){0}, V4L2_PIX_FMT_MJPEG, 1920);
    assert_chosen((pp_camera_settings){.width = 640, .height = 480}, V4L2_PIX_FMT_YUYV, 640);
    assert_chosen((pp_camera_settings){.rate = 120}, V4L2_PIX_FMT_YUYV, 320);
    assert_null(pp_camera_source("webcam", &(pp_camera_settings){.rate = 77}, &error));
}

static void bare_jpeg_is_decoded_past_torn_frames_and_a_bad_clock(void **state)
{
    (void)state;
    pp_source *camera = pp_camera_source("webcam", &(pp_camera_settings){0}, &error);
    pp_scan *scan = pp_scan_open(camera, "webcam", &(pp_scan_settings){0}, &error);
    require(scan);
    const double period = 1001.0 / 30000, mended = 0.2 + period / 4,
                 times[] = {0, 0.2, mended, mended + period, mended + period + 0.04};
    pp_frame frame;
    for (size_t i = 0; i < PP_COUNT(times); i++) {
        require(pp_scan_read(scan, &frame, &error) == PP_ITEM);
        assert_near(frame.time, times[i], 1e-6);
        assert_near(pp_image_row(&frame.luma, SIDE - 1)[SIDE - 1], GREY_LEVEL, 1);
    }
    assert_true(pp_scan_format(scan)->full_range);
    assert_int_equal(pp_camera_lost(camera).dropped, 3);
    assert_int_equal(pp_camera_lost(camera).corrupt, 1);
    assert_int_equal(pp_scan_read(scan, &frame, &error), PP_FAILED);
    assert_non_null(strstr(error.message, "unplugged"));
    pp_scan_close(scan);
}

static void assert_controls_as_found(void)
{
    assert_int_equal(webcam.priority, 1);
    assert_int_equal(webcam.automatic, V4L2_EXPOSURE_APERTURE_PRIORITY);
    assert_int_equal(webcam.exposure, 250);
}

static void exposure_is_set_and_restored(void **state)
{
    (void)state;
    pp_source *camera = pp_camera_source("webcam", &(pp_camera_settings){.exposure = 4}, &error);
    require(camera);
    assert_int_equal(webcam.priority, 0);
    assert_int_equal(webcam.exposure, 40);
    camera->close(camera);
    assert_controls_as_found();

    assert_null(pp_camera_source("webcam", &(pp_camera_settings){.exposure = 900}, &error));
    assert_non_null(strstr(error.message, "to 204.7"));
    assert_controls_as_found();
}

static void busy_is_told_at_whichever_step_it_shows(void **state)
{
    (void)state;
    const unsigned long steps[] = {VIDIOC_S_FMT, VIDIOC_REQBUFS, VIDIOC_STREAMON};
    for (size_t i = 0; i < PP_COUNT(steps); i++) {
        webcam.busy_at = steps[i];
        assert_null(pp_camera_source("webcam", &(pp_camera_settings){0}, &error));
        assert_non_null(strstr(error.message, "in use"));
        assert_controls_as_found();
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_mode_favours_rate_and_then_size, plug_in),
        cmocka_unit_test_setup(bare_jpeg_is_decoded_past_torn_frames_and_a_bad_clock, plug_in),
        cmocka_unit_test_setup(exposure_is_set_and_restored, plug_in),
        cmocka_unit_test_setup(busy_is_told_at_whichever_step_it_shows, plug_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
