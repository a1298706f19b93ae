/* The part of the warping plane that band and slope allow (Munich 2000, equations 3.10 and 3.11, scaled to
 * the straight path). Rows are the points of one sequence, and columns those of the other. */
#ifndef PP_MATCH_REGION_H
#define PP_MATCH_REGION_H

#include "match/match.h"

/* The first and last column of each row. Neither ever falls, and a path through them exists. */
void pp_region_bounds(const pp_matching *how, int rows, int columns, int *first, int *last);

/* About how many cells that is. */
double pp_region_cells(const pp_matching *how, size_t rows, size_t columns);

static inline bool pp_region_is_whole(const pp_matching *how)
{
    return how->band == 0 && how->slope == 0;
}

#endif
