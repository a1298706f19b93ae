#include "curvature/bootstrap.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#include "base/cpu.h"
#include "base/number.h"
#include "base/stats.h"

enum { WANTED_TRACES = 200, LEAST_ROUNDS = 4, SHORT_LAG = PP_STEPS / 32, LONG_LAG = PP_STEPS / 4 };

void pp_tangents_from(pp_tangents *tangents, const pp_headings *headings)
{
    for (int i = 0; i < PP_STEPS; i++) {
        double revolutions = headings->at[i] / (2 * PP_PI);
        tangents->heading[i] = (float)(revolutions - floor(revolutions));
        tangents->cosine[i] = cosf(2 * (float)PP_PI * tangents->heading[i]);
        tangents->sine[i] = sinf(2 * (float)PP_PI * tangents->heading[i]);
    }
}

float pp_tangents_rotation(const pp_tangents *a, const pp_tangents *b)
{
    float along = 0, across = 0;
#pragma omp simd reduction(+ : along, across)
    for (int i = 0; i < PP_STEPS; i++) {
        along += a->cosine[i] * b->cosine[i] + a->sine[i] * b->sine[i];
        across += a->sine[i] * b->cosine[i] - a->cosine[i] * b->sine[i];
    }
    return atan2f(across, along);
}

static double mean_angle(const pp_tangents *a, const pp_tangents *b)
{
    float rotation = pp_tangents_rotation(a, b) / (2 * (float)PP_PI), sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < PP_STEPS; i++) {
        float revolutions = fabsf(a->heading[i] - b->heading[i] - rotation);
        sum += fabsf(revolutions - (float)(int)(revolutions + 0.5F));
    }
    return sum * 2 * PP_PI / PP_STEPS;
}

double pp_bootstrap_distances(const pp_bootstrap *bootstrap, const pp_tangents *curve, double *distances)
{
    const pp_tangents *trace = bootstrap->traces;
    for (size_t round = 0; round < bootstrap->rounds; round++) {
        distances[round] = PP_PI;
        for (size_t i = 0; i < bootstrap->references; i++)
            distances[round] = fmin(distances[round], mean_angle(curve, trace++));
    }
    return pp_mean(distances, bootstrap->rounds);
}

double pp_bootstrap_p_value(const pp_bootstrap *bootstrap, double mean_distance)
{
    int as_far = 1;
    for (int i = 0; i < PP_NULL_CURVES; i++)
        as_far += bootstrap->null.mean[i] >= mean_distance;
    return as_far / (PP_NULL_CURVES + 1.0);
}

pp_bootstrap *pp_bootstrap_new(size_t references, pp_error *error)
{
    size_t rounds = PP_CLAMP(WANTED_TRACES / references, LEAST_ROUNDS, PP_MOST_ROUNDS);
    pp_bootstrap *bootstrap =
        pp_alloc(1, sizeof *bootstrap + rounds * references * sizeof(pp_tangents), error);
    if (bootstrap) {
        bootstrap->rounds = rounds;
        bootstrap->references = references;
    }
    return bootstrap;
}

/* How the errors of the turns add up over `lag` steps, as a multiple of what Brownian noise would do. */
static double persistence(const pp_posterior *posterior, const pp_headings *curves, int lag)
{
    double sum = 0, terms = 0;
    for (const pp_draw *draw = posterior->draws; draw < posterior->draws + PP_DRAWS; draw += 10)
        for (size_t i = 0; i < posterior->curve_count; i++) {
            double fitted[PP_STEPS], variance = pow(draw->curves[i].noise, 2) * lag / PP_STEPS;
            pp_expected_turns(draw->curvature, &draw->curves[i].warp, fitted);
            for (int j = 1; j < PP_STEPS; j++)
                fitted[j] += fitted[j - 1];
            for (int j = lag; j < PP_STEPS; j++, terms++) {
                double error = curves[i].at[j] - curves[i].at[j - lag] - (fitted[j] - fitted[j - lag]);
                sum += pow(remainder(error, 2 * PP_PI), 2) / variance;
            }
        }
    return sum / terms;
}

static void simulate(pp_tangents *trace, const double *curvature, const pp_warp *warp, double noise,
                     const gsl_rng *random)
{
    pp_headings headings;
    pp_expected_turns(curvature, warp, headings.at);
    for (int i = 1; i < PP_STEPS; i++)
        headings.at[i] += headings.at[i - 1] + gsl_ran_gaussian_ziggurat(random, noise / sqrt(PP_STEPS));
    pp_tangents_from(trace, &headings);
}

bool pp_bootstrap_simulate(pp_bootstrap *bootstrap, const pp_posterior *posterior, const pp_headings *curves,
                           unsigned long seed, pp_error *error)
{
    gsl_rng *random = pp_random_stream(seed, PP_CHAINS, error);
    if (!random)
        return false;
    /* Corners inflate the noise, as the paper warns, and a hand's errors do not pile up as Brownian ones do.
     * The long lag is known only roughly, so it overrules the short one only by a clear margin. */
    double correction =
        sqrt(fmin(persistence(posterior, curves, SHORT_LAG), 2 * persistence(posterior, curves, LONG_LAG)));

    size_t count = bootstrap->references;
    for (size_t round = 0; round < bootstrap->rounds; round++) {
        const pp_draw *draw = posterior->draws + round * PP_DRAWS / bootstrap->rounds;
        for (size_t i = 0; i < count; i++)
            simulate(bootstrap->traces + round * count + i, draw->curvature, &draw->curves[i].warp,
                     correction * draw->curves[i].noise, random);
    }
    /* The references' warps are centred on their own mean, from which a new one strays further. */
    double novelty = sqrt((double)(count + 1) / (double)(count - 1));
    for (size_t i = 0; i < PP_NULL_CURVES; i++) {
        const pp_draw *draw = posterior->draws + gsl_rng_uniform_int(random, PP_DRAWS);
        double log_slopes[PP_WARP_PIECES], distances[PP_MOST_ROUNDS];
        for (int piece = 0; piece < PP_WARP_PIECES; piece++)
            log_slopes[piece] = gsl_ran_gaussian_ziggurat(random, novelty * draw->warp_spread);
        pp_warp warp;
        pp_warp_from_log_slopes(&warp, log_slopes);
        pp_tangents trace;
        simulate(&trace, draw->curvature, &warp, correction * draw->curves[i % count].noise, random);
        bootstrap->null.mean[i] = (float)pp_bootstrap_distances(bootstrap, &trace, distances);
        bootstrap->null.single[i] = (float)distances[i % bootstrap->rounds];
    }
    gsl_rng_free(random);
    return true;
}
