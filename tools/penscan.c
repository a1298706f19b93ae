/* penscan: a camera, a video file or a folder of pictures in; upright frames with true times out. */
#include <errno.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"
#include "cli/cli.h"
#include "video/camera.h"
#include "video/scan.h"

static volatile sig_atomic_t interrupted;
static pp_source *volatile camera;
static pp_scan_settings settings;
static pp_camera_settings camera_settings = {.gain = -1, .stop = &interrupted};
static double crop[4] = {NAN}, size[2] = {NAN};
static const char *times_path, *mode;
static bool list, realtime;

static const pp_option options[] = {
    {"start", .argument = "S", .real = &settings.start, .max = 1e9, .help = "begin S seconds in"},
    {"end", .argument = "S", .real = &settings.end, .min = 1e-3, .max = 1e9, .help = "stop S seconds in"},
    {"mirror", .flag = &settings.orientation.mirror, .help = "swap left and right"},
    {"rotate", .argument = "0|90|180|270", .choice = &settings.orientation.turns,
     .help = "then turn clockwise by these degrees"},
    {"crop", .argument = "X,Y,W,H", .real = crop, .max = PP_MAX_FRAME_SIDE,
     .help = "then keep this box, in pixels"},
    {"scale", .argument = "FACTOR", .real = &settings.scale, .min = 0.01, .max = 16,
     .help = "then scale by this factor"},
    {"size", .argument = "W,H", .real = size, .min = 1, .max = PP_MAX_FRAME_SIDE,
     .help = "or scale to this size, in pixels"},
    {"grey", .flag = &settings.grey, .help = "leave the colour out"},
    {"fields", .argument = "auto|top|bottom|none", .choice = &settings.fields,
     .help = "which field of interlaced video comes first"},
    {"fps", .argument = "RATE", .real = &settings.rate, .min = 1e-3, .max = 1e4,
     .help = "frames a second of a camera, a folder (30) or a mistimed file"},
    {"times", .argument = "FILE", .text = &times_path, .help = "each frame's time in seconds, one a line"},
    {"keep-repeats", .flag = &settings.keep_repeats, .help = "keep the copies that pad a video's rate"},
    {"realtime", .flag = &realtime, .help = "give each frame at its time, as a camera would"},
    {"name", .argument = "TEXT", .text = &settings.name,
     .help = "the record's id, in place of the source's name"},
    {"list", .flag = &list, .help = "list the cameras and their modes"},
    {"mode", .argument = "WxH", .text = &mode, .help = "the camera's picture size"},
    {"exposure", .argument = "MS", .real = &camera_settings.exposure, .min = 0.1, .max = 1000,
     .help = "the camera's exposure, in milliseconds"},
    {"gain", .argument = "N", .integer = &camera_settings.gain, .max = 65535,
     .help = "the camera's gain, in its own units"},
    {0},
};

static const cli_tool tool = {
    .name = "penscan",
    .usage = "[OPTION...] [SOURCE]",
    .summary = "Reads a camera, a video file, a folder of PNG files or standard input,\n"
               "and writes upright frames with their true times.",
    .options = options,
};

static void complete_settings(void)
{
    pp_error error;
    if (!isnan(crop[0])) {
        settings.crop = (pp_region){(int)crop[0], (int)crop[1], (int)crop[2], (int)crop[3]};
        if (!settings.crop.width || !settings.crop.height)
            cli_die("--crop: the box is empty; give X,Y,W,H with W and H of 1 or more");
    }
    if (!isnan(size[0])) {
        if (settings.scale)
            cli_die("--scale and --size both set the size; give one of them");
        settings.width = (int)size[0];
        settings.height = (int)size[1];
    }
    if (settings.end && settings.end <= settings.start)
        cli_die("--end: %g is not after --start %g; give a later time", settings.end, settings.start);
    if (times_path) {
        settings.times = pp_input_open(times_path, &error);
        cli_check(settings.times, &error);
    }
    char extra;
    if (mode &&
        (sscanf(mode, "%5d%*1[x,]%5d%c", &camera_settings.width, &camera_settings.height, &extra) != 2 ||
         camera_settings.width < 1))
        cli_die("--mode: '%s' is not a size; give one from penscan --list, such as 1280x720", mode);
    camera_settings.sets_gain = camera_settings.gain >= 0;
}

