/* One axis of a chart: its range, its scale, and round values to label. */
#ifndef PP_DRAW_AXIS_H
#define PP_DRAW_AXIS_H

#include <stdbool.h>
#include <stddef.h>

enum { PP_MAX_TICKS = 16 };

typedef struct {
    double value;
    char label[24];
} pp_tick;

typedef struct {
    double low, high;  /* values */
    double start, end; /* where they lie on the page */
    bool probit;       /* error rates as normal deviates (Martin et al. 1997), labelled in per cent */
} pp_axis;

/* Gives the range some room, also where it is empty or a single value. */
void pp_axis_pad(pp_axis *axis);

/* A value out of range is put at the nearer end; NAN stays NAN. */
double pp_axis_place(const pp_axis *axis, double value);

/* Returns how many; they lie about `spacing` pixels apart. */
size_t pp_axis_ticks(const pp_axis *axis, double spacing, pp_tick ticks[PP_MAX_TICKS]);

#endif
