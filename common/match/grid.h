/* The cells of the warping plane, for CDPM. Cell (i, j) pairs segment i of one curve with segment j of the
 * other, and lies on diagonal i + j. Lengths are scaled so that the mean squared segment is 1. */
#ifndef PP_MATCH_GRID_H
#define PP_MATCH_GRID_H

#include "match/match.h"

/* The edges of a cell run along a segment of a, or of b. */
enum { PP_ALONG_A, PP_ALONG_B, PP_SIDES };

typedef struct {
    int rows, columns, diagonals;
    size_t channels;
    double scale;               /* a cost times this is in the curves' own unit */
    double *segments[PP_SIDES]; /* [segment][channel] */
    double *before[PP_SIDES];   /* the sum of the squares of all earlier segments; one more than segments */
    int *low,
        *high; /* the rows of each diagonal whose cells touch the band; one more diagonal holds the way out */
} pp_grid;

/* Each curve has two points or more. The caller frees the grid whatever the result. */
bool pp_grid_of(pp_grid *grid, const pp_sequence *a, const pp_sequence *b, const pp_matching *how,
                pp_error *error);
void pp_grid_free(pp_grid *grid);

static inline double pp_grid_dot(const pp_grid *grid, int side, int index, int other_side, int other_index)
{
    const double *one = grid->segments[side] + (size_t)index * grid->channels;
    const double *other = grid->segments[other_side] + (size_t)other_index * grid->channels;
    double sum = 0;
    for (size_t channel = 0; channel < grid->channels; channel++)
        sum += one[channel] * other[channel];
    return sum;
}

#endif
