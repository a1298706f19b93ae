#include "base/unit.h"

#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "scan/trace.h"

static pp_error error;

typedef struct {
    double x, y;
} point;

/* A place on the unit square for each `along` from 0 to 1. */
typedef point path(double along);

/* One stroke that crosses itself twice. */
static point loops(double along)
{
    double angle = 2 * PP_PI * (2 * along);
    return (point){0.15 + 0.7 * along + 0.15 * sin(angle), 0.5 + 0.25 * cos(angle)};
}

static point falling(double along)
{
    return (point){0.1 + 0.8 * along, 0.42 + 0.16 * along};
}

static point rising(double along)
{
    return (point){0.12 + 0.76 * along, 0.58 - 0.16 * along};
}

static point ring(double along)
{
    return (point){0.5 + 0.3 * cos(2 * PP_PI * along), 0.5 + 0.3 * sin(2 * PP_PI * along)};
}

static point rule(double along)
{
    return (point){along, 0.6 + 0.03 * along};
}

static pp_image sheet(int size)
{
    pp_image image;
    require(pp_image_alloc(&image, size, size, &error));
    memset(image.pixels, 240, (size_t)size * size);
    return image;
}

static void draw(pp_image *image, path *stroke, double width)
{
    int size = image->width, reach = (int)width + 1;
    for (int step = 0; step <= 6 * size; step++) {
        point at = stroke(step / (6.0 * size));
        int middle_x = (int)(at.x * size), middle_y = (int)(at.y * size);
        for (int y = PP_MAX(middle_y - reach, 0); y <= PP_MIN(middle_y + reach, size - 1); y++)
            for (int x = PP_MAX(middle_x - reach, 0); x <= PP_MIN(middle_x + reach, size - 1); x++) {
                double cover = width / 2 + 0.5 - hypot(x - at.x * size, y - at.y * size);
                uint8_t *pixel = pp_image_row(image, y) + x,
                        shade = (uint8_t)(240 - 170 * PP_CLAMP(cover, 0, 1));
                *pixel = PP_MIN(*pixel, shade);
            }
    }
}

/* Fading light, a hard shadow, a strip of desk and noise. */
static void photograph(pp_image *image, uint64_t seed)
{
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++) {
            uint8_t *pixel = pp_image_row(image, y) + x;
            double light = (1 - 0.4 * x / image->width) * (2 * x + y > 1.4 * image->width ? 0.6 : 1);
            *pixel = (uint8_t)((y < image->height / 40 ? 50 : *pixel) * light + 8 * unit_random(&seed));
        }
}

static pp_record trace(pp_image *image)
{
    pp_record record = {0};
    require(pp_trace_scan(image, &record, &error));
    assert_true(pp_order_is_guessed(&record));
    pp_image_free(image);
    return record;
}

/* Checks that the stroke from `*row` on runs along the whole path, in its order, and moves past it. */
static void expect_stroke(const pp_record *record, size_t *row, path *stroke, int size, double tolerance)
{
    double along = 0;
    for (; *row < record->row_count && pp_record_row(record, *row)[3] == 1; ++*row) {
        const double *values = pp_record_row(record, *row);
        double nearest = INFINITY, from = along;
        for (int step = -20; step < 100; step++) {
            double tried = PP_CLAMP(from + step / 2000.0, 0, 1);
            double distance = hypot(stroke(tried).x * size - values[1], stroke(tried).y * size - values[2]);
            if (distance < nearest) {
                nearest = distance;
                along = tried;
            }
        }
        assert_near(nearest, 0, tolerance);
    }
    assert_near(along, 1, 0.02);
    ++*row;
}

static void loops_are_followed_at_any_resolution_and_in_any_light(void **state)
{
    (void)state;
    for (int size = 120; size <= 1080; size *= 3)
        for (int photographed = 0; photographed < 2; photographed++) {
            pp_image image = sheet(size);
            draw(&image, loops, size / 80.0);
            if (photographed)
                photograph(&image, size);
            pp_record record = trace(&image);
            size_t row = 0;
            expect_stroke(&record, &row, loops, size, 1 + size / 200.0);
            assert_int_equal(row, record.row_count + 1);
            pp_record_free(&record);
        }
}

