#include "video/y4m.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"

enum { MAX_LINE = 4096 };

struct pp_y4m_reader {
    pp_input *input;
    pp_video_format format;
    int shift_x, shift_y; /* chroma subsampling */
    int depth;
    bool has_alpha, promises_end, ended;
    long frame_count;
    pp_frame frame;
    uint8_t *raw; /* one plane, for layouts other than ours */
};

static pp_next cut_short(const pp_y4m_reader *reader, pp_error *error)
{
    return pp_fail_next(error, "%s: the video was cut short after %ld frames; check its source",
                        pp_input_name(reader->input), reader->frame_count);
}

static pp_next read_line(pp_y4m_reader *reader, char line[MAX_LINE], pp_error *error)
{
    for (size_t wanted = 1; wanted < MAX_LINE;) {
        const unsigned char *bytes;
        ssize_t size = pp_input_peek(reader->input, wanted, &bytes, error);
        if (size < (ssize_t)wanted)
            return size < 0 ? PP_FAILED : size == 0 ? PP_END : cut_short(reader, error);
        const unsigned char *end = memchr(bytes, '\n', PP_MIN((size_t)size, (size_t)MAX_LINE));
        if (end) {
            memcpy(line, bytes, (size_t)(end - bytes));
            line[end - bytes] = 0;
            pp_input_skip(reader->input, (size_t)(end - bytes) + 1);
            return PP_ITEM;
        }
        wanted = (size_t)size + 1;
    }
    return pp_fail_next(error, "%s: the frames are damaged after frame %ld; check their source",
                        pp_input_name(reader->input), reader->frame_count);
}

static void append_name(char name[PP_MAX_SOURCE_NAME], const char *encoded)
{
    size_t length = strlen(name);
    for (; *encoded && length + 1 < PP_MAX_SOURCE_NAME; encoded++) {
        if (*encoded == '%' && isxdigit((unsigned char)encoded[1]) && isxdigit((unsigned char)encoded[2])) {
            name[length++] = (char)strtol((char[]){encoded[1], encoded[2], 0}, NULL, 16);
            encoded += 2;
        } else {
            name[length++] = *encoded;
        }
    }
    name[length] = 0;
}

static bool parse_layout(pp_y4m_reader *reader, const char *tag)
{
    static const struct {
        const char *name;
        int shift_x, shift_y;
    } layouts[] = {{"mono", 0, 0}, {"420", 1, 1}, {"422", 1, 0}, {"444", 0, 0}, {"411", 2, 0}};
    for (size_t i = 0; i < PP_COUNT(layouts); i++) {
        size_t length = strlen(layouts[i].name);
        if (strncmp(tag, layouts[i].name, length) != 0)
            continue;
        const char *rest = tag + length + (tag[length] == 'p');
        long depth = isdigit((unsigned char)*rest) ? strtol(rest, NULL, 10) : 8;
        reader->format.colour = i > 0;
        reader->shift_x = layouts[i].shift_x;
        reader->shift_y = layouts[i].shift_y;
        reader->has_alpha = strcmp(rest, "alpha") == 0;
        reader->depth = (int)PP_CLAMP(depth, 8, 16);
        return reader->depth == depth;
    }
    return false;
}

static double parse_ratio(const char *text)
{
    double top, bottom;
    text = pp_scan_number(text, &top);
    return text && *text == ':' && pp_parse_number(text + 1, &bottom) ? top / bottom : NAN;
}

