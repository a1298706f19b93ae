/* The cost of reaching each place on one edge of a cell, for CDPM (Munich 2000, sections 4.2.4 to 4.2.6): the
 * lower envelope of parabolas, each with its interval of validity. A place runs from 0 to 1 along its edge.
 */
#ifndef PP_MATCH_ENVELOPE_H
#define PP_MATCH_ENVELOPE_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

#define PP_NEGLIGIBLE 1e-11 /* a difference of costs, as a share of 1 + the cost */
#define PP_SLIVER 1e-10     /* an interval that is not worth keeping */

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

static inline double pp_parabola_at(const pp_parabola *parabola, double t)
{
    return (parabola->a * t + parabola->b) * t + parabola->c;
}

/* The envelope is the end of the list, from `first` on, in order and perhaps with gaps. This lowers it to the
 * candidate wherever that is less. */
bool pp_envelope_lower(pp_parabolas *list, size_t first, const pp_parabola *candidate, pp_error *error);

#endif
