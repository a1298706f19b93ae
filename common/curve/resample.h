/* Resampling by time, Euclidean arc length or affine arc length (Munich 2000, section 3.3). */
#ifndef PP_CURVE_RESAMPLE_H
#define PP_CURVE_RESAMPLE_H

#include "curve/curve.h"

typedef enum { PP_BY_TIME, PP_BY_ARC, PP_BY_AFFINE } pp_parameter;

/* The spline is the natural cubic in time. It crosses a gap in a straight line, where it would swing wide. */
typedef enum { PP_LINEAR, PP_SPLINE } pp_interpolation;

/* With neither count nor step, there are as many points as the usual time step gives. */
typedef struct {
    pp_parameter by;
    pp_interpolation interpolation;
    size_t count; /* points, from end to end */
    double step;  /* else their distance, in the parameter's unit; the last may fall short of the end */
    double shift; /* of the first point, as a fraction of the step */
} pp_resampling;

/* `to` is not `from`. Each point keeps its time, and each lift keeps a point in the air. A curve without
 * affine length is divided by arc length, and one without that by time. */
bool pp_resample(pp_curve *to, const pp_curve *from, const pp_resampling *how, pp_error *error);

/* The same at times of the caller's choice, which must not fall. Beyond its ends the curve stands still. */
bool pp_resample_at(pp_curve *to, const pp_curve *from, const double *times, size_t count,
                    pp_interpolation interpolation, pp_error *error);

/* The parameter at each point, starting from 0. */
void pp_curve_parameter(const pp_curve *curve, pp_parameter by, double *parameter);

/* Linear interpolation in a table of `length` > 0 entries. Neither `at` nor `wanted` may fall. */
void pp_interpolate(const double *at, const double *values, size_t length, const double *wanted, size_t count,
                    double *result);

#endif
