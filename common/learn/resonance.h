/* The ART-2 network of Carpenter and Grossberg with one committed cluster unit, as Rohlik uses it (section
 * 5.2.2): an input either resonates with that unit or resets it. Inputs are not negative, and only their
 * direction counts. A zeroed struct with its size set has learnt nothing. */
#ifndef PP_LEARN_RESONANCE_H
#define PP_LEARN_RESONANCE_H

#include <stddef.h>

enum { PP_MAX_RESONANCE_INPUTS = 96 };

typedef struct {
    size_t size;
    double weights[PP_MAX_RESONANCE_INPUTS]; /* top-down; with one unit, none are needed to choose a winner */
} pp_resonance;

/* One step of slow learning. `rate` is in (0, 1]. */
void pp_resonance_learn(pp_resonance *network, const double *input, double rate);

/* The activity of the reset unit, which the vigilance is compared with: 1 for a perfect match, else less. */
double pp_resonance_match(const pp_resonance *network, const double *input);

#endif
