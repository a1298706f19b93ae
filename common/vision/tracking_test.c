#include "base/unit.h"

#include "base/memory.h"
#include "vision/cone.h"
#include "vision/correlate.h"
#include "vision/kalman.h"
#include "vision/sheet.h"

static pp_error error;

static pp_image noise_image(int width, int height, uint64_t seed)
{
    pp_image image;
    require(pp_image_alloc(&image, width, height, &error));
    for (int i = 0; i < width * height; i++)
        image.pixels[i] = (uint8_t)(256 * unit_random(&seed));
    return image;
}

static void the_vector_kernel_equals_plain_c(void **state)
{
    (void)state;
    enum { STRIDE = 64 };
    uint64_t seed = 1;
    for (int side = 2; side <= PP_MAX_PATTERN; side += 2) {
        int16_t window[STRIDE * PP_MAX_PATTERN];
        float values[PP_MAX_PATTERN * PP_MAX_PATTERN];
        for (size_t i = 0; i < PP_COUNT(window); i++)
            window[i] = (int16_t)(256 * unit_random(&seed));
        for (size_t i = 0; i < PP_COUNT(values); i++)
            values[i] = (float)(255 * unit_random(&seed));
        pp_pattern pattern;
        pp_pattern_set(&pattern, values, side);
        int32_t plain[16], fast[16];
        pp_products_plain(window, STRIDE, &pattern, plain);
        pp_fastest_products()(window, STRIDE, &pattern, fast);
        assert_memory_equal(plain, fast, sizeof plain);
    }
}

static void correlation_finds_a_shift_between_pixels_in_any_light(void **state)
{
    (void)state;
    pp_image image = noise_image(96, 96, 2), spare = noise_image(96, 96, 3);
    pp_soften(&image, 2, spare.pixels);
    float values[24 * 24];
    pp_sample(&image, (pp_placement){{43.3F, 30.6F}, {1, 0}}, 24, 24, values);
    for (size_t i = 0; i < PP_COUNT(values); i++)
        values[i] = 0.5F * values[i] + 70;
    pp_pattern pattern;
    pp_pattern_set(&pattern, values, 24);
    pp_surface surface;
    pp_correlate(&image, &pattern, 36, 36, PP_MAX_REACH, &surface);
    pp_peak peak;
    require(pp_find_peaks(&surface, (pp_spot){0, 0}, 0, &peak, 1) == 1);
    assert_near(peak.shift.x, 7.3, 0.1);
    assert_near(peak.shift.y, -5.4, 0.1);
    assert_near(peak.score, 0.95, 0.05);
    pp_image_free(&image);
    pp_image_free(&spare);
}

static void dilation_takes_the_greatest_of_a_square(void **state)
{
    (void)state;
    for (int radius = 1; radius <= 14; radius++) {
        pp_image before = noise_image(41, 37, 4), after = noise_image(41, 37, 4),
                 spare = noise_image(41, 37, 5);
        for (int i = 0; i < 41 * 37; i++)
            before.pixels[i] = after.pixels[i] = i % 97 ? 0 : before.pixels[i];
        pp_dilate(&after, radius, spare.pixels);
        for (int y = radius + 1; y < 36 - radius; y++) {
            for (int x = radius; x < 41 - radius; x++) {
                int greatest = 0, side = 2 * radius + 1;
                for (int i = 0; i < side * side; i++)
                    greatest =
                        PP_MAX(greatest, pp_image_row(&before, y - radius + i / side)[x - radius + i % side]);
                assert_int_equal(pp_image_row(&after, y)[x], greatest);
            }
        }
        pp_image_free(&before);
        pp_image_free(&after);
        pp_image_free(&spare);
    }
}

static void the_smoother_fills_missing_frames_on_a_curve(void **state)
{
    (void)state;
    pp_fix fixes[20];
    for (int i = 0; i < 20; i++) {
        bool missing = i >= 9 && i <= 11;
        pp_spot on_circle = {100 * cosf(0.25F * (float)i), 100 * sinf(0.25F * (float)i)};
        fixes[i] = (pp_fix){.time = i / 30.0,
                            .position = missing ? (pp_spot){0, 0} : on_circle,
                            .deviation = missing ? INFINITY : 0.3F};
    }
    require(pp_kalman_smooth(fixes, 20, 600, &error));
    /* A straight line across the gap would be 12 px off. */
    assert_near(fixes[10].position.x, 100 * cos(2.5), 0.5);
    assert_near(fixes[10].position.y, 100 * sin(2.5), 0.5);
    assert_near(pp_spot_length(fixes[10].velocity), 750, 10);
}

static void the_cone_gives_its_point_and_axis(void **state)
{
    (void)state;
    const pp_placement truth = {{30.4F, 50.2F}, {cosf(0.3F), sinf(0.3F)}};
    pp_image image = noise_image(100, 100, 6);
    for (int y = 0; y < 100; y++) {
        for (int x = 0; x < 100; x++) {
            pp_spot p = pp_unplace(truth, (pp_spot){(float)x, (float)y});
            float inside = fminf(p.x, 1.5F + 0.3F * p.x - fabsf(p.y));
            pp_image_row(&image, y)[x] = (uint8_t)(200 - 150 * PP_CLAMP(inside + 0.5F, 0, 1));
        }
    }
    pp_placement pose = {{33, 52}, {1, 0}};
    require(pp_fit_cone(&image, 24, &pose));
    assert_near(pp_spot_distance(pose.origin, truth.origin), 0, 1);
    assert_near(atan2f(pose.axis.y, pose.axis.x), 0.3, 0.05);
    pose = (pp_placement){{15, 15}, {1, 0}};
    assert_false(pp_fit_cone(&image, 24, &pose));
    pp_image_free(&image);
}

static void a_sheet_in_perspective_has_its_middle_where_the_diagonals_cross(void **state)
{
    (void)state;
    pp_sheet sheet;
    require(pp_sheet_from_corners(&sheet, (pp_spot[]){{100, 0}, {200, 0}, {300, 200}, {0, 200}},
                                  (pp_spot){210, 297}, &error));
    pp_spot middle = pp_sheet_locate(&sheet, (pp_spot){150, 50});
    assert_near(middle.x, 105, 1e-3);
    assert_near(middle.y, 148.5, 1e-3);
    assert_false(
        pp_sheet_from_corners(&sheet, (pp_spot[]){{0, 0}, {1, 1}, {2, 2}, {3, 3}}, (pp_spot){1, 1}, &error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_vector_kernel_equals_plain_c),
        cmocka_unit_test(correlation_finds_a_shift_between_pixels_in_any_light),
        cmocka_unit_test(dilation_takes_the_greatest_of_a_square),
        cmocka_unit_test(the_smoother_fills_missing_frames_on_a_curve),
        cmocka_unit_test(the_cone_gives_its_point_and_axis),
        cmocka_unit_test(a_sheet_in_perspective_has_its_middle_where_the_diagonals_cross),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
