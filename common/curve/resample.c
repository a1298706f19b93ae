#include "curve/resample.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_interp.h>
#include <math.h>

#include "base/memory.h"

enum { SPLINE_PIECES = 4 }; /* a spline's length is measured in so many pieces a step */

static const double gap_steps = 3.5;      /* a longer time step than so many usual ones is a gap */
static const double rounding = 1e-6;      /* of a step */
static const double straightness = 1e-12; /* a smaller sine of a turn is rounding error */

void pp_interpolate(const double *at, const double *values, size_t length, const double *wanted, size_t count,
                    double *result)
{
    size_t i = 0;
    for (size_t k = 0; k < count; k++) {
        while (i + 1 < length && at[i + 1] < wanted[k])
            i++;
        if (i + 1 == length || wanted[k] <= at[i])
            result[k] = values[i];
        else
            result[k] = values[i] + (values[i + 1] - values[i]) * (wanted[k] - at[i]) / (at[i + 1] - at[i]);
    }
}

/* Twice the area of the triangle at a point, to the power 1/3: equation 3.15 over one step. */
static double affine_element(const double *x, const double *y, size_t i)
{
    double one = (x[i] - x[i - 1]) * (y[i + 1] - y[i]), other = (y[i] - y[i - 1]) * (x[i + 1] - x[i]);
    return fabs(one - other) > straightness * fabs(one) ? cbrt(fabs(one - other)) : 0;
}

void pp_curve_parameter(const pp_curve *curve, pp_parameter by, double *parameter)
{
    size_t length = curve->length;
    if (by == PP_BY_TIME || curve->channels < 2) {
        for (size_t i = 0; i < length; i++)
            parameter[i] = curve->t[i] - curve->t[0];
        return;
    }
    const double *x = pp_curve_channel(curve, 0), *y = pp_curve_channel(curve, 1);
    double element = by == PP_BY_AFFINE && length > 2 ? affine_element(x, y, 1) : 0;
    if (length)
        parameter[0] = 0;
    for (size_t i = 1; i < length; i++) {
        double dx = x[i] - x[i - 1], dy = y[i] - y[i - 1], before = element;
        if (by == PP_BY_AFFINE && i + 1 < length)
            element = affine_element(x, y, i);
        parameter[i] =
            parameter[i - 1] + (by == PP_BY_ARC ? sqrt(dx * dx + dy * dy) : (before + element) / 2);
    }
}

static void resample_pen(pp_curve *to, const pp_curve *from, double slack)
{
    size_t i = 0;
    for (size_t k = 0; k < to->length; k++) {
        bool lifted = false;
        while (i + 1 < from->length && from->t[i + 1] <= to->t[k] + slack)
            lifted |= from->pen[++i] == 0;
        bool between = i + 1 < from->length && to->t[k] > from->t[i] + slack;
        bool would_join_strokes = lifted && k > 0 && to->pen[k - 1] != 0;
        to->pen[k] = from->pen[i] != 0 && !(between && from->pen[i + 1] == 0) && !would_join_strokes;
    }
}

/* Replaces the points of `to` from *next on that lie within `count` points of `from`. */
static bool fit_spline(pp_curve *to, size_t *next, const pp_curve *from, size_t first, size_t count,
                       pp_error *error)
{
    const double *t = from->t + first;
    size_t begin = *next;
    while (begin < to->length && to->t[begin] < t[0])
        begin++;
    for (*next = begin; *next < to->length && to->t[*next] <= t[count - 1];)
        ++*next;
    gsl_set_error_handler_off();
    gsl_interp *spline = gsl_interp_alloc(gsl_interp_cspline, count);
    bool ok = spline;
    for (size_t channel = 0; ok && channel < from->channels; channel++) {
        const double *values = pp_curve_channel(from, channel) + first;
        gsl_interp_accel place = {0};
        ok = gsl_interp_init(spline, t, values, count) == GSL_SUCCESS;
        for (size_t k = begin; ok && k < *next; k++) {
            while (place.cache + 2 < count && t[place.cache + 1] <= to->t[k])
                place.cache++;
            pp_curve_channel(to, channel)[k] = gsl_interp_eval(spline, t, values, to->t[k], &place);
        }
    }
    gsl_interp_free(spline);
    return ok || pp_fail(error, "cannot fit a spline to %zu points; check the times", count);
}

