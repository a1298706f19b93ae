#include "match/grid.h"

#include <math.h>

#include "base/memory.h"
#include "match/region.h"

static bool take_segments(pp_grid *grid, int side, const pp_sequence *curve, pp_error *error)
{
    size_t count = curve->length - 1;
    double *segments = grid->segments[side] =
        pp_alloc(count * (curve->channels + 1) + 1, sizeof *segments, error);
    if (!segments)
        return false;
    double *before = grid->before[side] = segments + count * curve->channels;
    for (size_t i = 0; i < count; i++) {
        for (size_t channel = 0; channel < curve->channels; channel++) {
            const double *values = curve->values + channel * curve->length;
            *segments++ = values[i + 1] - values[i];
        }
        before[i + 1] = before[i] + pp_grid_dot(grid, side, (int)i, side, (int)i);
    }
    return true;
}

static void normalise(pp_grid *grid)
{
    const int counts[PP_SIDES] = {grid->rows, grid->columns};
    grid->scale = (grid->before[PP_ALONG_A][grid->rows] + grid->before[PP_ALONG_B][grid->columns]) /
                  (grid->rows + grid->columns);
    double factor = isnormal(grid->scale) ? 1 / sqrt(grid->scale) : 0;
    for (int side = 0; side < PP_SIDES; side++) {
        for (size_t i = 0; i < (size_t)counts[side] * grid->channels; i++)
            grid->segments[side][i] *= factor;
        for (int i = 0; i <= counts[side]; i++)
            grid->before[side][i] *= factor * factor;
    }
}

bool pp_grid_of(pp_grid *grid, const pp_sequence *a, const pp_sequence *b, const pp_matching *how,
                pp_error *error)
{
    int rows = (int)a->length - 1, columns = (int)b->length - 1, diagonals = rows + columns - 1;
    *grid = (pp_grid){rows, columns, diagonals, .channels = a->channels};
    if (!take_segments(grid, PP_ALONG_A, a, error) || !take_segments(grid, PP_ALONG_B, b, error) ||
        !(grid->low = pp_alloc(2 * ((size_t)diagonals + 1 + a->length), sizeof *grid->low, error)))
        return false;
    normalise(grid);
    grid->high = grid->low + diagonals + 1;
    int *first = grid->high + diagonals + 1, *last = first + a->length, low = 0, high = 0;
    pp_region_bounds(how, rows + 1, columns + 1, first, last);
    for (int diagonal = 0; diagonal < diagonals; diagonal++) {
        high += high + 1 < rows && high + 1 + PP_MAX(first[high + 1] - 1, 0) <= diagonal;
        low += low + PP_MIN(last[low + 1], columns - 1) < diagonal;
        grid->low[diagonal] = low;
        grid->high[diagonal] = high;
    }
    grid->low[diagonals] = grid->high[diagonals] = rows - 1;
    return true;
}

void pp_grid_free(pp_grid *grid)
{
    free(grid->segments[PP_ALONG_A]);
    free(grid->segments[PP_ALONG_B]);
    free(grid->low);
}
