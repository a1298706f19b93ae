/* Inference in a hidden Markov model (Rabiner 1989, section III; Munich 2.3.2).
 *
 * The caller unrolls its model over one sequence: any arcs, and the likelihood of each step's observation in
 * each state. So one engine serves discrete and continuous outputs, and transitions that vary with time.
 * All values are plain probabilities. A step's likelihoods may share any positive factor. */
#ifndef PP_LEARN_HMM_H
#define PP_LEARN_HMM_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    int from, to;
} pp_hmm_arc;

typedef struct {
    size_t steps, states, arc_count; /* at least one step */
    const pp_hmm_arc *arcs;
    const double *transition; /* of each arc on the way into step s, at s * transition_stride */
    size_t transition_stride; /* 0 if they are the same at every step */
    const double *likelihood; /* steps x states */
    const double *start;      /* the weight of each state at the first step */
    const double *end;        /* the same for the last; NULL if any will do */
} pp_hmm;

/* The number of doubles that `work` must hold. */
static inline size_t pp_hmm_work_size(size_t steps, size_t states)
{
    return (steps + 2) * states;
}

/* Viterbi: the most likely state of each step. False if no path is possible. */
bool pp_hmm_best_path(const pp_hmm *hmm, int *path, double *work);

/* Forward-backward: the probability of each state at each step (steps x states), given the whole sequence.
 * The expected uses of each arc are added to `arc_uses`, if it is not NULL: Baum-Welch needs both.
 * Returns the sequence's log likelihood, or -INFINITY if no path is possible. */
double pp_hmm_posterior(const pp_hmm *hmm, double *posterior, double *arc_uses, double *work);

#endif
