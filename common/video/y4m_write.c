#define _GNU_SOURCE /* F_SETPIPE_SZ */
#include "video/y4m.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/uio.h>

/* ffmpeg refuses a longer header or FRAME line. */
enum { MAX_LINE = 79, PIPE_SIZE = 1 << 20, MAX_PIECES = 1024 };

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

static bool fail_with_errno(pp_error *error)
{
    int cause = errno;
    pp_error_set(error, "cannot write the frames: %s", strerror(cause));
    errno = cause;
    return false;
}

static bool flush(const pp_y4m_writer *writer, pp_error *error)
{
    return (!ferror(writer->stream) && fflush(writer->stream) == 0) || fail_with_errno(error);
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

/* Rows that go to the kernel in one call, straight from where they lie. */
typedef struct {
    FILE *stream;
    struct iovec pieces[MAX_PIECES];
    int count;
} gather;

static bool send_pieces(gather *rows)
{
    struct iovec *piece = rows->pieces, *end = piece + rows->count;
    rows->count = 0;
    int descriptor = fileno(rows->stream);
    while (piece < end) {
        ssize_t sent = descriptor >= 0 ? writev(descriptor, piece, (int)(end - piece))
                                       : (ssize_t)fwrite(piece->iov_base, 1, piece->iov_len, rows->stream);
        if (sent < 0 && errno == EINTR)
            continue;
        if (sent <= 0)
            return false;
        for (; piece < end && (size_t)sent >= piece->iov_len; piece++)
            sent -= (ssize_t)piece->iov_len;
        if (piece < end)
            *piece = (struct iovec){(char *)piece->iov_base + sent, piece->iov_len - (size_t)sent};
    }
    return true;
}

static bool add_plane(gather *rows, const pp_image *plane)
{
    int rows_a_piece = plane->stride == plane->width ? plane->height : 1;
    for (int y = 0; y < plane->height; y += rows_a_piece) {
        if (rows->count == MAX_PIECES && !send_pieces(rows))
            return false;
        rows->pieces[rows->count++] =
            (struct iovec){pp_image_row(plane, y), (size_t)plane->width * (size_t)rows_a_piece};
    }
    return true;
}

bool pp_y4m_write(pp_y4m_writer *writer, const pp_frame *frame, pp_error *error)
{
    char line[160];
    snprintf(line, sizeof line, "FRAME XT=%.6f", frame->time);
    append_name(writer, line);
    size_t length = strlen(line);
    line[length++] = '\n';
    gather rows = {writer->stream, {{line, length}}, 1};
    if (add_plane(&rows, &frame->luma) &&
        (!writer->format.colour || (add_plane(&rows, &frame->blue) && add_plane(&rows, &frame->red))) &&
        send_pieces(&rows))
        return flush(writer, error);
    return fail_with_errno(error);
}

bool pp_y4m_end(pp_y4m_writer *writer, pp_error *error)
{
    /* Other readers take a FRAME line without a picture for the end of the file. */
    fputs("FRAME XEND\n", writer->stream);
    return flush(writer, error);
}
