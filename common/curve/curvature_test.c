#include "base/unit.h"

#include "curve/curvature.h"

static pp_error error;
enum { POINTS = 400 };

static void circles_give_their_signed_curvature_however_they_are_sampled(void **state)
{
    (void)state;
    uint64_t seed = 1;
    pp_curve curve = {0};
    require(pp_curve_alloc(&curve, POINTS, 2, &error));
    /* Two strokes, which turn opposite ways, and a point in the air between them. */
    double angle = 0, curvature[POINTS];
    curve.pen[POINTS / 2] = 0;
    for (int i = 0; i < POINTS; i++) {
        angle += (i < POINTS / 2 ? 0.03 : -0.03) * (0.8 + 0.4 * unit_random(&seed));
        double radius = i < POINTS / 2 ? 5 : 10;
        pp_curve_channel(&curve, 0)[i] = 100 * radius + radius * cos(angle);
        pp_curve_channel(&curve, 1)[i] = radius * sin(angle);
    }
    require(pp_kernel_curvature(&curve, 3, curvature, &error));
    for (int i = 0; i < POINTS; i++)
        assert_near(curvature[i], i < POINTS / 2 ? 0.2 : i == POINTS / 2 ? 0 : -0.1, 0.004);
    pp_curve_free(&curve);
}

static void running_sums_agree_with_the_definition(void **state)
{
    (void)state;
    uint64_t seed = 2;
    double at[POINTS] = {0}, turns[POINTS] = {0}, curvature[POINTS], bandwidth = 7;
    for (int i = 1; i < POINTS; i++) {
        at[i] = at[i - 1] + (i % 50 ? unit_random(&seed) : i % 100 ? 0 : 20);
        turns[i] = unit_random(&seed) - 0.5;
    }
    pp_smooth_turns(at, turns, POINTS, bandwidth, curvature);
    for (int i = 40; i < POINTS - 40; i++) {
        double sum = 0;
        for (int j = 0; j < POINTS; j++)
            sum += turns[j] * 0.75 * fmax(1 - pow((at[i] - at[j]) / bandwidth, 2), 0);
        assert_near(curvature[i], sum / bandwidth, 1e-12);
    }
}

static void a_pen_at_rest_has_no_curvature(void **state)
{
    (void)state;
    pp_curve curve = {0};
    for (size_t length = 1; length < 5; length++) {
        double curvature[5];
        require(pp_curve_alloc(&curve, length, 2, &error) &&
                pp_kernel_curvature(&curve, 0, curvature, &error));
        for (size_t i = 0; i < length; i++)
            assert_near(curvature[i], 0, 0);
    }
    pp_curve_free(&curve);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(circles_give_their_signed_curvature_however_they_are_sampled),
        cmocka_unit_test(running_sums_agree_with_the_definition),
        cmocka_unit_test(a_pen_at_rest_has_no_curvature),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