static void strokes_pass_through_a_shallow_crossing(void **state)
{
    (void)state;
    pp_image image = sheet(300);
    draw(&image, falling, 4);
    draw(&image, rising, 4);
    pp_record record = trace(&image);
    size_t row = 0;
    expect_stroke(&record, &row, falling, 300, 3);
    expect_stroke(&record, &row, rising, 300, 3);
    assert_int_equal(row, record.row_count + 1);
    pp_record_free(&record);
}

static void a_gap_in_the_ink_is_bridged(void **state)
{
    (void)state;
    pp_image image = sheet(300);
    draw(&image, falling, 4);
    for (int y = 0; y < 300; y++)
        memset(pp_image_row(&image, y) + 150, 240, 6);
    pp_record record = trace(&image);
    size_t row = 0;
    expect_stroke(&record, &row, falling, 300, 1);
    pp_record_free(&record);
}

static void a_ruled_line_is_left_out(void **state)
{
    (void)state;
    pp_image image = sheet(400);
    draw(&image, loops, 4);
    draw(&image, rule, 2);
    pp_record record = trace(&image);
    size_t row = 0;
    expect_stroke(&record, &row, loops, 400, 2.5);
    assert_int_equal(row, record.row_count + 1);
    pp_record_free(&record);
}

static void light_writing_is_told_from_a_sheet_on_a_dark_desk(void **state)
{
    (void)state;
    for (int negative = 0; negative < 2; negative++) {
        pp_image image = sheet(400);
        draw(&image, loops, 4);
        for (int i = 0; i < 400 * 400; i++)
            if (negative)
                image.pixels[i] = 255 - image.pixels[i];
            else if (abs(i / 400 - 200) > 112 || abs(i % 400 - 200) > 165)
                image.pixels[i] = 30;
        pp_record record = trace(&image);
        size_t row = 0;
        expect_stroke(&record, &row, loops, 400, 2.5);
        pp_record_free(&record);
    }
}

static void a_ring_is_closed_and_lies_on_the_centre_line(void **state)
{
    (void)state;
    pp_image image = sheet(600);
    draw(&image, ring, 13);
    pp_record record = trace(&image);
    double area = 0;
    for (size_t i = 1; i < record.row_count; i++) {
        const double *before = pp_record_row(&record, i - 1), *row = pp_record_row(&record, i);
        assert_near(hypot(row[1] - 300, row[2] - 300), 180, 3);
        area += (before[1] * row[2] - row[1] * before[2]) / 2;
    }
    assert_near(area / (PP_PI * 180 * 180), -1, 0.02);
    pp_record_free(&record);
}

static void a_blank_sheet_is_unusable(void **state)
{
    (void)state;
    for (int size = 1; size <= 625; size *= 5) {
        pp_image image = sheet(size);
        photograph(&image, size);
        pp_record record = trace(&image);
        assert_non_null(pp_header_unusable(&record.header));
        assert_int_equal(record.row_count, 0);
        pp_record_free(&record);
    }
}

static void random_blots_give_points_inside_the_picture(void **state)
{
    (void)state;
    uint64_t seed = 3;
    size_t rows = 0;
    for (int trial = 0; trial < 100; trial++) {
        pp_image image = sheet(2 + trial);
        for (int i = 0; i < image.width * image.height; i++)
            image.pixels[i] = unit_random(&seed) < 0.02 * (trial % 10) ? 0 : 240;
        pp_record record = trace(&image);
        for (size_t i = 0; i < record.row_count; i++, rows++)
            for (int axis = 1; axis <= 2; axis++)
                assert_near(pp_record_row(&record, i)[axis], (trial + 1) / 2.0, (trial + 2) / 2.0);
        pp_record_free(&record);
    }
    assert_true(rows > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loops_are_followed_at_any_resolution_and_in_any_light),
        cmocka_unit_test(strokes_pass_through_a_shallow_crossing),
        cmocka_unit_test(a_gap_in_the_ink_is_bridged),
        cmocka_unit_test(a_ruled_line_is_left_out),
        cmocka_unit_test(light_writing_is_told_from_a_sheet_on_a_dark_desk),
        cmocka_unit_test(a_ring_is_closed_and_lies_on_the_centre_line),
        cmocka_unit_test(a_blank_sheet_is_unusable),
        cmocka_unit_test(random_blots_give_points_inside_the_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
