/* The cost of reaching each place on one edge of a cell, for CDPM (Munich 2000, sections 4.2.1 to 4.2.6): the
 * lower envelope of parabolas, each with its interval of validity. A place runs from 0 to 1 along its edge.
 */
#ifndef PP_MATCH_ENVELOPE_H
#define PP_MATCH_ENVELOPE_H

#include <stdint.h>

#include "base/error.h"
#include <stddef.h>

/* The path to place t came from place shift + gain * t on the edge before. */
typedef struct {
    double shift, gain;
    uint32_t parent; /* the `name` of the parabola there */
    bool turned;     /* that edge is adjacent to this one, not opposite */
} pp_origin;

typedef struct {
    double low, high;
    double a, b, c; /* a t^2 + b t + c */
    pp_origin origin;
    uint32_t name; /* the caller's */

} pp_parabola;

/* A zeroed struct is an empty list. */
typedef struct {
    pp_parabola *items;
    size_t count, capacity;
} pp_parabolas;

/* The dot products of a cell's two segments: `along` is that of the edge where the path enters. */
typedef struct {
    double along, across, mixed;
} pp_cell_shape;

enum { PP_IMAGES = 4 }; /* the most that one parabola becomes in crossing a cell */

static inline double pp_parabola_at(const pp_parabola *parabola, double t)
{
    return (parabola->a * t + parabola->b) * t + parabola->c;
}

/* The least of a t^2 + b t + c from `low` to `high`. */
static inline double pp_least_within(double a, double b, double c, double low, double high)
{
    double rise = 2 * a * low + b, t = high;
    if (rise >= 0 && a >= 0)
        t = low;
    else if (a > 0 && 2 * a * high + b > 0)
        t = -b / (2 * a);
    else if (a < 0 && a * (low + high) + b > 0)
        t = low;
    return (a * t + b) * t + c;
}

/* Carries parabola `index` of an edge's `count` to the adjacent or the opposite edge. Returns how many it
 * gives. */
size_t pp_cross_cell(const pp_parabola *edge, size_t count, size_t index, pp_cell_shape shape, bool turn,
                     pp_parabola images[PP_IMAGES]);

/* The envelope is the end of the list, from `first` on, in order and perhaps with gaps. This lowers it to the
 * candidate wherever that is less. */
bool pp_envelope_lower(pp_parabolas *list, size_t first, const pp_parabola *candidate, pp_error *error);

#endif
