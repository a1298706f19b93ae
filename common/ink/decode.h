/* Pen state from ink evidence as the rows arrive (Munich 2.3.2): `pen` by Viterbi's algorithm, and `p_down`
 * by forward-backward. A row is settled once no later evidence could change either, so the result is that
 * of decoding the whole record at once. */
#ifndef PP_INK_DECODE_H
#define PP_INK_DECODE_H

#include "ink/chain.h"

/* Past this many unsettled rows, the older half is decided on the evidence so far. */
enum { PP_INK_MAX_PENDING = 4096 };

/* Zero it and set the model. */
typedef struct {
    pp_ink_model model;
    pp_ink_columns columns;
    int p_down;
    bool from_force; /* the record is a sensor pen's */
    pp_ink_chain chain;
    size_t next_try; /* the number of pending rows at which to decode again */
    bool resumes;    /* earlier rows were settled, and these describe the last of them: */
    double last_time, last_belief[PP_PEN_STATES];
    int last_state;
    int path[PP_PEN_STATES][PP_INK_MAX_PENDING];
    double probability[PP_PEN_STATES][PP_INK_MAX_PENDING];
} pp_ink_decoder;

/* Starts a record, and adds the columns to its header. One without ink or force gains none. */
bool pp_ink_begin(pp_ink_decoder *decoder, pp_header *header, pp_error *error);

/* Call after each new row, and once more at the end. It completes the first `settled` of the pending rows,
 * which the caller then removes. */
bool pp_ink_settle(pp_ink_decoder *decoder, pp_record *pending, bool at_end, size_t *settled,
                   pp_error *error);

/* Releases what the decoder holds, not the decoder. */
void pp_ink_decoder_free(pp_ink_decoder *decoder);

#endif
