/* What a warping path says about two curves. */
#ifndef PP_MATCH_ALIGNMENT_H
#define PP_MATCH_ALIGNMENT_H

#include "match/match.h"

/* The value at a position of a path, which may lie between two points. */
static inline double pp_value_at(const double *values, double position)
{
    size_t index = (size_t)position;
    double part = position - (double)index;
    return part > 0 ? values[index] + part * (values[index + 1] - values[index]) : values[index];
}

#define PP_ALIGNMENT_COLUMNS "i j ta tb xa ya xb yb"

/* Gives a record with those columns a row for each link: the positions i and j, the
 * times ta and tb, and the first two channels as xa ya xb yb. penplot draws it as an alignment. */
bool pp_alignment_record(pp_record *record, const pp_curve *a, const pp_curve *b, const pp_path *path,
                         pp_error *error);

#endif
