#include "read/align.h"

#include <math.h>

#include "base/memory.h"
#include "learn/hmm.h"

static void lay_out_chain(pp_word_alignment *alignment, const pp_letter_model *model,
                          const pp_spelling *spelling)
{
    alignment->length = 0;
    for (size_t i = 0; i < spelling->length; i++)
        for (size_t k = 0; k < pp_letter_states(model, spelling->letters[i]); k++)
            alignment->states[alignment->length++] = model->first_state[spelling->letters[i]] + k;
}

bool pp_word_align(pp_word_alignment *alignment, const pp_letter_model *model, const pp_spelling *spelling,
                   const float *log_probability, size_t frames, float trust, pp_error *error)
{
    lay_out_chain(alignment, model, spelling);
    size_t length = alignment->length, cells = frames * length;
    alignment->posterior = NULL;
    if (frames < length || length == 0)
        return true;
    if (!pp_reserve(&alignment->memory, &alignment->capacity, 2 * cells + pp_hmm_work_size(frames, length),
                    sizeof(double), error))
        return false;
    double *likelihood = alignment->memory, *posterior = likelihood + cells, *work = posterior + cells;
    for (size_t frame = 0; frame < frames; frame++) {
        const float *row = log_probability + frame * pp_network_outputs(&model->network);
        for (size_t i = 0; i < length; i++) {
            bool on_some_path = i <= frame && length - i <= frames - frame;
            likelihood[frame * length + i] =
                on_some_path ? expf(trust * pp_state_score(model, row, alignment->states[i])) : 0;
        }
    }

    pp_hmm_arc arcs[2 * PP_MAX_CHAIN];
    double transition[2 * PP_MAX_CHAIN], start[PP_MAX_CHAIN] = {1};
    for (size_t i = 0; i < length; i++) { /* the repeats first, so that neighbouring arcs do not collide */
        arcs[i] = (pp_hmm_arc){(int)i, (int)i};
        arcs[length + i] = (pp_hmm_arc){(int)i, (int)i + 1};
        transition[i] = model->stay[alignment->states[i]];
        transition[length + i] = 1 - transition[i];
    }
    pp_hmm hmm = {.steps = frames,
                  .states = length,
                  .arc_count = 2 * length - 1,
                  .arcs = arcs,
                  .transition = transition,
                  .likelihood = likelihood,
                  .start = start};
    if (isfinite(pp_hmm_posterior(&hmm, posterior, NULL, work)))
        alignment->posterior = posterior;
    return true;
}

void pp_word_alignment_free(pp_word_alignment *alignment)
{
    free(alignment->memory);
    alignment->memory = alignment->posterior = NULL;
    alignment->capacity = 0;
}
