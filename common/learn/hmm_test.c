#include "base/unit.h"

#include <string.h>

#include "learn/hmm.h"

enum { STEPS = 6, STATES = 3, ARCS = 7, PATHS = 729 };

static const pp_hmm_arc arcs[ARCS] = {{0, 0}, {0, 1}, {1, 1}, {1, 2}, {2, 2}, {2, 0}, {0, 2}};

static void fill(double *values, size_t count, uint64_t *seed)
{
    for (size_t i = 0; i < count; i++)
        values[i] = unit_random(seed);
}

static int arc_between(int from, int to)
{
    for (int a = 0; a < ARCS; a++)
        if (arcs[a].from == from && arcs[a].to == to)
            return a;
    return -1;
}

static double weight_of(const pp_hmm *hmm, const int *path)
{
    double weight = hmm->start[path[0]] * hmm->likelihood[path[0]] * hmm->end[path[STEPS - 1]];
    for (int step = 1; step < STEPS; step++) {
        int arc = arc_between(path[step - 1], path[step]);
        if (arc < 0)
            return 0;
        weight *= hmm->transition[step * ARCS + arc] * hmm->likelihood[step * STATES + path[step]];
    }
    return weight;
}

static void agrees_with_listing_every_path(void **state)
{
    (void)state;
    for (uint64_t trial = 0; trial < 20; trial++) {
        uint64_t seed = trial;
        double transition[STEPS * ARCS], likelihood[STEPS * STATES], start[STATES], end[STATES];
        fill(transition, STEPS * ARCS, &seed);
        fill(likelihood, STEPS * STATES, &seed);
        fill(start, STATES, &seed);
        fill(end, STATES, &seed);
        pp_hmm hmm = {STEPS, STATES, ARCS, arcs, transition, ARCS, likelihood, start, end};

        double total = 0, best = 0, visits[STEPS * STATES] = {0}, uses[ARCS] = {0};
        int path[STEPS];
        for (int code = 0; code < PATHS; code++) {
            for (int step = 0, rest = code; step < STEPS; step++, rest /= STATES)
                path[step] = rest % STATES;
            double weight = weight_of(&hmm, path);
            total += weight;
            best = fmax(best, weight);
            for (int step = 0; step < STEPS && weight > 0; step++) {
                visits[step * STATES + path[step]] += weight;
                int arc = step ? arc_between(path[step - 1], path[step]) : -1;
                if (arc >= 0)
                    uses[arc] += weight;
            }
        }

        double work[(STEPS + 2) * STATES], posterior[STEPS * STATES], arc_uses[ARCS] = {0};
        assert_near(pp_hmm_posterior(&hmm, posterior, arc_uses, work), log(total), 1e-9);
        for (int i = 0; i < STEPS * STATES; i++)
            assert_near(posterior[i], visits[i] / total, 1e-9);
        for (int a = 0; a < ARCS; a++)
            assert_near(arc_uses[a], uses[a] / total, 1e-9);
        require(pp_hmm_best_path(&hmm, path, work));
        assert_near(weight_of(&hmm, path) / best, 1, 1e-9);
    }
}

static void a_long_sequence_does_not_underflow(void **state)
{
    (void)state;
    enum { LONG = 5000 };
    static double likelihood[LONG], posterior[LONG], work[LONG + 2];
    for (int i = 0; i < LONG; i++)
        likelihood[i] = 1e-9;
    const double one = 1;
    pp_hmm hmm = {LONG, 1, 1, arcs, &one, 0, likelihood, &one, NULL};
    assert_near(pp_hmm_posterior(&hmm, posterior, NULL, work), LONG * log(1e-9), 1e-6);
    assert_near(posterior[0], 1, 1e-9);
}

static void an_end_out_of_reach_is_reported(void **state)
{
    (void)state;
    const double ones[2 * STATES] = {1, 1, 1, 1, 1, 1}, start[] = {1, 0, 0}, end[] = {0, 0, 1};
    double work[4 * STATES], posterior[2 * STATES];
    int path[2];
    pp_hmm hmm = {2, STATES, 5, arcs, ones, 0, ones, start, end};
    assert_false(pp_hmm_best_path(&hmm, path, work));
    assert_true(isinf(pp_hmm_posterior(&hmm, posterior, NULL, work)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_listing_every_path),
        cmocka_unit_test(a_long_sequence_does_not_underflow),
        cmocka_unit_test(an_end_out_of_reach_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
