/* Settles the pen's state by segment (Munich 2.3.4). The thesis lets the vote rule every row; here it rules
 * only those that penink was in doubt about, unless `sure` is 1. */
#ifndef PP_INK_VOTE_H
#define PP_INK_VOTE_H

#include "trace/record.h"

enum { PP_VOTE_STATES, PP_VOTE_CONFIDENCE, PP_VOTE_NONE };

typedef struct {
    int method;
    double majority;      /* a segment is ink if its mean vote is above this */
    double sure;          /* a state that is more probable than this is not in doubt */
    int pen, ink, p_down; /* columns, or -1 */
    int confident_state;  /* of the latest row that was not in doubt, or -1 */
} pp_vote;

void pp_vote_begin(pp_vote *vote, const pp_header *header);

/* Fails for a row whose evidence has not been through penink. */
bool pp_vote_check_row(const pp_vote *vote, const pp_record *record, size_t row, pp_error *error);

/* Call for each row in turn. True if it confirms a change of state, which happened at the row `first`. */
bool pp_vote_confirms_change(pp_vote *vote, const pp_record *record, size_t row, size_t *first);

/* Holds the vote in each run of the first `count` rows that has one value in the column `segment`. */
void pp_vote_by_segment(const pp_vote *vote, pp_record *record, size_t count, int segment);

#endif
