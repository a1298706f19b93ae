#include "learn/network.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "learn/matrix.h"

static const float momentum = 0.9F, square_momentum = 0.995F, weight_decay = 0.05F;

bool pp_network_create(pp_network *network, const size_t *widths, size_t layers, gsl_rng *random,
                       pp_error *error)
{
    *network = (pp_network){.layers = layers, .width = {widths[0]}};
    for (size_t layer = 0; layer < layers; layer++) {
        size_t width = (widths[layer + 1] + PP_MATRIX_BLOCK - 1) / PP_MATRIX_BLOCK * PP_MATRIX_BLOCK;
        network->width[layer + 1] = width;
        network->offset[layer + 1] = network->offset[layer] + (network->width[layer] + 1) * width;
    }
    if (!(network->weights = pp_alloc(network->offset[layers], sizeof(float), error)))
        return false;
    for (size_t layer = 0; random && layer < layers; layer++) {
        double reach = sqrt(3.0 / (double)network->width[layer]); /* keeps the signal's size about level */
        for (size_t i = 0; i < network->width[layer] * network->width[layer + 1]; i++)
            network->weights[network->offset[layer] + i] = (float)(reach * (2 * gsl_rng_uniform(random) - 1));
    }
    return true;
}

void pp_network_free(pp_network *network)
{
    free(network->weights);
    *network = (pp_network){0};
}

void pp_network_pass_free(pp_network_pass *pass)
{
    free(pass->memory);
    *pass = (pp_network_pass){0};
}

void pp_network_trainer_free(pp_network_trainer *trainer)
{
    free(trainer->gradient);
    free(trainer->scratch);
    *trainer = (pp_network_trainer){0};
}

float *pp_network_run(const pp_network *network, pp_network_pass *pass, const float *inputs, size_t rows,
                      pp_error *error)
{
    size_t units = 0;
    for (size_t layer = 0; layer < network->layers; layer++)
        units += network->width[layer + 1];
    if (!pp_reserve(&pass->memory, &pass->capacity, rows * units, sizeof(float), error))
        return NULL;
    pass->inputs = inputs;
    pass->rows = rows;
    float *outputs = pass->memory;
    for (size_t layer = 0; layer < network->layers; layer++) {
        size_t in = network->width[layer], out = network->width[layer + 1];
        const float *weights = network->weights + network->offset[layer], *biases = weights + in * out;
        pp_multiply(&(pp_matrix){inputs, rows, in, in, 1}, weights, out, outputs);
        float lowest = layer + 1 < network->layers ? 0 : -1e30F;
        for (size_t row = 0; row < rows; row++)
            for (size_t i = 0; i < out; i++)
                outputs[row * out + i] = PP_MAX(outputs[row * out + i] + biases[i], lowest);
        inputs = pass->outputs[layer] = outputs;
        outputs += rows * out;
    }
    return pass->outputs[network->layers - 1];
}

void pp_log_softmax(float *scores, size_t count)
{
    float highest = scores[0], sum = 0;
    for (size_t i = 1; i < count; i++)
        highest = PP_MAX(highest, scores[i]);
    for (size_t i = 0; i < count; i++)
        if (scores[i] > highest - 16) /* the rest would vanish in the sum */
            sum += expf(scores[i] - highest);
    float shift = highest + logf(sum);
    for (size_t i = 0; i < count; i++)
        scores[i] -= shift;
}

/* A layer's outputs hold their gradient. Finds that of its weights, and passes it to the layer before. */
static bool propagate(const pp_network *network, size_t layer, pp_network_trainer *trainer,
                      pp_network_pass *pass, pp_error *error)
{
    size_t in = network->width[layer], out = network->width[layer + 1], rows = pass->rows;
    const float *inputs = layer ? pass->outputs[layer - 1] : pass->inputs, *blame = pass->outputs[layer];
    float *gradient = trainer->gradient + network->offset[layer];
    const float one = 1;
    pp_multiply(&(pp_matrix){inputs, in, rows, 1, in}, blame, out, gradient);
    pp_multiply(&(pp_matrix){&one, 1, rows, 0, 0}, blame, out, gradient + in * out);
    if (layer == 0)
        return true;

    if (!pp_reserve(&trainer->scratch, &trainer->scratch_capacity, (out + rows) * in, sizeof(float), error))
        return false;
    const float *weights = network->weights + network->offset[layer];
    float *transposed = trainer->scratch, *passed = transposed + out * in, *before = pass->outputs[layer - 1];
    for (size_t j = 0; j < out; j++)
        for (size_t i = 0; i < in; i++)
            transposed[j * in + i] = weights[i * out + j];
    pp_multiply(&(pp_matrix){blame, rows, out, out, 1}, transposed, in, passed);
    for (size_t i = 0; i < rows * in; i++) {
        float value = passed[i];
        before[i] = before[i] > 0 ? value : 0;
    }
    return true;
}

static void adam_step(pp_network *network, pp_network_trainer *trainer, float rate)
{
    float steps = (float)++trainer->steps;
    float stride = rate * sqrtf(1 - powf(square_momentum, steps)) / (1 - powf(momentum, steps));
    float *restrict weights = network->weights, *restrict mean = trainer->mean,
                    *restrict mean_square = trainer->mean_square;
    const float *restrict gradient = trainer->gradient;
    for (size_t i = 0, count = network->offset[network->layers]; i < count; i++) {
        float slope = gradient[i] + 1e-15F; /* keeps an idle unit's averages from turning subnormal */
        mean[i] = momentum * mean[i] + (1 - momentum) * slope;
        mean_square[i] = square_momentum * mean_square[i] + (1 - square_momentum) * slope * slope;
        weights[i] -= stride * mean[i] / (sqrtf(mean_square[i]) + 1e-6F) + rate * weight_decay * weights[i];
    }
}

bool pp_network_learn(pp_network *network, pp_network_trainer *trainer, pp_network_pass *pass, double rate,
                      pp_error *error)
{
    size_t count = network->offset[network->layers];
    if (!trainer->gradient) {
        if (!(trainer->gradient = pp_alloc(3 * count, sizeof(float), error)))
            return false;
        trainer->mean = trainer->gradient + count;
        trainer->mean_square = trainer->mean + count;
    }
    for (size_t layer = network->layers; layer-- > 0;)
        if (!propagate(network, layer, trainer, pass, error))
            return false;
    adam_step(network, trainer, (float)rate);
    return true;
}
