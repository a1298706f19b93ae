/* The pen lifts in a record of writing that may lie between two words. A zeroed struct is an empty list. */
#ifndef PP_READ_GAPS_H
#define PP_READ_GAPS_H

#include "curve/curve.h"

/* Lengths are in heights of a small letter. */
typedef struct {
    size_t point; /* in the air */
    double width; /* between the ink before and the ink after; INFINITY at the end of a line */
    double ink;   /* the length of all the ink before it */
} pp_gap;

/* The first and the last item stand for the curve's start and end. */
typedef struct {
    pp_gap *items;
    size_t count, capacity;
} pp_gaps;

/* Lists the gaps that are at least `least_width` wide, replacing what the list held. */
bool pp_gaps_find(pp_gaps *gaps, const pp_curve *curve, double least_width, pp_error *error);

#endif
