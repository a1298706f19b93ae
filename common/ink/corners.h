/* Adds the columns `importance` and `segment` to a whole record. A segment starts at each winner of
 * pp_importance() and at each confident change of pen state, and then votes on its doubtful rows. */
#ifndef PP_INK_CORNERS_H
#define PP_INK_CORNERS_H

#include "ink/vote.h"

bool pp_segment_at_corners(pp_record *record, pp_vote vote, pp_error *error);

#endif
