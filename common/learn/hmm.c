#include "learn/hmm.h"

#include <math.h>
#include <string.h>

#include "base/cpu.h"

/* Smaller weights become zero, because arithmetic on subnormal numbers is very slow. */
static const double negligible = 1e-140;

/* Scales the weights to sum to 1, and returns what their sum was. */
PP_INLINE double normalise(double *weights, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += weights[i];
    if (!(sum > 1e-300))
        return 0;
    double factor = 1 / sum;
    for (size_t i = 0; i < count; i++)
        weights[i] = weights[i] * factor > negligible ? weights[i] * factor : 0;
    return sum;
}

/* Fills the trellis with the weight of the best path, or of all paths, into each state at each step. */
PP_INLINE double sweep_forward(const pp_hmm *hmm, size_t states, bool best_only, double *trellis)
{
    double log_scale = 0, scale = 1;
    for (size_t step = 0; step < hmm->steps; step++) {
        double *now = trellis + step * states;
        if (step == 0) {
            memcpy(now, hmm->start, states * sizeof *now);
        } else {
            const double *before = now - states,
                         *transition = hmm->transition + step * hmm->transition_stride;
            memset(now, 0, states * sizeof *now);
            for (size_t a = 0; a < hmm->arc_count; a++) {
                double weight = before[hmm->arcs[a].from] * transition[a], *into = &now[hmm->arcs[a].to];
                *into = !best_only ? *into + weight : weight > *into ? weight : *into;
            }
        }
        for (size_t i = 0; i < states; i++)
            now[i] *= hmm->likelihood[step * states + i];
        if (hmm->end && step + 1 == hmm->steps)
            for (size_t i = 0; i < states; i++)
                now[i] *= hmm->end[i];
        double sum = normalise(now, states);
        if (sum == 0)
            return -INFINITY;
        if (scale * sum > negligible && scale * sum < 1 / negligible) {
            scale *= sum;
        } else {
            log_scale += log(scale) + log(sum);
            scale = 1;
        }
    }
    return log_scale + log(scale);
}

PP_INLINE bool find_best_path(const pp_hmm *hmm, size_t states, int *path, double *work)
{
    if (isinf(sweep_forward(hmm, states, true, work)))
        return false;
    size_t last = hmm->steps - 1;
    const double *final = work + last * states;
    path[last] = 0;
    for (size_t i = 1; i < states; i++)
        if (final[i] > final[path[last]])
            path[last] = (int)i;
    for (size_t step = last; step > 0; step--) {
        const double *before = work + (step - 1) * states,
                     *transition = hmm->transition + step * hmm->transition_stride;
        double best = -1;
        for (size_t a = 0; a < hmm->arc_count; a++) {
            if (hmm->arcs[a].to == path[step] && before[hmm->arcs[a].from] * transition[a] > best) {
                best = before[hmm->arcs[a].from] * transition[a];
                path[step - 1] = hmm->arcs[a].from;
            }
        }
    }
    return true;
}

/* The backward pass turns each step's filtered probabilities into smoothed ones: a state's posterior is
 * shared among the arcs into it in proportion to their forward weights. Nothing needs rescaling then. */
PP_INLINE double find_posterior(const pp_hmm *hmm, size_t states, double *posterior, double *arc_uses,
                                double *work)
{
    double log_likelihood = sweep_forward(hmm, states, false, posterior);
    if (isinf(log_likelihood))
        return log_likelihood;

    double *share = work, *smoothed = work + states;
    for (size_t step = hmm->steps - 1; step > 0; step--) {
        double *now = posterior + step * states, *before = now - states;
        const double *transition = hmm->transition + step * hmm->transition_stride;
        memset(work, 0, 2 * states * sizeof *work);
        for (size_t a = 0; a < hmm->arc_count; a++)
            share[hmm->arcs[a].to] += before[hmm->arcs[a].from] * transition[a];
        for (size_t i = 0; i < states; i++)
            share[i] = now[i] > negligible ? now[i] / share[i] : 0;
        for (size_t a = 0; a < hmm->arc_count; a++) {
            double use = before[hmm->arcs[a].from] * transition[a] * share[hmm->arcs[a].to];
            smoothed[hmm->arcs[a].from] += use;
            if (arc_uses)
                arc_uses[a] += use;
        }
        memcpy(before, smoothed, states * sizeof *before);
    }
    return log_likelihood;
}

/* Given a constant, the compiler unrolls the short loops of a two-state model. */
bool pp_hmm_best_path(const pp_hmm *hmm, int *path, double *work)
{
    return hmm->states == 2 ? find_best_path(hmm, 2, path, work)
                            : find_best_path(hmm, hmm->states, path, work);
}

double pp_hmm_posterior(const pp_hmm *hmm, double *posterior, double *arc_uses, double *work)
{
    return hmm->states == 2 ? find_posterior(hmm, 2, posterior, arc_uses, work)
                            : find_posterior(hmm, hmm->states, posterior, arc_uses, work);
}
