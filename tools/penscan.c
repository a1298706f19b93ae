/* penscan: a camera, a video file or a folder of pictures in; upright frames with true times out. */
#include <errno.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/cli.h"
#include "video/scan.h"

static pp_scan_settings settings;
static double crop[4] = {NAN}, size[2] = {NAN};
static const char *times_path;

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
     .help = "frames a second, replacing a file's times; 30 for a folder"},
    {"times", .argument = "FILE", .text = &times_path, .help = "each frame's time in seconds, one a line"},
    {"name", .argument = "TEXT", .text = &settings.name,
     .help = "the record's id, in place of the source's name"},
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
}

static pp_source *open_source(const char *path, pp_error *error)
{
    struct stat status;
    if (strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return pp_folder_source(path, !settings.grey, error);
    return pp_file_source(path, error);
}

/* A reader that has had enough is no failure. */
static bool copy_frames(pp_scan *scan, pp_error *error)
{
    pp_y4m_writer writer = {0};
    const pp_video_format *format = pp_scan_format(scan);
    pp_frame frame;
    pp_next next;
    while ((next = pp_scan_read(scan, &frame, error)) == PP_ITEM) {
        bool begun = writer.stream || pp_y4m_begin(&writer, stdout, format, error);
        memcpy(writer.format.name, format->name, sizeof format->name); /* a long one arrives in pieces */
        if (!begun || !pp_y4m_write(&writer, &frame, error))
            return errno == EPIPE;
        cli_progress("%.1f s of video", frame.time);
    }
    if (next == PP_FAILED)
        pp_y4m_abandon(&writer);
    return next == PP_END && (pp_y4m_end(&writer, error) || errno == EPIPE);
}

int main(int argc, char **argv)
{
    cli_operands operands = cli_start(&tool, argc, argv);
    if (operands.count > 1)
        cli_die("one source is read at a time; for many videos, use penbatch");
    const char *path = operands.count ? operands.paths[0] : "-";
    complete_settings();
    cli_refuse_terminal("frames");
    signal(SIGPIPE, SIG_IGN);

    pp_error error;
    pp_scan *scan = pp_scan_open(open_source(path, &error), path, &settings, &error);
    bool good = scan && copy_frames(scan, &error);
    pp_scan_close(scan);
    pp_input_close(settings.times);
    cli_check(good, &error);
    clearerr(stdout);
    return cli_finish();
}
