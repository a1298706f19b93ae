#include "base/unit.h"

#include <gsl/gsl_randist.h>

#include "base/cpu.h"
#include "base/number.h"
#include "base/stats.h"
#include "curvature/fit.h"

static pp_error error;
enum { REFERENCES = 5, SWEEPS = 2 * PP_CHAIN_DRAWS };
static const double NOISE = 0.3, WARP_SPREAD = 0.06;

static double true_curvature(double arc)
{
    return 12 * sin(4 * PP_PI * arc) + 25 * exp(-pow((arc - 0.6) / 0.05, 2));
}

/* A curve from the model, with its curvature multiplied by `bend`. */
static void simulate(pp_headings *curve, double bend, const gsl_rng *random)
{
    double log_slopes[PP_WARP_PIECES], heading = gsl_ran_flat(random, -3, 3);
    for (int piece = 0; piece < PP_WARP_PIECES; piece++)
        log_slopes[piece] = gsl_ran_gaussian(random, WARP_SPREAD);
    pp_warp warp;
    pp_warp_from_log_slopes(&warp, log_slopes);
    for (int i = 0; i < PP_STEPS; i++) {
        heading +=
            bend * true_curvature(pp_table_at(warp.at, PP_WARP_PIECES, (double)i / PP_STEPS)) / PP_STEPS;
        curve->at[i] = heading += gsl_ran_gaussian(random, NOISE / sqrt(PP_STEPS));
    }
}

static void fit_simulated(pp_curvature_fit *fit, const gsl_rng *random, unsigned long seed)
{
    pp_headings curves[REFERENCES];
    for (int i = 0; i < REFERENCES; i++)
        simulate(curves + i, 1, random);
    *fit = (pp_curvature_fit){0};
    require(pp_fit_curvature(fit, curves, REFERENCES, SWEEPS, seed, &error));
}

static double p_value(const pp_curvature_fit *fit, double bend, const gsl_rng *random)
{
    pp_headings curve;
    pp_tangents tangents;
    double distances[PP_MOST_ROUNDS];
    simulate(&curve, bend, random);
    pp_tangents_from(&tangents, &curve);
    return pp_bootstrap_p_value(fit->bootstrap, pp_bootstrap_distances(fit->bootstrap, &tangents, distances));
}

static void the_model_is_recovered_and_genuine_p_values_are_uniform(void **state)
{
    (void)state;
    enum { WRITERS = 8, TAKES = 40, TRIALS = WRITERS * TAKES };
    gsl_rng *random = pp_random_stream(1, 0, &error);
    double p_values[TRIALS], squares = 0, warp_spread = 0, noise = 0;
    for (int writer = 0; writer < WRITERS; writer++) {
        pp_curvature_fit fit;
        fit_simulated(&fit, random, writer);
        for (int i = 0; i < PP_GRID; i++)
            squares += pow(fit.summary.mean[i] - true_curvature((double)i / PP_STEPS), 2) / PP_GRID;
        warp_spread += pp_mean(fit.summary.warp_spread, PP_DRAWS);
        for (int i = 0; i < REFERENCES; i++)
            noise += fit.curves[i].noise / REFERENCES;
        for (int take = 0; take < TAKES; take++)
            p_values[writer * TAKES + take] = p_value(&fit, 1, random);
        assert_near(p_value(&fit, 0.5, random), 0, 0.01);
        pp_curvature_fit_free(&fit);
    }
    assert_near(sqrt(squares / WRITERS), 0, 1.5); /* the curvature's own is 11 */
    assert_near(warp_spread / WRITERS, WARP_SPREAD, 0.02);
    assert_near(noise / WRITERS, NOISE, 0.04);
    pp_sort(p_values, TRIALS);
    for (int i = 0; i < TRIALS; i++)
        assert_near(p_values[i], (i + 0.5) / TRIALS, 0.12);
    gsl_rng_free(random);
}

/* In a buffer too thin for the data to notice, the knots must follow their prior. */
static double mean_knots(double repulsion, double range)
{
    pp_curvature_prior prior = {.buffer = 1e-9, .intensity = 4, .repulsion = repulsion, .range = range};
    pp_headings line = {0};
    pp_warp identity;
    pp_warp_from_log_slopes(&identity, (double[PP_WARP_PIECES]){0});
    pp_posterior *posterior = pp_sample_posterior(&prior, &line, &identity, 1, 4 * SWEEPS, 1, &error);
    require(posterior);
    double sum = 0;
    for (int i = 0; i < PP_DRAWS; i++)
        sum += posterior->draws[i].knots;
    free(posterior);
    return sum / PP_DRAWS;
}

static void births_and_deaths_keep_the_strauss_process(void **state)
{
    (void)state;
    assert_near(mean_knots(1, 0.1), 4, 0.35);
    /* When all pairs are close, n knots have the weight 4^n 0.5^(n (n - 1) / 2) / n!. */
    double total = 0, sum = 0;
    for (int n = 0; n < 10; n++) {
        double weight = pow(4, n) * pow(0.5, n * (n - 1) / 2.0) / tgamma(n + 1);
        total += weight;
        sum += n * weight;
    }
    assert_near(mean_knots(0.5, 1), sum / total, 0.15);
}

static void the_seed_decides_and_the_threads_do_not(void **state)
{
    (void)state;
    static pp_curvature_fit fits[3];
    for (int i = 0; i < 3; i++) {
        gsl_rng *random = pp_random_stream(1, 0, &error);
        pp_set_threads(1 + i % 2);
        fit_simulated(fits + i, random, i / 2);
        pp_curvature_fit_free(fits + i);
        gsl_rng_free(random);
    }
    assert_memory_equal(fits[0].summary.mean, fits[1].summary.mean, sizeof fits->summary.mean);
    assert_memory_not_equal(fits[0].summary.mean, fits[2].summary.mean, sizeof fits->summary.mean);
}

static void diagnostics_notice_a_chain_that_stays_apart(void **state)
{
    (void)state;
    uint64_t seed = 5;
    double values[PP_DRAWS];
    for (int i = 0; i < PP_DRAWS; i++)
        values[i] = unit_random(&seed);
    assert_near(pp_convergence_of(values).rhat, 1, 0.02);
    assert_true(pp_convergence_of(values).effective_draws > 250);
    for (int i = 0; i < PP_CHAIN_DRAWS; i++)
        values[i] += 1;
    assert_true(pp_convergence_of(values).rhat > 1.5);
    assert_true(pp_convergence_of(values).effective_draws < 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_model_is_recovered_and_genuine_p_values_are_uniform),
        cmocka_unit_test(births_and_deaths_keep_the_strauss_process),
        cmocka_unit_test(the_seed_decides_and_the_threads_do_not),
        cmocka_unit_test(diagnostics_notice_a_chain_that_stays_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
