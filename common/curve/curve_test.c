#include "base/unit.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/stats.h"
#include "curve/duplicate.h"
#include "curve/filter.h"
#include "curve/pose.h"
#include "curve/resample.h"

static pp_error error;
static uint64_t seed = 5;

/* Most of an ellipse, drawn at a speed that varies. */
static void draw_ellipse(pp_curve *curve, size_t length, double width, double height)
{
    require(pp_curve_alloc(curve, length, 2, &error));
    for (size_t i = 0; i < length; i++) {
        double part = (double)i / (double)(length - 1), angle = 2 * part + 3 * part * part;
        pp_curve_channel(curve, 0)[i] = width * cos(angle);
        pp_curve_channel(curve, 1)[i] = height * sin(angle);
    }
}

static void times_become(const double *given, const double *expected, size_t count)
{
    pp_record record = {0};
    pp_curve curve = {0};
    require(pp_header_add_columns(&record.header, "t x y", &error));
    for (size_t i = 0; i < count; i++)
        require(pp_record_append(&record, (double[]){given[i], 0, 0}, &error));
    require(pp_curve_from_record(&curve, &record, "x,y", &error) && curve.length == count);
    for (size_t i = 0; i < count; i++) {
        require(i == 0 || curve.t[i] > curve.t[i - 1]);
        if (expected)
            assert_near(curve.t[i], expected[i], 1e-9);
    }
    pp_curve_free(&curve);
    pp_record_free(&record);
}

static void times_are_made_to_rise(void **state)
{
    (void)state;
    times_become((double[]){0, 1, 1, 2, 3, 9}, (double[]){0, 1, 1.5, 2, 3, 9}, 6);
    times_become((double[]){0, 1, 2, 1.5, 4, 5}, (double[]){0, 1, 2, 3, 4, 5}, 6);
    times_become((double[]){7, 8, 9, 0, 1, 2}, (double[]){7, 8, 9, 10, 11, 12}, 6);
    times_become((double[]){0, 0, 0}, (double[]){0, 0.01, 0.02}, 3);
    for (int trial = 0; trial < 300; trial++) {
        double given[40];
        for (size_t i = 0; i < PP_COUNT(given); i++)
            given[i] = floor(20 * unit_random(&seed) + (double)i * (trial % 3));
        times_become(given, NULL, PP_COUNT(given));
    }
}

static void arc_length_gives_even_steps(void **state)
{
    (void)state;
    pp_curve curve = {0}, even = {0};
    draw_ellipse(&curve, 60, 3, 1);
    require(pp_resample(&even, &curve, &(pp_resampling){PP_BY_ARC, PP_SPLINE, .step = 0.05}, &error));
    const double *x = pp_curve_channel(&even, 0), *y = pp_curve_channel(&even, 1);
    require(even.length > 200);
    for (size_t i = 1; i < even.length; i++) {
        assert_near(hypot(x[i] - x[i - 1], y[i] - y[i - 1]), 0.05, 0.001);
        assert_near(hypot(x[i] / 3, y[i]), 1, 0.001);
    }
    pp_curve_free(&curve);
    pp_curve_free(&even);
}

/* An ellipse is an affine image of a circle, so equal affine lengths are equal angles. */
static void affine_length_ignores_a_stretch(void **state)
{
    (void)state;
    pp_curve curve = {0}, even = {0};
    draw_ellipse(&curve, 200, 5, 1);
    require(pp_resample(&even, &curve, &(pp_resampling){PP_BY_AFFINE, .count = 51}, &error));
    assert_int_equal(even.length, 51);
    for (size_t i = 0; i < even.length; i++) {
        assert_near(pp_curve_channel(&even, 0)[i] / 5, cos((double)i / 10), 0.002);
        assert_near(pp_curve_channel(&even, 1)[i], sin((double)i / 10), 0.002);
    }
    pp_curve_free(&curve);
    pp_curve_free(&even);
}

