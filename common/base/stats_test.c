#include "base/unit.h"

#include "base/stats.h"

static void worked_examples(void **state)
{
    (void)state;
    double values[] = {9, 2, 4, 5, 4, 7, 4, 5};
    assert_near(pp_mean(values, 8), 5, 0);
    assert_near(pp_deviation(values, 8), 2, 0);
    assert_near(pp_median(values, 8), 4.5, 0);
    assert_near(pp_mad(values, 8, 4.5), 0.5, 0);
    require(isnan(pp_median(values, 0)) && isnan(pp_mean(values, 0)));
}

static void quantiles_agree_with_sorting(void **state)
{
    (void)state;
    uint64_t seed = 9;
    double values[100];
    for (size_t count = 2; count <= 100; count++) {
        for (size_t i = 0; i < count; i++)
            values[i] = floor(unit_random(&seed) * (count % 2 ? 5 : 1000));
        double fraction = unit_random(&seed), found = pp_quantile(values, count, fraction);
        pp_sort(values, count);
        double position = fraction * (double)(count - 1), *below = &values[(size_t)position];
        assert_near(found, *below + (position - floor(position)) * (below[1] - *below), 1e-9);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(worked_examples),
                                       cmocka_unit_test(quantiles_agree_with_sorting)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
