/* A forecast for CDPM: about what it costs from each edge to the end of the plane. The cost along an edge is
 * kept at a few fixed places only, with arcs of parabolas between them. That is cheap, because it vectorises,
 * and tells which of the exact parabolas are worth carrying on.
 *
 * The forecast is computed backwards and used forwards. A plane that is too large to keep is halved again and
 * again, with one diagonal kept at each cut; only what the search can still reach is computed anew. */
#ifndef PP_MATCH_GUIDE_H
#define PP_MATCH_GUIDE_H

#include <math.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "match/grid.h"

enum { PP_GUIDE_ARCS = 2, PP_GUIDE_PLACES = 2 * PP_GUIDE_ARCS + 1 };

/* The forecast where no path can go. It is finite, so that arcs can be fitted to it. */
#define PP_GUIDE_BLOCKED 1e30F

/* a t^2 + b t + c, over one of the equal parts of an edge. */
typedef struct {
    float a, b, c;
} pp_arc;

/* Arc `index` of an edge whose costs lie `stride` apart. Where they bulge upwards, it is a straight line. */
PP_INLINE pp_arc pp_guide_arc(const float *costs, size_t stride, int index)
{
    float low = (float)index / PP_GUIDE_ARCS, high = (float)(index + 1) / PP_GUIDE_ARCS;
    float start = costs[(size_t)(2 * index) * stride], middle = costs[(size_t)(2 * index + 1) * stride];
    float end = costs[(size_t)(2 * index + 2) * stride];
    float sag = (start - middle) + (end - middle), a = (sag + fabsf(sag)) * (PP_GUIDE_ARCS * PP_GUIDE_ARCS);
    float b = (end - start) * PP_GUIDE_ARCS - a * (low + high);
    return (pp_arc){a, b, start - (a * low + b) * low};
}

typedef struct {
    int low, high;
} pp_rows;

/* For the edges by which a path enters the cells of one diagonal. */
typedef struct {
    float *costs; /* [side][place][row - low], with one blocked row more at each end */
    size_t stride;
    pp_rows rows;
} pp_forecast;

static inline float *pp_forecast_at(const pp_forecast *forecast, int side, int place, int row)
{
    return forecast->costs + (size_t)(side * PP_GUIDE_PLACES + place) * forecast->stride +
           (row - forecast->rows.low + 1);
}

/* Is called for the cells of each diagonal in turn, with the forecast for the next; NULL after the last. It
 * may narrow `live`, the rows of the next diagonal that are still of interest. */
typedef bool pp_guided(void *context, int diagonal, const pp_forecast *next, pp_rows *live, pp_error *error);

/* `most_cells` is how many cells' forecasts may be kept at once. */
bool pp_guide(const pp_grid *grid, size_t most_cells, pp_guided *visit, void *context, pp_error *error);

#endif
