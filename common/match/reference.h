/* DTW and DPM cell by cell in plain C, as equation 3.12 has them. The tests hold the vector code to this, and
 * the benchmark measures CDPM against it. */
#ifndef PP_MATCH_REFERENCE_H
#define PP_MATCH_REFERENCE_H

#include "match/match.h"

bool pp_match_reference(const pp_sequence *a, const pp_sequence *b, const pp_matching *how, double *distance,
                        pp_error *error);

#endif
