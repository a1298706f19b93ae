/* A multi-layer perceptron that classifies: rectified hidden layers and a softmax, trained on cross-entropy
 * by back-propagation with Adam (Kingma and Ba, 2015).
 *
 *     float *scores = pp_network_run(&network, &pass, inputs, rows, error);
 *     ... for each row: pp_log_softmax(), then replace each score by its probability less its target ...
 *     pp_network_learn(&network, &trainer, &pass, rate, error);
 *
 * Zeroed structs are empty ones. */
#ifndef PP_LEARN_NETWORK_H
#define PP_LEARN_NETWORK_H

#include <gsl/gsl_rng.h>

#include "base/container.h"

enum { PP_MAX_LAYERS = 4, PP_MAX_LAYER_WIDTH = 4096 };

typedef struct {
    size_t layers;
    size_t width[PP_MAX_LAYERS + 1];  /* of the input, then of each layer, padded for the vector code */
    size_t offset[PP_MAX_LAYERS + 1]; /* of each layer's weights (inputs x width, then biases), and the end */
    float *weights;
} pp_network;

/* What one run leaves behind. A thread needs its own. */
typedef struct {
    const float *inputs;
    float *outputs[PP_MAX_LAYERS], *memory;
    size_t rows, capacity;
} pp_network_pass;

typedef struct {
    float *gradient, *mean, *mean_square, *scratch;
    size_t scratch_capacity, steps;
} pp_network_trainer;

/* `widths` has layers + 1 entries, the input's first. The weights are random, or 0 if `random` is NULL. */
bool pp_network_create(pp_network *network, const size_t *widths, size_t layers, gsl_rng *random,
                       pp_error *error);
void pp_network_free(pp_network *network);
void pp_network_pass_free(pp_network_pass *pass);
void pp_network_trainer_free(pp_network_trainer *trainer);

/* The distance between the rows of scores. Those past the classes that were asked for are padding. */
static inline size_t pp_network_outputs(const pp_network *network)
{
    return network->width[network->layers];
}

/* Returns the scores of at least one row of inputs, which live in the pass; NULL on failure. */
float *pp_network_run(const pp_network *network, pp_network_pass *pass, const float *inputs, size_t rows,
                      pp_error *error);

/* Turns one row's scores into log probabilities. */
void pp_log_softmax(float *scores, size_t count);

/* One step downhill, once the pass's scores have been replaced by the loss's gradient, with 0 as padding. */
bool pp_network_learn(pp_network *network, pp_network_trainer *trainer, pp_network_pass *pass, double rate,
                      pp_error *error);

/* The sections "layers", "weights" and "weight scales". A weight is stored in 8 bits. */
bool pp_network_put(const pp_network *network, pp_container *container, pp_error *error);
bool pp_network_get(pp_network *network, const pp_container *container, pp_error *error);

#endif
