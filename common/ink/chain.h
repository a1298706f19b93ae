/* The pen model unrolled over the rows of a record, for decoding and for training. */
#ifndef PP_INK_CHAIN_H
#define PP_INK_CHAIN_H

#include "ink/model.h"
#include "learn/hmm.h"
#include "trace/record.h"

/* The arc from state i to state j has the index i * PP_PEN_STATES + j. */
enum { PP_PEN_ARCS = PP_PEN_STATES * PP_PEN_STATES };

typedef struct {
    int t, pen, ink;
    bool decided; /* the pen column is an earlier decoding, which evidence may overrule */
} pp_ink_columns;

/* A zeroed struct is an empty one. */
typedef struct {
    pp_hmm hmm;
    double *posterior, *work, *memory;
    size_t capacity;
} pp_ink_chain;

/* Missing columns are -1. */
pp_ink_columns pp_ink_find_columns(const pp_header *header);

/* The level of a row's evidence, or -1 if it has none. */
int pp_ink_level(const pp_ink_columns *columns, const double *row);

/* The seconds between two times; a usual step if they are unknown. */
double pp_ink_time_step(double before, double now);

/* The probability of each arc over that time. */
void pp_ink_transition(const pp_ink_model *model, double seconds, double transition[PP_PEN_ARCS]);

/* Unrolls over all the rows, of which there must be some, as a record that starts and ends in the air. */
bool pp_ink_unroll(pp_ink_chain *chain, const pp_ink_model *model, const pp_ink_columns *columns,
                   const pp_record *rows, pp_error *error);
void pp_ink_chain_free(pp_ink_chain *chain);

#endif
