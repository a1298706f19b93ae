/* The recursion of DTW and DPM (Munich 2000, equation 3.12) for a block of cells that do not depend on each
 * other. The loops are plain, so that the compiler turns them into any processor's vectors.
 *
 * A file that includes this defines PP_REAL as float or double first. */
#ifndef PP_MATCH_CELLS_H
#define PP_MATCH_CELLS_H

#include <stdint.h>
#include <tgmath.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "match/kernels.h"

#ifndef PP_REAL
#define PP_REAL float
#endif
typedef PP_REAL real;

enum { BLOCK = PP_LANES };

/* A packed sequence has these planes, then one for each channel. For DPM the channels hold displacements. */
enum { WEIGHT, COST_ALONE, FIRST_CHANNEL };

/* How the cheapest path came to a cell. */
enum { FROM_DIAGONAL, FROM_ABOVE, FROM_LEFT };

/* Callers pass constants where they can, and the compiler drops what those make needless. */
typedef struct {
    bool displacements, absolute;
    bool adorned; /* with weights or a penalty */
    size_t channels;
    real penalty;
} recipe;

/* The points of a block's cells in one sequence: cell k has its value at at[plane * stride + k * step]. */
typedef struct {
    const real *at;
    size_t stride, step;
} points;

/* The totals of a block, and those of its neighbours. */
typedef struct {
    real *total, *diagonal, *above, *left;
    bool becomes_left;  /* the totals also replace `left`, which can then stay in registers */
    uint8_t *came_from; /* or NULL */
} cells;

static inline recipe recipe_for(const pp_matching *how, size_t channels, bool weighted)
{
    return (recipe){how->method != PP_DTW, how->cost == PP_L1, weighted || how->penalty != 0, channels,
                    (real)how->penalty};
}

PP_INLINE recipe adorned(recipe how)
{
    how.adorned = true;
    return how;
}

/* Calls `function` with constants for the commonest recipes, x and y squared, or else with the general one.
 */
#define WITH_RECIPE(function, given, ...)                                                                 \
    ((given).channels != 2 || (given).absolute || (given).adorned ? function(adorned(given), __VA_ARGS__) \
     : (given).displacements ? function((recipe){true, .channels = 2}, __VA_ARGS__)                       \
                             : function((recipe){false, .channels = 2}, __VA_ARGS__))

/* Writes point i to to[plane * stride + i * step]. Returns what the rounding of all the values would cost. */
static inline double pack(recipe how, const pp_sequence *from, real *to, size_t stride, ptrdiff_t step)
{
    ptrdiff_t length = (ptrdiff_t)from->length;
    real *weight = to + WEIGHT * stride, *alone = to + COST_ALONE * stride;
    double noise = 0, heaviest = 0;
    for (ptrdiff_t i = 0; i < length; i++) {
        weight[i * step] = from->weights ? (real)from->weights[i] : 1;
        alone[i * step] = 0;
        heaviest = PP_MAX(heaviest, weight[i * step]);
    }
    for (size_t channel = 0; channel < how.channels; channel++) {
        const double *values = from->values + channel * from->length;
        real *plane = to + (FIRST_CHANNEL + channel) * stride;
        for (ptrdiff_t i = 0; i < length; i++) {
            double exact = how.displacements ? values[i] - values[i - (i > 0)] : values[i];
            real value = (real)exact;
            plane[i * step] = value;
            alone[i * step] += how.absolute ? fabs(value) : value * value;
            noise += how.absolute ? fabs(exact - value) : (exact - value) * (exact - value);
        }
    }
    return noise * heaviest;
}

PP_INLINE real value_of(points from, size_t plane, int k)
{
    return from.at[plane * from.stride + (size_t)k * from.step];
}

PP_INLINE void sum_differences(bool absolute, size_t channels, points a, points b, real *restrict cost)
{
#pragma omp simd
    for (int k = 0; k < BLOCK; k++) {
        real difference = value_of(a, FIRST_CHANNEL, k) - value_of(b, FIRST_CHANNEL, k);
        cost[k] = absolute ? fabs(difference) : difference * difference;
    }
    for (size_t plane = FIRST_CHANNEL + 1; plane < FIRST_CHANNEL + channels; plane++) {
#pragma omp simd
        for (int k = 0; k < BLOCK; k++) {
            real difference = value_of(a, plane, k) - value_of(b, plane, k);
            cost[k] += absolute ? fabs(difference) : difference * difference;
        }
    }
}

PP_INLINE void choose(bool displacements, recipe how, points a, points b, const real *cost, cells block)
{
#pragma omp simd
    for (int k = 0; k < BLOCK; k++) {
        real weight = how.adorned ? value_of(a, WEIGHT, k) * value_of(b, WEIGHT, k) : 1;
        real both = block.diagonal[k], down = block.above[k], across = block.left[k];
        if (displacements) {
            both += weight * cost[k];
            down += weight * value_of(a, COST_ALONE, k);
            across += weight * value_of(b, COST_ALONE, k);
        }
        if (how.adorned) {
            down += how.penalty;
            across += how.penalty;
        }
        /* The left neighbour comes last: in lanes it is the one that was computed just before. */
        real early = PP_MIN(down, both), best = PP_MIN(across, early);
        if (block.came_from)
            block.came_from[k] = across < early ? FROM_LEFT : down < both ? FROM_ABOVE : FROM_DIAGONAL;
        best = displacements ? best : best + weight * cost[k];
        block.total[k] = best;
        if (block.becomes_left)
            block.left[k] = best;
    }
}

PP_INLINE void relax(recipe how, points a, points b, cells block)
{
    real cost[BLOCK];
    if (how.absolute)
        sum_differences(true, how.channels, a, b, cost);
    else
        sum_differences(false, how.channels, a, b, cost);
    if (how.displacements)
        choose(true, how, a, b, cost, block);
    else
        choose(false, how, a, b, cost, block);
}

#endif
