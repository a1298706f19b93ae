#include "read/distort.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#include "base/number.h"
#include "base/stats.h"
#include "curve/pose.h"
#include "curve/resample.h"
#include "read/frames.h"

static double about_zero(gsl_rng *random, double deviation)
{
    return gsl_ran_gaussian_ziggurat(random, deviation);
}

static double about_one(gsl_rng *random, double deviation)
{
    return exp(about_zero(random, deviation));
}

/* amplitude * sin(frequency * at + phase), where `at` runs along the word. */
typedef struct {
    double amplitude, frequency, phase;
} wave;

static wave random_wave(gsl_rng *random, double amplitude, double frequency)
{
    wave result = {.amplitude = about_zero(random, amplitude)};
    result.frequency = frequency * about_one(random, 0.5);
    result.phase = 2 * PP_PI * gsl_rng_uniform(random);
    return result;
}

static double wave_at(const wave *shape, double at)
{
    return shape->amplitude * sinf((float)(shape->frequency * at + shape->phase));
}

/* The letters' width, height, slant and line all drift along the word, and its tall parts grow or shrink. */
static void warp(pp_curve *curve, gsl_rng *random)
{
    double *x = pp_curve_channel(curve, 0), *y = pp_curve_channel(curve, 1);
    double height = pp_deviation(y, curve->length);
    if (!(height > 0))
        return;
    pp_curve_transform(curve, pp_mean(x, curve->length), pp_mean(y, curve->length), 0, 1 / height);
    wave spacing = random_wave(random, 0.25, 0.8), size = random_wave(random, 0.15, 0.6);
    wave slant = random_wave(random, 0.15, 0.6), line = random_wave(random, 0.25, 0.4);
    double width = about_one(random, 0.2), lean = about_zero(random, 0.2), tallness = about_zero(random, 0.2);
    for (size_t i = 0; i < curve->length; i++) {
        double along = x[i], across = y[i] * (1 + tallness * y[i] * y[i] / (2 + y[i] * y[i]));
        x[i] = width * (along + wave_at(&spacing, along)) + (lean + wave_at(&slant, along)) * across;
        y[i] = across * (1 + wave_at(&size, along)) + wave_at(&line, along);
    }
    pp_curve_transform(curve, 0, 0, about_zero(random, 0.05), 1);
}

/* Some writers join what others part, and a camera may miss a short lift. */
static void join_strokes(pp_curve *curve, gsl_rng *random)
{
    double chance = gsl_rng_uniform(random) < 0.3 ? 0.5 : 0;
    for (size_t first = 0, end; first < curve->length; first = end + 1) {
        for (end = first; end < curve->length && curve->pen[end] == 0;)
            end++;
        if (end > first && curve->t[end - 1] - curve->t[first] < 0.12 && gsl_rng_uniform(random) < chance)
            for (size_t i = first; i < end; i++)
                curve->pen[i] = 1;
    }
}

static void vary_signals(pp_curve *curve, gsl_rng *random)
{

    for (size_t channel = 0; channel < curve->channels; channel++) {
        double gain = about_one(random, 0.15), *values = pp_curve_channel(curve, channel);
        wave drift = random_wave(random, 0.2, 4);
        for (size_t i = 0; i < curve->length; i++)
            values[i] *= gain + wave_at(&drift, curve->t[i] - curve->t[0]);
    }
}

bool pp_word_distort(pp_curve *to, const pp_curve *from, unsigned source, gsl_rng *random, pp_error *error)
{
    bool filmed = source == PP_READS_INK && gsl_rng_uniform(random) < 0.25;
    pp_resampling camera = {.step = 1.0 / 30, .shift = gsl_rng_uniform(random)};
    if (!(filmed ? pp_resample(to, from, &camera, error) : pp_curve_copy(to, from, error)))
        return false;
    if (source != PP_READS_INK) {
        vary_signals(to, random);
        return true;
    }
    warp(to, random);
    join_strokes(to, random);
    for (size_t i = 0; filmed && i < 2 * to->length; i++)
        to->values[i] += about_zero(random, 0.03);
    return true;
}
