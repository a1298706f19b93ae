#define _GNU_SOURCE /* F_SETPIPE_SZ */
#include "video/y4m.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>

/* ffmpeg refuses a longer header or FRAME line. */
enum { MAX_LINE = 79, PIPE_SIZE = 1 << 20 };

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

static bool flush(const pp_y4m_writer *writer, pp_error *error)
{
    if (!ferror(writer->stream) && fflush(writer->stream) == 0)
        return true;
    int cause = errno;
    pp_error_set(error, "cannot write the frames: %s", strerror(cause));
    errno = cause;
    return false;
}

bool pp_y4m_begin(pp_y4m_writer *writer, FILE *stream, const pp_video_format *format, pp_error *error)
{
    *writer = (pp_y4m_writer){.stream = stream, .format = *format};
#ifdef F_SETPIPE_SZ
    fcntl(fileno(stream), F_SETPIPE_SZ, PIPE_SIZE); /* fewer wake-ups for each frame, where it is a pipe */
#endif
    int denominator = fabs(format->rate - round(format->rate)) < 1e-6 ? 1 : 1001;
    char line[160];
    snprintf(line, sizeof line, "YUV4MPEG2 W%d H%d F%ld:%d C%s%s XPENPIPE", format->width, format->height,
             lround(fmax(1, format->rate * denominator)), denominator, format->colour ? "420" : "mono",
             format->full_range ? " XCOLORRANGE=FULL" : "");
    append_name(writer, line);
    fprintf(stream, "%s\n", line);
    return flush(writer, error);
}

static void write_plane(const pp_image *plane, FILE *stream)
{
    if (plane->stride == plane->width)
        fwrite(plane->pixels, (size_t)plane->width, (size_t)plane->height, stream);
    else
        for (int y = 0; y < plane->height; y++)
            fwrite(pp_image_row(plane, y), 1, (size_t)plane->width, stream);
}

bool pp_y4m_write(pp_y4m_writer *writer, const pp_frame *frame, pp_error *error)
{
    char line[160];
    snprintf(line, sizeof line, "FRAME XT=%.6f", frame->time);
    append_name(writer, line);
    fprintf(writer->stream, "%s\n", line);
    write_plane(&frame->luma, writer->stream);
    if (writer->format.colour) {
        write_plane(&frame->blue, writer->stream);
        write_plane(&frame->red, writer->stream);
    }
    return flush(writer, error);
}

bool pp_y4m_end(pp_y4m_writer *writer, pp_error *error)
{
    /* Other readers take a FRAME line without a picture for the end of the file. */
    fputs("FRAME XEND\n", writer->stream);
    return flush(writer, error);
}
