#include "video/scan.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "video/convert.h"
#include "video/repeats.h"

/* Times are written in microseconds. */
static const double TICK = 1e-6;
/* A clock that falls further back than this, in seconds, was restarted. */
static const double CLOCK_RESET = 0.5;
/* A seek must save at least this many seconds. */
static const double WORTH_SEEKING = 2;

struct pp_scan {
    pp_source *source;
    const char *path;
    pp_scan_settings settings;
    pp_video_format format;

    pp_picture picture;
    bool second_field_due;
    long picture_count, frame_count;
    double clock_offset, picture_time, period; /* of the latest picture */
    double first_time, last_time;              /* of the frames given */

    int upright_width, upright_height; /* of the first frame */
    pp_frame field, upright, grey_chroma;
    pp_converter fitter, scaler;
    pp_repeats repeats;
};

static bool is_standard_input(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

/* The last part of the path, without its extension. */
static void name_after_path(char name[PP_MAX_SOURCE_NAME], const char *path)
{
    size_t end = strlen(path);
    while (end && path[end - 1] == '/')
        end--;
    size_t start = end;
    while (start && path[start - 1] != '/')
        start--;
    snprintf(name, PP_MAX_SOURCE_NAME, "%.*s", (int)(end - start), path + start);
    char *dot = strrchr(name, '.');
    if (dot && dot > name)
        *dot = 0;
}

pp_scan *pp_scan_open(pp_source *source, const char *path, const pp_scan_settings *settings, pp_error *error)
{
    pp_scan *scan = source ? pp_alloc(1, sizeof *scan, error) : NULL;
    if (!scan) {
        if (source)
            source->close(source);
        return NULL;
    }
    scan->source = source;
    scan->path = is_standard_input(path) ? "stdin" : path;
    scan->settings = *settings;
    if (!is_standard_input(path))
        name_after_path(scan->format.name, path);
    return scan;
}

void pp_scan_close(pp_scan *scan)
{
    if (!scan)
        return;
    scan->source->close(scan->source);
    pp_frame_free(&scan->field);
    pp_frame_free(&scan->upright);
    pp_frame_free(&scan->grey_chroma);
    pp_converter_free(&scan->fitter);
    pp_converter_free(&scan->scaler);
    pp_repeats_free(&scan->repeats);
    free(scan);
}

const pp_video_format *pp_scan_format(const pp_scan *scan)
{
    return &scan->format;
}

static bool read_listed_time(const pp_scan *scan, double *time, pp_error *error)
{
    pp_input *times = scan->settings.times;
    char *line;
    pp_next next;
    while ((next = pp_input_line(times, &line, error)) == PP_ITEM) {
        line += strspn(line, " \t");
        if (!*line || *line == '#')
            continue;
        const char *end = pp_scan_number(line, time);
        if (!end || end[strspn(end, " \t,")] || isnan(*time))
            return pp_fail(error, "%s:%ld: '%.40s' is not a time; give seconds, such as 0.033, one a line",
                           pp_input_name(times), pp_input_line_number(times), line);
        return !scan->picture_count || *time + scan->clock_offset > scan->picture_time ||
               pp_fail(error, "%s:%ld: this time is no later than the one before; sort the times",
                       pp_input_name(times), pp_input_line_number(times));
    }
    return next == PP_END && pp_fail(error, "%s: the times end after %ld frames; give one for each frame",
                                     pp_input_name(times), scan->picture_count);
}

/* Sets picture_time, mending times that are missing, repeat or step back. */
static bool time_picture(pp_scan *scan, pp_error *error)
{
    const pp_scan_settings *settings = &scan->settings;
    scan->period = 1 / (settings->rate ? settings->rate : scan->source->rate);
    double stamp = settings->rate ? (double)scan->picture_count * scan->period : scan->picture.frame.time;
    if (settings->times && !read_listed_time(scan, &stamp, error))
        return false;
    double expected = scan->picture_count ? scan->picture_time + scan->period : 0;
    if (isnan(stamp))
        stamp = expected - scan->clock_offset;
    if (!scan->picture_count || stamp + scan->clock_offset < scan->picture_time - CLOCK_RESET)
        scan->clock_offset = expected - stamp;
    double time = stamp + scan->clock_offset;
    scan->picture_time =
        !scan->picture_count || time > scan->picture_time ? time : scan->picture_time + scan->period / 4;
    return true;
}

static pp_next next_picture(pp_scan *scan, pp_error *error)
{
    const pp_scan_settings *settings = &scan->settings;
    pp_source *source = scan->source;
    if (scan->picture_count == 1 && source->skip_to && settings->start > WORTH_SEEKING && !settings->rate &&
        !settings->times)
        source->skip_to(source, settings->start - WORTH_SEEKING / 2 - scan->clock_offset);
    pp_picture *picture = &scan->picture;
    *picture = (pp_picture){0};
    pp_next next = source->read(source, picture, error);
    if (next != PP_ITEM)
        return next;
    if (!time_picture(scan, error))
        return PP_FAILED;
    scan->picture_count++;
    static const char first_fields[] = {
        [PP_FIELDS_TOP] = 't', [PP_FIELDS_BOTTOM] = 'b', [PP_FIELDS_NONE] = 0};
    if (settings->fields != PP_FIELDS_AUTO)
        picture->first_field = first_fields[settings->fields];
    return PP_ITEM;
}

/* A stream has one size, so a picture of another is scaled to fit, keeping its shape. */
static bool fit_first_size(pp_scan *scan, pp_frame *frame, pp_error *error)
{
    int width = frame->luma.width, height = frame->luma.height;
    if (!scan->frame_count) {
        scan->upright_width = width;
        scan->upright_height = height;
    }
    if (width == scan->upright_width && height == scan->upright_height)
        return true;
    double factor = fmin((double)scan->upright_width / width, (double)scan->upright_height / height);
    return pp_convert_size(&scan->fitter, frame, (int)fmax(1, round(width * factor)),
                           (int)fmax(1, round(height * factor)), scan->upright_width, scan->upright_height,
                           error);
}

static bool crop(pp_region region, pp_frame *frame, pp_error *error)
{
    if (!region.width)
        return true;
    if (region.x + region.width > frame->luma.width || region.y + region.height > frame->luma.height)
        return pp_fail(error, "the crop %d,%d,%d,%d leaves the %dx%d picture; give X,Y,W,H inside it",
                       region.x, region.y, region.width, region.height, frame->luma.width,
                       frame->luma.height);
    *frame = pp_frame_region(frame, region);
    return true;
}

static bool scale(pp_scan *scan, pp_frame *frame, pp_error *error)
{
    const pp_scan_settings *settings = &scan->settings;
    double factor = settings->scale ? settings->scale : 1;
    int width = settings->width ? settings->width : (int)fmax(1, round(frame->luma.width * factor)),
        height = settings->height ? settings->height : (int)fmax(1, round(frame->luma.height * factor));
    return (width == frame->luma.width && height == frame->luma.height) ||
           pp_convert_size(&scan->scaler, frame, width, height, width, height, error);
}

/* For a grey picture in a stream that began in colour. */
static bool add_chroma(pp_scan *scan, pp_frame *frame, pp_error *error)
{
    pp_image *plane = &scan->grey_chroma.luma;
    if (!pp_frame_reshape(&scan->grey_chroma, (frame->luma.width + 1) / 2, (frame->luma.height + 1) / 2,
                          false, error))
        return false;
    memset(plane->pixels, 128, (size_t)plane->width * (size_t)plane->height);
    frame->blue = frame->red = *plane;
    return true;
}

static bool shape_frame(pp_scan *scan, bool second_field, pp_frame *frame, pp_error *error)
{
    const pp_picture *picture = &scan->picture;
    *frame = scan->settings.grey ? (pp_frame){.luma = picture->frame.luma} : picture->frame;
    if (picture->first_field) {
        if (!pp_frame_field(frame, second_field == (picture->first_field == 't'), &scan->field, error))
            return false;
        *frame = scan->field;
    }
    pp_orientation orientation = pp_orientation_then(picture->orientation, scan->settings.orientation);
    if (orientation.mirror || orientation.turns) {
        if (!pp_frame_orient(frame, orientation, &scan->upright, error))
            return false;
        *frame = scan->upright;
    }
    return fit_first_size(scan, frame, error) && crop(scan->settings.crop, frame, error) &&
           scale(scan, frame, error) &&
           (frame->blue.pixels || !scan->format.colour || add_chroma(scan, frame, error));
}

static void describe(pp_scan *scan, const pp_frame *first)
{
    pp_video_format *format = &scan->format;
    format->width = first->luma.width;
    format->height = first->luma.height;
    format->colour = first->blue.pixels;
    format->full_range = scan->source->full_range;
    format->rate = (scan->picture.first_field ? 2 : 1) / scan->period;
}

/* Moves on to the next picture or field in the time range. */
static pp_next advance(pp_scan *scan, bool *second_field, double *time, pp_error *error)
{
    do {
        *second_field = scan->second_field_due;
        pp_next next = *second_field ? PP_ITEM : next_picture(scan, error);
        if (next != PP_ITEM)
            return next;
        scan->second_field_due = !*second_field && scan->picture.first_field;
        *time = scan->picture_time + (*second_field ? scan->period / 2 : 0);
    } while (*time < scan->settings.start - TICK);
    return scan->settings.end && *time >= scan->settings.end - TICK ? PP_END : PP_ITEM;
}

static pp_next next_frame(pp_scan *scan, pp_frame *frame, pp_error *error)
{
    bool second_field;
    double time = 0;
    pp_next next = advance(scan, &second_field, &time, error);
    if (next == PP_END && !scan->frame_count)
        return pp_fail_next(error, "%s: %s", scan->path,
                            scan->picture_count ? "no frame lies in the time range; check --start and --end"
                                                : "the video has no frames; check its source");
    if (next != PP_ITEM)
        return next;
    if (!shape_frame(scan, second_field, frame, error))
        return pp_fail_next(error, "%s: %s", scan->path, error->message);
    if (!scan->frame_count) {
        describe(scan, frame);
        scan->first_time = time;
    }
    const char *name = scan->settings.name ? scan->settings.name : scan->source->name;
    if (name)
        snprintf(scan->format.name, sizeof scan->format.name, "%s", name);
    frame->time = scan->frame_count++ ? fmax(time - scan->first_time, scan->last_time + 2 * TICK) : 0;
    scan->last_time = frame->time;
    return PP_ITEM;
}

pp_next pp_scan_read(pp_scan *scan, pp_frame *frame, pp_error *error)
{
    pp_next next;
    bool is_copy = false;
    do {
        next = next_frame(scan, frame, error);
        if (next == PP_ITEM && !scan->settings.keep_repeats &&
            !pp_repeats_check(&scan->repeats, frame, &is_copy, error))
            return PP_FAILED;
    } while (next == PP_ITEM && is_copy);
    return next;
}
