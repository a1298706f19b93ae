/* A series of points with any number of channels, as the algorithms want it: no NaN, and times that rise.
 *
 *     pp_curve raw = {0}, even = {0};
 *     bool ok = pp_curve_from_record(&raw, record, "x,y", error) &&
 *               pp_resample(&even, &raw, &(pp_resampling){.step = 0.01}, error);
 *     pp_curve_free(&raw);
 *     pp_curve_free(&even);
 *
 * A zeroed struct is an empty curve. Whatever fills a curve frees what it held, and the caller frees it in
 * the end, whatever the result. Where geometry matters, channels 0 and 1 are x and y. */
#ifndef PP_CURVE_CURVE_H
#define PP_CURVE_CURVE_H

#include "trace/record.h"

/* The time step, in seconds, of a record that has no times. */
#define PP_DEFAULT_STEP 0.01

typedef struct {
    size_t length, channels;
    double *t;      /* strictly rising, but not evenly */
    double *pen;    /* 0 in the air; 1 on the paper or unknown */
    double *values; /* channel after channel */
} pp_curve;

static inline double *pp_curve_channel(const pp_curve *curve, size_t channel)
{
    return curve->values + channel * curve->length;
}

/* Zero values, pen down, and times PP_DEFAULT_STEP apart. */
bool pp_curve_alloc(pp_curve *curve, size_t length, size_t channels, pp_error *error);
bool pp_curve_copy(pp_curve *to, const pp_curve *from, pp_error *error);
void pp_curve_free(pp_curve *curve);

/* One point for each row, so indices carry over; a record without rows gives length 0. `names` is a list such
 * as "x,y,pressure", where x and y stand for page_x and page_y if those exist. Repeated and backward times
 * are spread out. A missing column, and a NaN in a channel, are errors that name the record and the row. */
bool pp_curve_from_record(pp_curve *curve, const pp_record *record, const char *names, pp_error *error);
bool pp_curve_from_columns(pp_curve *curve, const pp_record *record, const int *columns, size_t count,
                           pp_error *error);

/* A copy of `count` points from `first` on, at a cost that does not grow with the rest. `to` is not `from`.
 */
bool pp_curve_slice(pp_curve *to, const pp_curve *from, size_t first, size_t count, pp_error *error);
/* Keeps `count` points from `first` on. */
void pp_curve_crop(pp_curve *curve, size_t first, size_t count);
/* Drops the approach and the exit: the points in the air at both ends. Returns the first point kept. */
size_t pp_curve_trim_air(pp_curve *curve);

double pp_curve_duration(const pp_curve *curve);
/* The median time step, which gaps do not disturb; PP_DEFAULT_STEP for fewer than two points. */
double pp_curve_step(const pp_curve *curve);
/* Shortens each time step that is longer than `longest` to that. */
void pp_curve_close_gaps(pp_curve *curve, double longest);

#endif
