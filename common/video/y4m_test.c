#include "base/unit.h"

#include <string.h>

#include "base/memory.h"
#include "video/y4m.h"

static pp_error error;
static pp_video_format format_read;
static double last_time;
static int last_pixel;

/* Returns the number of frames, or -1. */
static int read_bytes(const char *bytes, size_t size)
{
    pp_y4m_reader *reader = pp_y4m_reader_open(pp_input_from_memory("memory", bytes, size, &error), &error);
    if (!reader)
        return -1;
    int count = 0;
    pp_next next;
    for (pp_frame *frame; (next = pp_y4m_read(reader, &frame, &error)) == PP_ITEM; count++) {
        const pp_image *plane = frame->red.pixels ? &frame->red : &frame->luma;
        last_time = frame->time;
        last_pixel = pp_image_row(plane, plane->height - 1)[plane->width - 1];
    }
    format_read = *pp_y4m_format(reader);
    pp_y4m_reader_close(reader);
    return next == PP_END ? count : -1;
}

static int read_text(const char *text)
{
    return read_bytes(text, strlen(text));
}

static char *write_video(const pp_video_format *format, int count, size_t *size)
{
    char *bytes;
    FILE *stream = open_memstream(&bytes, size);
    pp_y4m_writer writer;
    pp_frame frame;
    require(pp_frame_alloc(&frame, format->width, format->height, true, &error));
    require(pp_y4m_begin(&writer, stream, format, &error));
    for (int i = 0; i < count; i++) {
        memset(frame.red.pixels, i, (size_t)frame.red.width * (size_t)frame.red.height);
        frame.time = 0.001 * i * i;
        require(pp_y4m_write(&writer, &frame, &error));
    }
    require(pp_y4m_end(&writer, &error));
    fclose(stream);
    pp_frame_free(&frame);
    return bytes;
}

static void sizes_times_and_any_name_come_back(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int trial = 0; trial < 20; trial++) {
        pp_video_format format = {1 + 19 * trial, 19 * (20 - trial), 30000.0 / 1001, true, trial % 2, 0, ""};
        for (int i = 0; i < 13 * trial; i++)
            format.name[i] = (char)(1 + 255 * unit_random(&seed));
        size_t size;
        char *bytes = write_video(&format, 50, &size);
        assert_int_equal(read_bytes(bytes, size), 50);
        assert_string_equal(format_read.name, format.name);
        assert_true(format_read.width == format.width && format_read.full_range == format.full_range);
        assert_near(format_read.rate, format.rate, 1e-9);
        assert_near(last_time, 2.401, 1e-9);
        assert_int_equal(last_pixel, 49);
        free(bytes);
    }
}

static void a_cut_at_any_byte_fails(void **state)
{
    (void)state;
    size_t size;
    char *bytes =
        write_video(&(pp_video_format){.width = 3, .height = 3, .rate = 30, .colour = true}, 3, &size);
    for (size_t kept = 0; kept < size; kept++)
        assert_int_equal(read_bytes(bytes, kept), -1);
    free(bytes);
}

static void layouts_of_other_writers_keep_their_framing(void **state)
{
    (void)state;
    static const struct {
        const char *tags;
        int size, pixel; /* of a 5x3 picture whose bytes are all 2 */
    } cases[] = {{"", 27, 2},          {"C420mpeg2 Im A1:1 XYSCSS=420MPEG2", 27, 2},
                 {"C420paldv", 27, 2}, {"C420p10", 54, 128},
                 {"C422", 33, 2},      {"C411", 27, 2},
                 {"C444p12", 90, 32},  {"C444alpha", 60, 2},
                 {"Cmono", 15, 2},     {"Cmono10", 30, 128},
                 {"Cmono16", 30, 2}};
    for (size_t i = 0; i < PP_COUNT(cases); i++) {
        char picture[100] = "", text[1000];
        memset(picture, 2, (size_t)cases[i].size);
        snprintf(text, sizeof text, "YUV4MPEG2 W5 H3 F25:1 %s X%0300d\nFRAME\n%sFRAME Itpp Xa=b\n%s",
                 cases[i].tags, 0, picture, picture);
        assert_int_equal(read_text(text), 2);
        assert_int_equal(last_pixel, cases[i].pixel);
        assert_near(last_time, 0.04, 1e-12);
    }
}

static void bad_streams_name_their_fault(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"YUV4MPEG2 W1 H1 F25:1 Cmono\n", "no frames"},
        {"YUV4MPEG2 W0 H1 F25:1\n", "no pixels"},
        {"YUV4MPEG2 W99999 H99999 F25:1\n", "limit"},
        {"YUV4MPEG2 W1 H1 F25:0\n", "frame rate"},
        {"YUV4MPEG2 W1 H1 F25:1 Crgb\n", "layout"},
        {"YUV4MPEG2 W1 H1 F25:1 Cmono\nFRAME\nabFRAME\na", "damaged"},
        {"YUV4MPEG2 W1 H1 F25:1 Cmono\nFRAME XT=1\naFRAME XT=1\na", "no later"},
        {"YUV4MPEG2 W1 H1 F25:1 Cmono\nFRAME\naFRAME XEND\nYUV4MPEG2 W1", "another"},
    };
    for (size_t i = 0; i < PP_COUNT(cases); i++) {
        assert_int_equal(read_text(cases[i][0]), -1);
        assert_non_null(strstr(error.message, cases[i][1]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_times_and_any_name_come_back),
        cmocka_unit_test(a_cut_at_any_byte_fails),
        cmocka_unit_test(layouts_of_other_writers_keep_their_framing),
        cmocka_unit_test(bad_streams_name_their_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
