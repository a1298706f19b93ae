#include "learn/resonance.h"

#include <math.h>
#include <string.h>

/* The sub-layers u, x, q, p, r and the constants have their usual letters. */
static const double a = 10, b = 10, c = 0.1, d = 0.9;
static const double noise = 0.05; /* of the activity that an even input gives */

enum { SETTLING_ROUNDS = 2 };

static double norm(const double *values, size_t size)
{
    double square = 0;
    for (size_t i = 0; i < size; i++)
        square += values[i] * values[i];
    return sqrt(square);
}

static void normalise(double *values, size_t size)
{
    double length = norm(values, size);
    for (size_t i = 0; length > 0 && i < size; i++)
        values[i] /= length;
}

/* The layer F1 while no cluster unit is active, so that q equals u. */
static void settle(double *u, const double *input, size_t size)
{
    double threshold = noise / sqrt((double)size), x[PP_MAX_RESONANCE_INPUTS];
    memset(u, 0, size * sizeof *u);
    for (int round = 0; round < SETTLING_ROUNDS; round++) {
        for (size_t i = 0; i < size; i++)
            x[i] = input[i] + a * u[i];
        normalise(x, size);
        for (size_t i = 0; i < size; i++)
            u[i] = (x[i] < threshold ? 0 : x[i]) + b * (u[i] < threshold ? 0 : u[i]);
        normalise(u, size);
    }
}

void pp_resonance_learn(pp_resonance *network, const double *input, double rate)
{
    double u[PP_MAX_RESONANCE_INPUTS];
    settle(u, input, network->size);
    for (size_t i = 0; i < network->size; i++)
        network->weights[i] += rate * d * (u[i] - (1 - d) * network->weights[i]);
}

double pp_resonance_match(const pp_resonance *network, const double *input)
{
    size_t size = network->size;
    double u[PP_MAX_RESONANCE_INPUTS], p[PP_MAX_RESONANCE_INPUTS], r[PP_MAX_RESONANCE_INPUTS];
    settle(u, input, size);
    for (size_t i = 0; i < size; i++) {
        p[i] = u[i] + d * network->weights[i];
        r[i] = u[i] + c * p[i];
    }
    return norm(u, size) > 0 ? norm(r, size) / (norm(u, size) + c * norm(p, size)) : 0;
}