/* Fills the values and the pen state at the times that `to` holds. */
static bool evaluate(pp_curve *to, const pp_curve *from, pp_interpolation interpolation, pp_error *error)
{
    for (size_t channel = 0; channel < from->channels; channel++)
        pp_interpolate(from->t, pp_curve_channel(from, channel), from->length, to->t, to->length,
                       pp_curve_channel(to, channel));
    double step = pp_curve_step(from);
    resample_pen(to, from, rounding * step);
    size_t first = 0, next = 0;
    for (size_t end = 1; interpolation == PP_SPLINE && end <= from->length; end++) {
        if (end < from->length && from->t[end] - from->t[end - 1] <= gap_steps * step)
            continue;
        if (end - first >= 3 && !fit_spline(to, &next, from, first, end - first, error))
            return false;
        first = end;
    }
    return true;
}

bool pp_resample_at(pp_curve *to, const pp_curve *from, const double *times, size_t count,
                    pp_interpolation interpolation, pp_error *error)
{
    if (!pp_curve_alloc(to, from->length ? count : 0, from->channels, error))
        return false;
    for (size_t k = 0; k < to->length; k++)
        to->t[k] = times[k];
    return to->length == 0 || evaluate(to, from, interpolation, error);
}

static bool subdivide(pp_curve *to, const pp_curve *from, pp_error *error)
{
    if (!pp_curve_alloc(to, (from->length - 1) * SPLINE_PIECES + 1, from->channels, error))
        return false;
    for (size_t k = 0; k < to->length; k++) {
        size_t i = k / SPLINE_PIECES, piece = k % SPLINE_PIECES;
        to->t[k] = from->t[i] + (piece ? (from->t[i + 1] - from->t[i]) * (double)piece / SPLINE_PIECES : 0);
    }
    return evaluate(to, from, PP_SPLINE, error);
}

/* Allocates `to`, with times that divide the parameter of `ruler` evenly. `parameter` is scratch space. */
static bool choose_times(pp_curve *to, const pp_curve *ruler, double usual_step, const pp_resampling *how,
                         double *parameter, pp_error *error)
{
    size_t last = ruler->length - 1;
    pp_parameter by = how->by;
    for (pp_curve_parameter(ruler, by, parameter); by != PP_BY_TIME && parameter[last] == 0;) {
        by = by == PP_BY_AFFINE ? PP_BY_ARC : PP_BY_TIME;
        pp_curve_parameter(ruler, by, parameter);
    }
    double total = parameter[last], step = by == how->by ? how->step : 0, steps;
    if (how->count || !(step > 0)) {
        steps = how->count ? (double)how->count - 1 : round(pp_curve_duration(ruler) / usual_step);
        step = total / fmax(steps, 1);
        steps -= steps > 0 && how->shift > 0;
    } else {
        steps = fmax(floor(total / step - how->shift + rounding), 0);
    }
    size_t most = PP_MAX_VALUES / (ruler->channels + 2);
    if (!(steps < (double)most) || !isfinite(total))
        return pp_fail(error, "resampling would give more than %zu points; check the times and the step",
                       most);
    if (!pp_curve_alloc(to, (size_t)steps + 1, ruler->channels, error))
        return false;
    for (size_t k = 0; k < to->length; k++)
        to->t[k] = ((double)k + how->shift) * step;
    pp_interpolate(parameter, ruler->t, ruler->length, to->t, to->length, to->t);
    return true;
}

bool pp_resample(pp_curve *to, const pp_curve *from, const pp_resampling *how, pp_error *error)
{
    if (from->length < 2)
        return pp_curve_copy(to, from, error);
    pp_curve fine = {0};
    bool curved = how->interpolation == PP_SPLINE && how->by != PP_BY_TIME;
    const pp_curve *ruler = curved ? &fine : from;
    double *parameter = NULL;
    if (!curved || subdivide(&fine, from, error))
        parameter = pp_alloc(ruler->length, sizeof *parameter, error);
    bool ok = parameter && choose_times(to, ruler, pp_curve_step(from), how, parameter, error) &&
              evaluate(to, from, how->interpolation, error);
    free(parameter);
    pp_curve_free(&fine);
    return ok;
}
