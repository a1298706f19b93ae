#include "base/unit.h"

#include "base/number.h"
#include "learn/resonance.h"

static pp_resonance trained_on(const double *input, size_t size)
{
    pp_resonance network = {.size = size};
    for (int step = 0; step < 500; step++)
        pp_resonance_learn(&network, input, 0.5);
    return network;
}

static void a_learnt_pattern_resonates_at_any_strength(void **state)
{
    (void)state;
    uint64_t seed = 3;
    double input[19], louder[19];
    for (size_t i = 0; i < 19; i++) {
        input[i] = 0.2 + unit_random(&seed);
        louder[i] = 40 * input[i];
    }
    pp_resonance network = trained_on(input, 19);
    assert_near(pp_resonance_match(&network, input), 1, 1e-12);
    assert_near(pp_resonance_match(&network, louder), 1, 1e-12);
}

/* Once the weights have settled at length 1 / (1 - d), the reset unit depends on the angle alone. */
static void the_reset_unit_follows_its_closed_form(void **state)
{
    (void)state;
    pp_resonance network = trained_on((double[]){1, 0}, 2);
    for (int degrees = 10; degrees <= 80; degrees += 10) {
        double angle = degrees * PP_PI / 180, p = sqrt(1 + 18 * cos(angle) + 81);
        double r = sqrt(1.21 + 2 * 1.1 * 0.9 * cos(angle) + 0.81) / (1 + 0.1 * p);
        assert_near(pp_resonance_match(&network, (double[]){cos(angle), sin(angle)}), r, 1e-6);
    }
}

static void faint_components_are_noise_and_silence_never_resonates(void **state)
{
    (void)state;
    pp_resonance network = trained_on((double[]){1, 0}, 2);
    assert_near(pp_resonance_match(&network, (double[]){1, 0.03}), 1, 1e-12);
    assert_near(pp_resonance_match(&network, (double[]){0, 0}), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_learnt_pattern_resonates_at_any_strength),
        cmocka_unit_test(the_reset_unit_follows_its_closed_form),
        cmocka_unit_test(faint_components_are_noise_and_silence_never_resonates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
