/* Finds where a signature begins and ends in what a camera saw. Its pen state is a guess: the approach may
 * seem to write along a ruled line. */
#ifndef PP_VERIFY_FOOTAGE_H
#define PP_VERIFY_FOOTAGE_H

#include "curve/curve.h"

/* Whether the record comes from pentrack. */
bool pp_is_footage(const pp_header *header);

/* Fails for footage whose pen state is still unknown. */
bool pp_check_footage(const pp_record *record, pp_error *error);

/* Crops the approach and the exit, with any stray strokes on them. */
void pp_trim_footage(pp_curve *path);

#endif
