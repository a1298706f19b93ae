#include "base/unit.h"

#include "base/number.h"
#include "curve/features.h"
#include "curve/sensor.h"
#include "curve/wavelet.h"

#include <string.h>

enum { ROWS = 400, T = 0, AX = 1, FORCE = 4, GX = 5, COLUMNS = 8 };

static pp_error error;

static double value_at(const pp_record *record, size_t row, const char *name)
{
    int column = pp_header_column(&record->header, name);
    require(column >= 0);
    return pp_record_row(record, row)[column];
}

/* The tip circles five times a second at 0.2 g, while it bobs up and down. The pen leans about its y axis. */
static pp_record circling(size_t rows, double lean)
{
    pp_record record = {0};
    require(pp_header_add_columns(&record.header, "t ax ay az force gx gy gz", &error));
    for (size_t i = 0; i < rows; i++) {
        double t = (double)i / 100, angle = 2 * PP_PI * 5 * t;
        double along = 0.2 * cos(angle), across = 0.2 * sin(angle), up = 1 + 0.3 * sin(2 * angle);
        double row[] = {t,
                        along * cos(lean) + up * sin(lean),
                        across,
                        up * cos(lean) - along * sin(lean),
                        400,
                        20 * sin(angle) + 7,
                        30 * cos(0.4 * angle),
                        -17};
        require(pp_record_append(&record, row, &error));
    }
    return record;
}

static void set_force(pp_record *record, size_t first, size_t end, double force)
{
    for (size_t row = first; row < end; row++)
        pp_record_row(record, row)[FORCE] = force;
}

static void polar_form_is_the_motion_along_the_paper_at_any_lean(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < 10; trial++) {
        pp_record record = circling(ROWS, 2.4 * unit_random(&seed) - 1.2);
        require(pp_sensor_add_columns(&record, &error));
        for (size_t row = 50; row < ROWS - 50; row++) {
            double angle = 2 * PP_PI * 5 * (double)row / 100;
            assert_near(value_at(&record, row, "linear_y"), 0.2 * sin(angle), 0.005);
            assert_near(value_at(&record, row, "amplitude"), 0.2, 0.005);
            assert_near(remainder(value_at(&record, row, "phase") - angle, 2 * PP_PI), 0, 0.02);
        }
        pp_record_free(&record);
    }
}

static void lifts_are_found_whatever_level_the_sensor_sticks_at(void **state)
{
    (void)state;
    pp_record record = circling(ROWS, 0.5);
    set_force(&record, 50, 80, 100);
    set_force(&record, 150, 170, 320);
    for (size_t row = 200; row < ROWS; row++) /* easing off slowly is no lift */
        set_force(&record, row, row + 1, 400 - (double)(row - 200));
    require(pp_sensor_add_pen(&record, &error));
    for (size_t row = 0; row < ROWS; row++)
        assert_near(value_at(&record, row, "pen"), !((row >= 50 && row < 80) || (row >= 150 && row < 170)),
                    0);
    pp_record_free(&record);
}

static void a_sensor_that_rests_at_zero_is_read_by_its_level(void **state)
{
    (void)state;
    pp_record record = circling(ROWS, 0.5);
    set_force(&record, 0, 30, 0);
    set_force(&record, 100, 200, 60);
    require(pp_sensor_add_pen(&record, &error));
    for (size_t row = 0; row < ROWS; row++)
        assert_near(value_at(&record, row, "pen"), row >= 30, 0);
    pp_record_free(&record);
}

static void false_starts_are_short_or_never_press(void **state)
{
    (void)state;
    pp_record brief = circling(40, 0.5), light = circling(120, 0.5), whole = circling(200, 0.5);
    assert_non_null(pp_sensor_false_start(&brief));
    assert_non_null(pp_sensor_false_start(&light));
    assert_null(pp_sensor_false_start(&whole));
    set_force(&light, 50, 60, 100);
    assert_null(pp_sensor_false_start(&light));
    pp_record_free(&brief);
    pp_record_free(&light);
    pp_record_free(&whole);
}

static void channels_ignore_units_and_bias(void **state)
{
    (void)state;
    pp_record record = circling(ROWS, 0.5);
    set_force(&record, 50, 80, 100);
    pp_curve before = {0}, after = {0};
    require(pp_sensor_channels(&before, &record, &error));
    for (size_t row = 0; row < ROWS; row++)
        for (size_t column = AX; column < COLUMNS; column++) {
            double *value = pp_record_row(&record, row) + column;
            *value = column < GX ? 9.81 * *value : *value / 57.3 + (double)column;
        }
    require(pp_sensor_channels(&after, &record, &error));
    assert_int_equal(after.channels, PP_SENSOR_CHANNELS);
    for (size_t i = 0; i < (size_t)ROWS * PP_SENSOR_CHANNELS; i++)
        assert_near(after.values[i], before.values[i], 1e-9);
    for (size_t row = 0; row < ROWS; row++)
        assert_near(pp_curve_channel(&after, PP_SENSOR_TURN + 2)[row], 0, 1e-9);
    pp_curve_free(&before);
    pp_curve_free(&after);
    pp_record_free(&record);
}

