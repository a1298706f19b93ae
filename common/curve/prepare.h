/* A whole record made ready for matching (Munich 2000, sections 3.3, 3.4.2 and 3.5.2). See sigparam(1). */
#ifndef PP_CURVE_PREPARE_H
#define PP_CURVE_PREPARE_H

#include "curve/duplicate.h"
#include "curve/resample.h"

/* The steps, in the order in which they are taken. A zeroed struct only repairs the times. */
typedef struct {
    bool trim;          /* the approach and the exit */
    double smoothing;   /* the Gaussian's sigma, in seconds */
    bool rotate, scale; /* to the long axis, and to a radius of 1; both centre the curve */
    size_t duplicate;   /* its number; 0 for the original */
    pp_stretch stretch;
    bool resample;
    pp_resampling resampling;
    double noise; /* its deviation, as a share of the radius */
    unsigned long seed;
    const char *derived; /* see pp_derive_columns(); or NULL */
    double bandwidth;
} pp_preparation;

/* The steps before the derived columns, on a curve's channels. */
bool pp_prepare_curve(pp_curve *curve, const pp_preparation *how, pp_error *error);

/* Replaces `to`. The other columns are carried along; a sensor pen gains those of pp_sensor_add_columns(). */
bool pp_prepare_record(pp_record *to, const pp_record *from, const pp_preparation *how, pp_error *error);

#endif
