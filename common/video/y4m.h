/* The frame stream: YUV4MPEG2 with capture times, a source name and an end mark. See penframes(5). */
#ifndef PP_VIDEO_Y4M_H
#define PP_VIDEO_Y4M_H

#include <stdio.h>

#include "base/input.h"
#include "video/frame.h"
#include "video/outlet.h"

enum { PP_MAX_SOURCE_NAME = 1024 };

typedef struct {
    int width, height;
    double rate; /* nominal frames a second */
    bool colour;
    bool full_range;  /* 0 to 255 rather than 16 to 235 */
    char interlacing; /* 't' or 'b' for the field that comes first, else progressive */
    /* Empty if there is none. The rest of a long name arrives with the first frames. */
    char name[PP_MAX_SOURCE_NAME];
} pp_video_format;

typedef struct pp_y4m_reader pp_y4m_reader;

/* Takes the input over, also on failure; NULL gives NULL. Every layout and depth that ffmpeg writes is
 * given as 8-bit 4:2:0 or grey. */
pp_y4m_reader *pp_y4m_reader_open(pp_input *input, pp_error *error);
void pp_y4m_reader_close(pp_y4m_reader *reader);
const pp_video_format *pp_y4m_format(const pp_y4m_reader *reader);

/* The frame is the reader's, may be drawn on, and lasts until the next call. A stream that is cut short or
 * has no frame fails. Times always rise. */
pp_next pp_y4m_read(pp_y4m_reader *reader, pp_frame **frame, pp_error *error);

typedef struct {
    FILE *stream;
    pp_video_format format;
    size_t name_written;
    pp_outlet outlet;
} pp_y4m_writer;

/* These leave errno set when they fail, so that a caller can tell EPIPE. Each frame is flushed. */
bool pp_y4m_begin(pp_y4m_writer *writer, FILE *stream, const pp_video_format *format, pp_error *error);
bool pp_y4m_write(pp_y4m_writer *writer, const pp_frame *frame, pp_error *error);
bool pp_y4m_end(pp_y4m_writer *writer, pp_error *error);
/* Releases the writer without the end mark, so that the reader knows of a failure. Harmless after the end. */
void pp_y4m_abandon(pp_y4m_writer *writer);

#endif
