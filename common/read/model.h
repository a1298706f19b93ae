/* Letter HMMs for reading words (Rohlik 4.3.1 and 5.2.3), and their file: see penread(5).
 *
 * A letter is a chain of states, each of which repeats or hands over to the next, and a word is a chain of
 * letters. One perceptron gives the probability of every state for a frame. Divided by the state's prior,
 * that serves as the frame's likelihood (the hybrid of Bourlard and Morgan). */
#ifndef PP_READ_MODEL_H
#define PP_READ_MODEL_H

#include "learn/network.h"
#include "read/alphabet.h"
#include "read/frames.h"

enum { PP_MAX_LETTER_STATES = 8, PP_MAX_STATES = PP_MAX_LETTERS * PP_MAX_LETTER_STATES };

/* A zeroed struct is an empty one. */
typedef struct {
    unsigned source; /* see pp_word_source() */
    pp_alphabet alphabet;
    size_t first_state[PP_MAX_LETTERS + 1]; /* of each letter, and then the number of states */
    float log_prior[PP_MAX_STATES];
    float stay[PP_MAX_STATES]; /* the probability that the state repeats */
    pp_network network;
} pp_letter_model;

static inline size_t pp_letter_model_states(const pp_letter_model *model)
{
    return model->first_state[model->alphabet.count];
}

static inline size_t pp_letter_states(const pp_letter_model *model, size_t letter)
{
    return model->first_state[letter + 1] - model->first_state[letter];
}

/* NULL is the built-in model. The caller frees the model whatever the result. */
bool pp_letter_model_load(pp_letter_model *model, const char *path, pp_error *error);
bool pp_letter_model_write(const pp_letter_model *model, FILE *stream, pp_error *error);
void pp_letter_model_free(pp_letter_model *model);

/* The log probability of each state at each frame, in rows pp_network_outputs() apart; NULL on failure. */
float *pp_letter_model_classify(const pp_letter_model *model, pp_network_pass *pass,
                                const pp_word_frames *frames, pp_error *error);

/* The log likelihood that goes with one row of those. Its floor keeps a blot from ruling out a word. */
static inline float pp_state_score(const pp_letter_model *model, const float *log_probability, size_t state)
{
    float score = log_probability[state] - model->log_prior[state];
    return score > -8 ? score : -8;
}

#endif
