#include "video/y4m.h"

#include <errno.h>
#include <math.h>
#include <string.h>

/* ffmpeg refuses a longer header or FRAME line. */
enum { MAX_LINE = 79 };

/* Appends as much of the name as fits, percent-encoded. */
static void append_name(pp_y4m_writer *writer, char *line)
{
    const unsigned char *name = (const unsigned char *)writer->format.name;
    size_t length = strlen(line);
    if (!name[writer->name_written] || length + strlen(" XN=%20") > MAX_LINE)
        return;
    length += (size_t)sprintf(line + length, " XN=");
    for (unsigned byte; (byte = name[writer->name_written]) && length + 3 <= MAX_LINE; writer->name_written++)
        length +=
            (size_t)sprintf(line + length, byte <= ' ' || byte == '%' || byte > '~' ? "%%%02X" : "%c", byte);
}

static bool write_line(pp_y4m_writer *writer, const char *line)
{
    return pp_outlet_write(&writer->outlet, line, strlen(line)) && pp_outlet_write(&writer->outlet, "\n", 1);
}

static bool write_plane(pp_y4m_writer *writer, const pp_image *plane)
{
    for (int y = 0; y < plane->height; y++)
        if (!pp_outlet_write(&writer->outlet, pp_image_row(plane, y), (size_t)plane->width))
            return false;
    return true;
}

static bool flush(pp_y4m_writer *writer, bool written, pp_error *error)
{
    if (written && pp_outlet_flush(&writer->outlet))
        return true;
    int cause = errno;
    pp_error_set(error, "cannot write the frames: %s", strerror(cause));
    pp_y4m_abandon(writer);
    errno = cause;
    return false;
}

static bool is_whole(double value)
{
    return fabs(value - round(value)) < 1e-6;
}

bool pp_y4m_begin(pp_y4m_writer *writer, FILE *stream, const pp_video_format *format, pp_error *error)
{
    *writer = (pp_y4m_writer){.stream = stream, .format = *format};
    pp_outlet_open(&writer->outlet, stream);
    int denominator = is_whole(format->rate) ? 1 : is_whole(format->rate * 1001) ? 1001 : 1000;
    char line[160];
    snprintf(line, sizeof line, "YUV4MPEG2 W%d H%d F%ld:%d C%s%s XPENPIPE", format->width, format->height,
             lround(fmax(1, format->rate * denominator)), denominator, format->colour ? "420" : "mono",
             format->full_range ? " XCOLORRANGE=FULL" : "");
    append_name(writer, line);
    return flush(writer, write_line(writer, line), error);
}

bool pp_y4m_write(pp_y4m_writer *writer, const pp_frame *frame, pp_error *error)
{
    char line[160];
    snprintf(line, sizeof line, "FRAME XT=%.6f", frame->time);
    append_name(writer, line);
    bool written =
        write_line(writer, line) && write_plane(writer, &frame->luma) &&
        (!writer->format.colour || (write_plane(writer, &frame->blue) && write_plane(writer, &frame->red)));
    return flush(writer, written, error);
}

bool pp_y4m_end(pp_y4m_writer *writer, pp_error *error)
{
    /* Other readers take a FRAME line without a picture for the end of the file. */
    bool good = flush(writer, write_line(writer, "FRAME XEND"), error);
    pp_y4m_abandon(writer);
    return good;
}

void pp_y4m_abandon(pp_y4m_writer *writer)
{
    pp_outlet_close(&writer->outlet);
}
