#include "match/region.h"

#include <math.h>

#include "base/memory.h"

void pp_region_bounds(const pp_matching *how, int rows, int columns, int *first, int *last)
{
    if (pp_region_is_whole(how) || rows == 1 || columns == 1) {
        for (int i = 0; i < rows; i++) {
            first[i] = 0;
            last[i] = columns - 1;
        }
        return;
    }
    /* Both axes are stretched to `side`. The nearest cells to the straight path lie within `slack` of it. */
    double height = rows - 1, width = columns - 1, side = height * width, longer = fmax(height, width);
    double slack = longer / 2, shift = how->band > 0 ? fmax(how->band * longer, slack) : side;
    double steep = how->slope > 0 ? how->slope : 1, flat = 1 / steep, give = how->slope > 0 ? slack : side;
    double to_column = 1 / height, rounding = 1e-3 * to_column;
    for (int i = 0; i < rows; i++) {
        double done = i * width, left = side - done;
        double low = PP_MAX((done - give) * flat, side - steep * left - give);
        double high = PP_MIN(steep * done + give, side - (left - give) * flat);
        low = PP_MAX(low, PP_MAX(done - shift, 0.0));
        high = PP_MIN(high, PP_MIN(done + shift, side));
        first[i] = columns - 1 - (int)((side - low) * to_column + rounding);
        last[i] = (int)(high * to_column + rounding);
    }
}

double pp_region_cells(const pp_matching *how, size_t rows, size_t columns)
{
    double share = 1;
    if (how->band > 0) {
        double outside = fmax(1 - (how->band + 0.5) / (double)PP_MIN(rows, columns), 0);
        share = 1 - outside * outside;
    }
    if (how->slope > 0)
        share = fmin(share, (how->slope - 1) / (how->slope + 1));
    return fmax(share * (double)rows * (double)columns, (double)PP_MAX(rows, columns));
}