/* The first Ctrl-C ends the video. Any other signal kills, once the camera is as it was found. */
static void on_camera_signal(int number)
{
    if (number == SIGINT && !interrupted) {
        interrupted = 1;
        return;
    }
    if (camera)
        pp_camera_restore(camera);
    signal(number, SIG_DFL);
    raise(number);
}

static pp_source *open_camera(const char *path, pp_error *error)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigset_t held, before;
    sigemptyset(&held);
    for (size_t i = 0; i < PP_COUNT(numbers); i++) {
        struct sigaction inherited, action = {.sa_handler = on_camera_signal, .sa_flags = SA_RESTART};
        sigaction(numbers[i], &action, &inherited);
        if (inherited.sa_handler == SIG_IGN && numbers[i] != SIGINT)
            sigaction(numbers[i], &inherited, NULL);
        sigaddset(&held, numbers[i]);
    }
    camera_settings.rate = settings.rate;
    settings.rate = 0;
    settings.keep_repeats = true;
    sigprocmask(SIG_BLOCK, &held, &before);
    camera = pp_camera_source(path, &camera_settings, error);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return camera;
}

static pp_source *open_source(const char *path, pp_error *error)
{
    struct stat status;
    bool exists = strcmp(path, "-") != 0 && stat(path, &status) == 0;
    if (exists ? S_ISCHR(status.st_mode) : strncmp(path, "/dev/v", strlen("/dev/v")) == 0)
        return open_camera(path, error);
    if (mode || camera_settings.exposure || camera_settings.sets_gain)
        cli_die("%s: this is not a camera; leave out --mode, --exposure and --gain", path);
    if (exists && S_ISDIR(status.st_mode))
        return pp_folder_source(path, !settings.grey, error);
    if (strcmp(path, "-") == 0 && isatty(STDIN_FILENO))
        cli_die("no source was given; name a video file, a folder or a camera (see --list)");
    return pp_file_source(path, error);
}

static void wait_for(double time)
{
    static struct timespec start;
    if (time == 0)
        clock_gettime(CLOCK_MONOTONIC, &start);
    double due = time + 1e-9 * (double)start.tv_nsec;
    struct timespec until = {start.tv_sec + (time_t)due, (long)(1e9 * (due - floor(due)))};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

/* A reader that has had enough is no failure. */
static bool copy_frames(pp_scan *scan, pp_error *error)
{
    pp_y4m_writer writer = {0};
    const pp_video_format *format = pp_scan_format(scan);
    pp_frame frame;
    pp_next next;
    while ((next = pp_scan_read(scan, &frame, error)) == PP_ITEM) {
        if (realtime)
            wait_for(frame.time);
        bool begun = writer.stream || pp_y4m_begin(&writer, stdout, format, error);
        memcpy(writer.format.name, format->name, sizeof format->name); /* a long one arrives in pieces */
        if (!begun || !pp_y4m_write(&writer, &frame, error))
            return errno == EPIPE;
        if (!camera && !realtime)
            cli_progress("%.1f s of video", frame.time);
    }
    if (next == PP_FAILED)
        pp_y4m_abandon(&writer);
    return next == PP_END && (pp_y4m_end(&writer, error) || errno == EPIPE);
}

static void release_camera(void)
{
    pp_camera_losses lost = pp_camera_lost(camera);
    if (lost.dropped || lost.corrupt)
        cli_warn("frames lost: %ld dropped, %ld corrupt; if that is many, try a smaller --mode", lost.dropped,
                 lost.corrupt);
    pp_camera_restore(camera);
    camera = NULL;
}

int main(int argc, char **argv)
{
    pp_error error;
    cli_operands operands = cli_start(&tool, argc, argv);
    if (list) {
        cli_check(pp_camera_list(stdout, &error), &error);
        return cli_finish();
    }
    if (operands.count > 1)
        cli_die("one source is read at a time; for many videos, use penbatch");
    const char *path = operands.count ? operands.paths[0] : "-";
    complete_settings();
    cli_refuse_terminal("frames");
    signal(SIGPIPE, SIG_IGN);

    pp_source *source = open_source(path, &error);
    pp_scan *scan = pp_scan_open(source, path, &settings, &error);
    cli_check(scan, &error);
    bool good = copy_frames(scan, &error);
    if (camera)
        release_camera();
    pp_scan_close(scan);
    pp_input_close(settings.times);
    cli_check(good, &error);
    clearerr(stdout);
    return cli_finish();
}
