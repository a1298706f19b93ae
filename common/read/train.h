/* Trains letter models on whole words, with no letter boundaries given (embedded Baum-Welch). Each batch of
 * words is distorted afresh and aligned with its spelling, and the perceptron learns from that alignment. */
#ifndef PP_READ_TRAIN_H
#define PP_READ_TRAIN_H

#include "read/corpus.h"
#include "read/model.h"

typedef struct {
    size_t presentations; /* how many words are shown in all */
    unsigned long seed;
    void (*progress)(double share_done); /* may be NULL */
} pp_letter_training;

/* Fills an empty model, which the caller frees whatever the result. */
bool pp_letter_model_train(pp_letter_model *model, const pp_corpus *corpus, const pp_letter_training *how,
                           pp_error *error);

#endif
