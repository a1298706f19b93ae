/* Forward-backward over the chain of states that spells one word. A zeroed struct is an empty one. */
#ifndef PP_READ_ALIGN_H
#define PP_READ_ALIGN_H

#include "read/model.h"

enum { PP_MAX_CHAIN = PP_MAX_WORD * PP_MAX_LETTER_STATES };

typedef struct {
    size_t length;
    size_t states[PP_MAX_CHAIN]; /* the model's state at each place in the chain */
    double *posterior;           /* frames x length; NULL if the word has too few frames for its chain */
    double *memory;
    size_t capacity;
} pp_word_alignment;

/* `log_probability` is the word's part of what pp_letter_model_classify() gave. `trust` weighs it: at 0 the
 * frames are spread evenly over the chain, and the untrained perceptron has no say. */
bool pp_word_align(pp_word_alignment *alignment, const pp_letter_model *model, const pp_spelling *spelling,
                   const float *log_probability, size_t frames, float trust, pp_error *error);
void pp_word_alignment_free(pp_word_alignment *alignment);

#endif
