#include "base/unit.h"

#include "base/cpu.h"
#include "base/memory.h"
#include "match/reference.h"
#include "match/region.h"

static pp_error error;
static uint64_t seed = 1;

static size_t below(size_t limit)
{
    return (size_t)(unit_random(&seed) * (double)limit);
}

/* A random walk. Its weights, if any, follow its values in one block. */
static pp_sequence walk(size_t length, size_t channels, double offset, bool weighted)
{
    double *values = pp_alloc(length * (channels + 1), sizeof *values, &error), level = offset;
    require(values);
    for (size_t i = 0; i < length * channels; i++)
        values[i] = level += unit_random(&seed) - 0.5;
    for (size_t i = 0; i < length; i++)
        values[length * channels + i] = 2 * unit_random(&seed);
    return (pp_sequence){length, channels, values, weighted ? values + length * channels : NULL};
}

static void release(const pp_sequence *sequence)
{
    free((void *)sequence->values);
}

static pp_matching any_matching(void)
{
    return (pp_matching){.method = below(2) ? PP_DTW : PP_DPM,
                         .cost = below(3) ? PP_SQUARED : PP_L1,
                         .band = below(2) ? 0 : 0.5 + (double)below(20),
                         .slope = below(3) ? 0 : 1 + (double)below(4) / 2,
                         .penalty = below(3) ? 0 : 0.3};
}

static double distance_of(const pp_sequence *a, const pp_sequence *b, const pp_matching *how, pp_path *path)
{
    double distance;
    require(pp_match(a, b, how, &distance, path, &error));
    return distance;
}

/* Of the step to points (i, j) that advances a by `down` and b by `across`, straight from the definitions. */
static double step_cost(const pp_sequence *a, const pp_sequence *b, const pp_matching *how, int i, int j,
                        int down, int across)
{
    require((down == 0 || down == 1) && (across == 0 || across == 1));
    double cost = 0;
    for (size_t channel = 0; channel < a->channels; channel++) {
        const double *x = a->values + channel * a->length, *y = b->values + channel * b->length;
        double difference =
            how->method == PP_DTW ? x[i] - y[j] : (x[i] - x[i - down]) - (y[j] - y[j - across]);
        cost += how->cost == PP_L1 ? fabs(difference) : difference * difference;
    }
    cost *= (a->weights ? a->weights[i] : 1) * (b->weights ? b->weights[j] : 1);
    return down == across ? cost : cost + how->penalty;
}

static void check_against_reference(const pp_sequence *a, const pp_sequence *b, const pp_matching *how)
{
    double expected;
    pp_path path = {0};
    require(pp_match_reference(a, b, how, &expected, &error));
    assert_near(distance_of(a, b, how, NULL), expected, 2e-5 * expected);
    assert_near(distance_of(b, a, how, NULL), expected, 2e-5 * expected);
    assert_near(distance_of(a, b, how, &path), expected, 2e-5 * expected);

    const pp_link *links = path.links, *end = &links[path.count - 1];
    require(links->a == 0 && links->b == 0 && end->a + 1 == (double)a->length &&
            end->b + 1 == (double)b->length);
    double sum = step_cost(a, b, how, 0, 0, 0, 0);
    for (const pp_link *link = links + 1; link <= end; link++)
        sum += step_cost(a, b, how, (int)link->a, (int)link->b, (int)(link->a - link[-1].a),
                         (int)(link->b - link[-1].b));
    assert_near(sum, expected, 2e-5 * expected);
    pp_path_free(&path);
}

static void worked_examples(void **state)
{
    (void)state;
    pp_sequence a = {4, 1, (double[]){0, 1, 2, 5}, NULL}, b = {3, 1, (double[]){1, 3, 3}, NULL};
    assert_near(distance_of(&a, &b, &(pp_matching){.method = PP_DTW}, NULL), 1 + 0 + 1 + 4, 0);
    assert_near(distance_of(&a, &b, &(pp_matching){.method = PP_DTW, .cost = PP_L1}, NULL), 1 + 0 + 1 + 2, 0);
    /* Steps of 1, 1, 3 against 2, 0: the 3 goes with the 2. */
    assert_near(distance_of(&a, &b, &(pp_matching){.method = PP_DPM}, NULL), 1 + 1 + 1 + 0, 0);
    assert_near(distance_of(&a, &a, &(pp_matching){.method = PP_DPM}, NULL), 0, 0);
}

static void distances_and_paths_agree_with_the_reference(void **state)
{
    (void)state;
    for (int trial = 0; trial < 600; trial++) {
        size_t longest = trial % 60 == 0 ? 1300 : trial % 3 ? 70 : 5, channels = below(2) ? 2 : 1 + below(5);
        double offset = trial % 4 ? 0 : 1e7; /* too much for single precision */
        pp_sequence a = walk(1 + below(longest), channels, offset, !below(4));
        pp_sequence b = walk(1 + below(longest), channels, offset, !below(4));
        pp_matching how = any_matching();
        check_against_reference(&a, &b, &how);
        release(&a);
        release(&b);
    }
}

static void threads_share_a_long_pair(void **state)
{
    (void)state;
    pp_set_threads(3);
    pp_sequence a = walk(1600, 2, 0, false), b = walk(4500, 2, 0, false);
    check_against_reference(&a, &b, &(pp_matching){.method = PP_DTW});
    release(&a);
    release(&b);
}

static void lanes_give_the_very_same_distances(void **state)
{
    (void)state;
    enum { FEW = 3, MANY = 45 };
    for (int trial = 0; trial < 40; trial++) {
        pp_sequence all[FEW + MANY];
        size_t channels = trial % 2 ? 2 : 3;
        for (size_t i = 0; i < PP_COUNT(all); i++)
            all[i] = walk(1 + below(60), channels, trial % 8 ? 0 : 1e7, trial % 5 == 0 && below(2));
        pp_matching how = any_matching();
        double forward[FEW][MANY], backward[MANY][FEW];
        require(pp_match_all(all, FEW, all + FEW, MANY, &how, *forward, &error));
        require(pp_match_all(all + FEW, MANY, all, FEW, &how, *backward, &error));
        for (size_t i = 0; i < FEW; i++) {
            for (size_t j = 0; j < MANY; j++) {
                assert_near(forward[i][j], distance_of(&all[i], &all[FEW + j], &how, NULL), 0);
                assert_near(backward[j][i], forward[i][j], 0);
            }
        }
        for (size_t i = 0; i < PP_COUNT(all); i++)
            release(&all[i]);
    }
}

static void a_band_allows_exactly_its_shift(void **state)
{
    (void)state;
    int first[50], last[50];
    pp_region_bounds(&(pp_matching){.band = 6}, 50, 50, first, last);
    for (int i = 0; i < 50; i++)
        require(first[i] == PP_MAX(i - 6, 0) && last[i] == PP_MIN(i + 6, 49));
    pp_region_bounds(&(pp_matching){.slope = 2}, 50, 50, first, last);
    require(first[10] == 5 && last[10] == 20 && first[39] == 29 && last[39] == 44);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worked_examples),
        cmocka_unit_test(distances_and_paths_agree_with_the_reference),
        cmocka_unit_test(threads_share_a_long_pair),
        cmocka_unit_test(lanes_give_the_very_same_distances),
        cmocka_unit_test(a_band_allows_exactly_its_shift),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
