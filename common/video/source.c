#include "video/source.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

typedef struct {
    pp_source source;
    pp_y4m_reader *reader;
} y4m_source;

static pp_next read_y4m(pp_source *source, pp_picture *picture, pp_error *error)
{
    pp_y4m_reader *reader = ((y4m_source *)source)->reader;
    pp_frame *frame;
    pp_next next = pp_y4m_read(reader, &frame, error);
    if (next == PP_ITEM)
        picture->frame = *frame;
    char order = pp_y4m_format(reader)->interlacing;
    if (order == 't' || order == 'b')
        picture->first_field = order;
    return next;
}

static void close_y4m(pp_source *source)
{
    pp_y4m_reader_close(((y4m_source *)source)->reader);
    free(source);
}

static pp_source *open_y4m(pp_input *input, pp_error *error)
{
    pp_y4m_reader *reader = pp_y4m_reader_open(input, error);
    y4m_source *y4m = reader ? pp_alloc(1, sizeof *y4m, error) : NULL;
    if (!y4m) {
        pp_y4m_reader_close(reader);
        return NULL;
    }
    const pp_video_format *format = pp_y4m_format(reader);
    y4m->reader = reader;
    y4m->source = (pp_source){.read = read_y4m,
                              .close = close_y4m,
                              .rate = format->rate,
                              .full_range = format->full_range,
                              .name = *format->name ? format->name : NULL};
    return &y4m->source;
}

static int open_if_regular(const char *path)
{
    struct stat status;
    if (!path || strcmp(path, "-") == 0)
        return fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode) ? dup(STDIN_FILENO) : -1;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
}

pp_source *pp_file_source(const char *path, pp_error *error)
{
    static const char magic[] = "YUV4MPEG2";
    pp_input *input = pp_input_open(path, error);
    const unsigned char *bytes;
    ssize_t size = input ? pp_input_peek(input, strlen(magic), &bytes, error) : -1;
    if (size == 0)
        pp_error_set(error, "%s: the input is empty; give a video, a folder of PNG files or a camera",
                     pp_input_name(input));
    /* DV starts with the byte that marks gzip, so a file that fails to inflate may yet be a video. */
    int descriptor = input && size < 0 ? open_if_regular(path) : -1;
    if (descriptor >= 0)
        return pp_movie_source(input, descriptor, error);
    if (size <= 0) {
        pp_input_close(input);
        return NULL;
    }
    if (memcmp(bytes, magic, PP_MIN((size_t)size, strlen(magic))) == 0)
        return open_y4m(input, error);
    return pp_movie_source(input, open_if_regular(path), error);
}
