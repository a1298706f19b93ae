/* McKeague, "A statistical model for signatures": observation model and priors.
 *
 * Every curve is scaled to length 1 and cut into equal steps. The heading of curve i obeys
 *
 *     d heading(s) = curvature(warp_i(s)) ds + noise_i dW(s)
 *
 * The curvature is the template's plus a broken line through knots, which lie within a buffer and follow a
 * Strauss process. A warp is piecewise linear; the logarithms of its slopes are normal with a spread that
 * is inferred too, which the paper leaves flat, but which a new signature's warp must be drawn from. */
#ifndef PP_CURVATURE_MODEL_H
#define PP_CURVATURE_MODEL_H

#include "base/memory.h"
#include "trace/record.h"

enum { PP_STEPS = 256, PP_GRID = PP_STEPS + 1, PP_WARP_PIECES = 8 };

/* In radians, without jumps of a whole turn. */
typedef struct {
    double at[PP_STEPS];
} pp_headings;

/* Where each piece starts, rising from 0 to 1. */
typedef struct {
    double at[PP_WARP_PIECES + 1];
} pp_warp;

typedef struct {
    double curvature[PP_GRID]; /* the template */
    double bandwidth;          /* with which it was estimated */
    double buffer;             /* how far a knot may lie from it */
    double intensity;          /* Strauss's beta times the buffer's area */
    double repulsion, range;   /* gamma, for each pair of knots that is closer than the range */
    double angle_weight;       /* eta, on the mean angle between a curve and its fit */
} pp_curvature_prior;

/* Moves in the air between strokes are part of the curve. *usable is false if it has no length. */
bool pp_headings_from_record(pp_headings *headings, const pp_record *record, bool *usable, pp_error *error);

void pp_warp_from_log_slopes(pp_warp *warp, const double log_slopes[PP_WARP_PIECES]);

/* The turn into each step that the curvature gives under the warp; turns[0] is 0. */
void pp_expected_turns(const double curvature[PP_GRID], const pp_warp *warp, double turns[PP_STEPS]);

/* The paper takes its template from a separate trace. This one is the mean of the curves' kernel estimates,
 * once they are registered by the warps that are also returned. It needs two curves. */
bool pp_curvature_prior_from(pp_curvature_prior *prior, const pp_headings *curves, size_t count,
                             pp_warp *warps, pp_error *error);

/* Linear interpolation in a table of intervals + 1 values that spans 0 to 1. */
static inline double pp_table_at(const double *table, int intervals, double where)
{
    double scaled = where * intervals;
    int below = PP_MIN((int)scaled, intervals - 1);
    return table[below] + (scaled - below) * (table[below + 1] - table[below]);
}

#endif