static double feature(const pp_features *features, const char *name)
{
    size_t f = 0;
    while (f < features->count && strcmp(features->names[f], name) != 0)
        f++;
    require(f < features->count);
    return features->values[f];
}

static void sensor_features_mean_what_their_names_say(void **state)
{
    (void)state;
    pp_record record = circling(ROWS + 1, 0.5);
    pp_features features;
    require(pp_features_of(&features, &record, &error));
    assert_int_equal(features.count, PP_FEATURES);
    assert_near(feature(&features, "duration"), log(4), 1e-9);
    assert_near(atan2(feature(&features, "tilt_x"), feature(&features, "tilt_z")), 0.5, 0.01);
    assert_near(feature(&features, "force"), log(400), 1e-9);
    assert_near(feature(&features, "force_spread"), 0, 1e-9);
    assert_true(isnan(feature(&features, "gy_gz"))); /* gz is dead */
    pp_record_free(&record);
}

/* Three seconds of loops that advance to the right, with one lift. */
static pp_features features_of_loops(double angle, double scale, double shift, int rate)
{
    pp_record record = {0};
    require(pp_header_add_columns(&record.header, "t x y pen", &error));
    for (int i = 0; i <= 3 * rate; i++) {
        double t = (double)i / rate, x = 10 * t + 3 * cos(4 * PP_PI * t), y = 3 * sin(4 * PP_PI * t);
        double row[] = {t, shift + scale * (x * cos(angle) - y * sin(angle)),
                        scale * (x * sin(angle) + y * cos(angle)) - shift, t < 1.005 || t > 1.595};
        require(pp_record_append(&record, row, &error));
    }
    pp_features features;
    require(pp_features_of(&features, &record, &error) && !features.unusable);
    pp_record_free(&record);
    return features;
}

static void trajectory_features_ignore_pose_and_rate(void **state)
{
    (void)state;
    pp_features plain = features_of_loops(0, 1, 0, 100);
    assert_int_equal(plain.count, PP_FEATURES);
    assert_near(feature(&plain, "air_share"), 0.2, 0.01);
    assert_near(feature(&plain, "strokes"), log1p(2), 1e-12);
    assert_near(feature(&plain, "y_reversals"), log1p(12), 1e-12);
    assert_near(feature(&plain, "left_turn_share"), 0, 0.02);
    uint64_t seed = 2;
    for (int trial = 0; trial < 10; trial++) {
        double angle = 2 * PP_PI * unit_random(&seed), scale = exp(8 * unit_random(&seed) - 4);
        pp_features moved = features_of_loops(angle, scale, 500 * unit_random(&seed), trial % 2 ? 100 : 30);
        for (size_t f = 0; f < PP_FEATURES; f++)
            assert_near(moved.values[f], plain.values[f], trial % 2 ? 1e-6 : 0.03);
    }
}

static void a_tone_falls_into_its_own_octave(void **state)
{
    (void)state;
    for (size_t octave = 1; octave < PP_OCTAVES - 1; octave++) {
        pp_record record = circling(ROWS, 0);
        for (size_t row = 0; row < ROWS; row++)
            pp_record_row(&record, row)[GX] = sin(2 * PP_PI * (double)(3U << octave) * (double)row / ROWS);
        pp_gesture gesture = {0};
        double features[PP_MAX_WAVELET_FEATURES];
        require(pp_gesture_of(&gesture, &record, &error) && pp_wavelet_features(features, &gesture, &error));
        const double *turn = features + (size_t)PP_SENSOR_TURN * PP_OCTAVES;
        for (size_t other = 0; other < PP_OCTAVES; other++)
            assert_true(other == octave || turn[other] < turn[octave]);
        pp_gesture_free(&gesture);
        pp_record_free(&record);
    }
}

static void absurd_records_have_no_features(void **state)
{
    (void)state;
    pp_record record = circling(ROWS, 0.5);
    pp_features features;
    pp_record_row(&record, 7)[AX] = 1e200;
    require(pp_features_of(&features, &record, &error));
    assert_non_null(features.unusable);
    pp_record_row(&record, 7)[AX] = 0;
    pp_record_row(&record, ROWS - 1)[T] = 1e9;
    require(pp_features_of(&features, &record, &error));
    assert_non_null(features.unusable);
    pp_record_row(&record, 7)[AX] = NAN;
    assert_false(pp_features_of(&features, &record, &error));
    assert_non_null(strstr(error.message, "row 8: ax"));
    pp_record_free(&record);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(polar_form_is_the_motion_along_the_paper_at_any_lean),
        cmocka_unit_test(lifts_are_found_whatever_level_the_sensor_sticks_at),
        cmocka_unit_test(a_sensor_that_rests_at_zero_is_read_by_its_level),
        cmocka_unit_test(false_starts_are_short_or_never_press),
        cmocka_unit_test(channels_ignore_units_and_bias),
        cmocka_unit_test(sensor_features_mean_what_their_names_say),
        cmocka_unit_test(trajectory_features_ignore_pose_and_rate),
        cmocka_unit_test(a_tone_falls_into_its_own_octave),
        cmocka_unit_test(absurd_records_have_no_features),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