static void a_short_lift_survives_long_steps(void **state)
{
    (void)state;
    pp_curve curve = {0}, coarse = {0};
    draw_ellipse(&curve, 41, 1, 1);
    curve.pen[13] = 0;
    require(pp_resample(&coarse, &curve, &(pp_resampling){.count = 5}, &error));
    assert_memory_equal(coarse.pen, ((double[]){1, 1, 0, 1, 1}), 5 * sizeof(double));
    pp_curve_free(&curve);
    pp_curve_free(&coarse);
}

static void the_spline_does_not_swing_across_a_gap(void **state)
{
    (void)state;
    pp_curve curve = {0}, even = {0};
    require(pp_curve_alloc(&curve, 10, 1, &error));
    for (size_t i = 0; i < 10; i++) {
        curve.t[i] += i >= 5;
        curve.values[i] = i < 5 ? (double)i : 9 - (double)i;
    }
    require(pp_resample(&even, &curve, &(pp_resampling){.interpolation = PP_SPLINE}, &error));
    assert_int_equal(even.length, 110);
    assert_near(even.values[50], 4, 1e-9);
    pp_curve_free(&curve);
    pp_curve_free(&even);
}

static void every_rotation_comes_back_to_the_same(void **state)
{
    (void)state;
    pp_curve upright = {0}, turned = {0};
    draw_ellipse(&upright, 50, 3, 1);
    pp_curve_normalise(&upright);
    for (int trial = 0; trial < 30; trial++) {
        require(pp_curve_copy(&turned, &upright, &error));
        pp_curve_transform(&turned, 7, -3, 2 * PP_PI * unit_random(&seed), 1);
        pp_curve_normalise(&turned);
        for (size_t i = 0; i < 2 * turned.length; i++)
            assert_near(turned.values[i], upright.values[i], 1e-9);
    }
    pp_curve_free(&upright);
    pp_curve_free(&turned);
}

static void smoothing_keeps_a_line_and_spreads_a_spike(void **state)
{
    (void)state;
    double values[41];
    for (int i = 0; i < 41; i++)
        values[i] = 3 * i + (i == 20);
    require(pp_smooth(values, 41, 2, &error));
    for (int i = 0; i < 41; i++)
        assert_near(values[i], 3 * i + exp(-(i - 20) * (i - 20) / 8.0) / (2 * sqrt(2 * PP_PI)), 1e-4);
    pp_derivative(values, NULL, 41, values);
    assert_near(values[0] + values[5] + values[40], 9, 1e-9);
}

static void duplicates_vary_as_the_examples_do(void **state)
{
    (void)state;
    pp_curve examples[2] = {{0}}, copy = {0};
    draw_ellipse(&examples[0], 300, 9, 1);
    draw_ellipse(&examples[1], 300, 11, 1);
    pp_stretch stretch = pp_stretch_of(examples, 2);
    double widths[19], width = pp_deviation(examples[0].values, 300);
    for (size_t i = 0; i < PP_COUNT(widths); i++) {
        require(pp_duplicate(&copy, &examples[0], &stretch, i + 1, &error));
        require(copy.t[0] > 0 && copy.t[0] < PP_DEFAULT_STEP);
        widths[i] = pp_deviation(copy.values, copy.length) / width;
    }
    assert_near(pp_quantile(widths, PP_COUNT(widths), 0), 0.905, 0.015);
    assert_near(pp_quantile(widths, PP_COUNT(widths), 1), 1.095, 0.015);
    pp_curve_free(&examples[0]);
    pp_curve_free(&examples[1]);
    pp_curve_free(&copy);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_are_made_to_rise),
        cmocka_unit_test(arc_length_gives_even_steps),
        cmocka_unit_test(affine_length_ignores_a_stretch),
        cmocka_unit_test(a_short_lift_survives_long_steps),
        cmocka_unit_test(the_spline_does_not_swing_across_a_gap),
        cmocka_unit_test(every_rotation_comes_back_to_the_same),
        cmocka_unit_test(smoothing_keeps_a_line_and_spreads_a_spike),
        cmocka_unit_test(duplicates_vary_as_the_examples_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