static bool parse_header(pp_y4m_reader *reader, char *line, pp_error *error)
{
    pp_video_format *format = &reader->format;
    long width = 0, height = 0;
    parse_layout(reader, "420");
    for (char *rest, *word = strtok_r(line, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        if (*word == 'W' || *word == 'H')
            *(*word == 'W' ? &width : &height) = strtol(word + 1, NULL, 10);
        else if (*word == 'F')
            format->rate = parse_ratio(word + 1);
        else if (*word == 'I')
            format->interlacing = word[1];
        else if (*word == 'C' && !parse_layout(reader, word + 1))
            return pp_fail(error, "the pixel layout '%.20s' is not known; convert it to yuv420p", word + 1);
        else if (strncmp(word, "XN=", 3) == 0)
            append_name(format->name, word + 3);
        reader->promises_end |= strcmp(word, "XPENPIPE") == 0;
        format->full_range |= strcmp(word, "XCOLORRANGE=FULL") == 0;
    }
    if (!pp_check_frame_size(width, height, error))
        return false;
    if (!(format->rate >= 1e-3 && format->rate <= 1e6))
        return pp_fail(error, "the header has no usable frame rate; add one, such as F30:1");
    format->width = (int)width;
    format->height = (int)height;
    return pp_frame_alloc(&reader->frame, format->width, format->height, format->colour, error);
}

static bool read_header(pp_y4m_reader *reader, pp_error *error)
{
    static const char magic[] = "YUV4MPEG2 ";
    const char *name = pp_input_name(reader->input);
    const unsigned char *bytes;
    ssize_t size = pp_input_peek(reader->input, strlen(magic), &bytes, error);
    if (size <= 0)
        return size == 0 && pp_fail(error, "%s: the input is empty; give frames from penscan", name);
    if (memcmp(bytes, magic, PP_MIN((size_t)size, strlen(magic))) != 0)
        return pp_fail(error, "%s: this is not a stream of frames (Y4M); read a video with penscan first",
                       name);
    char line[MAX_LINE];
    if (read_line(reader, line, error) != PP_ITEM)
        return false;
    return parse_header(reader, line, error) || pp_fail(error, "%s: %s", name, error->message);
}

pp_y4m_reader *pp_y4m_reader_open(pp_input *input, pp_error *error)
{
    pp_y4m_reader *reader = input ? pp_alloc(1, sizeof *reader, error) : NULL;
    if (!reader) {
        pp_input_close(input);
        return NULL;
    }
    reader->input = input;
    if (read_header(reader, error))
        return reader;
    pp_y4m_reader_close(reader);
    return NULL;
}

void pp_y4m_reader_close(pp_y4m_reader *reader)
{
    if (!reader)
        return;
    pp_input_close(reader->input);
    pp_frame_free(&reader->frame);
    free(reader->raw);
    free(reader);
}

const pp_video_format *pp_y4m_format(const pp_y4m_reader *reader)
{
    return &reader->format;
}

static void convert_plane(const pp_y4m_reader *reader, pp_image *plane, int raw_width, int shift_x,
                          int shift_y)
{
    int own_shift = plane != &reader->frame.luma, spare_bits = reader->depth - 8;
    for (int y = 0; y < plane->height; y++) {
        size_t first = (size_t)(y << own_shift >> shift_y) * (size_t)raw_width;
        uint8_t *row = pp_image_row(plane, y);
        for (int x = 0; x < plane->width; x++) {
            size_t at = first + (size_t)(x << own_shift >> shift_x);
            row[x] = (uint8_t)(spare_bits ? (reader->raw[2 * at] | reader->raw[2 * at + 1] << 8) >> spare_bits
                                          : reader->raw[at]);
        }
    }
}

/* A NULL plane is read and dropped. */
static bool read_plane(pp_y4m_reader *reader, pp_image *plane, int shift_x, int shift_y, pp_error *error)
{
    const pp_video_format *format = &reader->format;
    int width = (format->width + (1 << shift_x) - 1) >> shift_x,
        height = (format->height + (1 << shift_y) - 1) >> shift_y;
    size_t size = (size_t)width * (size_t)height * (reader->depth > 8 ? 2 : 1);
    bool direct = plane && reader->depth == 8 && width == plane->width && height == plane->height;
    if (!direct && !reader->raw) {
        reader->raw = pp_alloc((size_t)format->width * (size_t)format->height, 2, error);
        if (!reader->raw)
            return false;
    }
    ssize_t count = pp_input_read(reader->input, direct ? plane->pixels : reader->raw, size, error);
    if (count >= 0 && (size_t)count < size)
        cut_short(reader, error);
    if (count != (ssize_t)size)
        return false;
    if (plane && !direct)
        convert_plane(reader, plane, width, shift_x, shift_y);
    return true;
}

/* Two streams joined by cat must not pass for the first alone. */
static pp_next end_at_mark(pp_y4m_reader *reader, pp_error *error)
{
    const unsigned char *bytes;
    ssize_t size = pp_input_peek(reader->input, 1, &bytes, error);
    if (size > 0)
        return pp_fail_next(error, "%s: another video follows the first; give one at a time",
                            pp_input_name(reader->input));
    return size < 0 ? PP_FAILED : PP_END;
}

static pp_next parse_frame_line(pp_y4m_reader *reader, char *line, pp_error *error)
{
    double time = (double)reader->frame_count / reader->format.rate;
    bool good = strncmp(line, "FRAME", 5) == 0;
    for (char *rest, *word = strtok_r(line, " ", &rest); good && word; word = strtok_r(NULL, " ", &rest)) {
        if (strcmp(word, "XEND") == 0)
            return end_at_mark(reader, error);
        if (strncmp(word, "XT=", 3) == 0)
            good = pp_parse_number(word + 3, &time) && fabs(time) < 1e9;
        else if (strncmp(word, "XN=", 3) == 0)
            append_name(reader->format.name, word + 3);
    }
    if (!good || (reader->frame_count && time <= reader->frame.time))
        return pp_fail_next(error, "%s: frame %ld %s; check its source", pp_input_name(reader->input),
                            reader->frame_count + 1,
                            good ? "is no later than the one before" : "has a damaged FRAME line");
    reader->frame.time = time;
    return PP_ITEM;
}

pp_next pp_y4m_read(pp_y4m_reader *reader, pp_frame **frame, pp_error *error)
{
    if (reader->ended)
        return PP_END;
    char line[MAX_LINE];
    pp_next next = read_line(reader, line, error);
    if (next == PP_END && reader->promises_end)
        return cut_short(reader, error);
    if (next == PP_ITEM)
        next = parse_frame_line(reader, line, error);
    if (next == PP_END && !reader->frame_count)
        return pp_fail_next(error, "%s: the video has no frames; check its source",
                            pp_input_name(reader->input));
    reader->ended = next == PP_END;
    if (next != PP_ITEM)
        return next;
    *frame = &reader->frame;
    if (!read_plane(reader, &(*frame)->luma, 0, 0, error) ||
        (reader->format.colour &&
         !(read_plane(reader, &(*frame)->blue, reader->shift_x, reader->shift_y, error) &&
           read_plane(reader, &(*frame)->red, reader->shift_x, reader->shift_y, error))) ||
        (reader->has_alpha && !read_plane(reader, NULL, 0, 0, error)))
        return PP_FAILED;
    reader->frame_count++;
    return PP_ITEM;
}
