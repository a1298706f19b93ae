/* Finds the words of a lexicon that fit a curve best: Viterbi's algorithm over the prefix tree, with a beam.
 *
 * A backward pass over a free loop of letters first tells how well each state could still end at best. The
 * beam judges a path by its past and that future together, so it can be narrow. */
#ifndef PP_READ_SEARCH_H
#define PP_READ_SEARCH_H

#include "read/lexicon.h"
#include "read/model.h"

typedef struct {
    const char *word; /* lives in the lexicon */
    float deficit;    /* the log likelihood by which the best free string of letters is ahead */
    size_t frames;
} pp_reading;

typedef struct pp_word_search pp_word_search;

/* The model and the lexicon must outlive the search. A thread needs its own search. */
pp_word_search *pp_word_search_open(const pp_letter_model *model, const pp_lexicon *lexicon, pp_error *error);
void pp_word_search_close(pp_word_search *search);

/* Fills at most `wanted` readings, the best first. Those whose deficit is above `limit` are left
 * out, which saves time. */
bool pp_word_search_run(pp_word_search *search, const pp_curve *word, pp_reading *readings, size_t wanted,
                        float limit, size_t *found, pp_error *error);

#endif
