#include "verify/signature.h"

#include <math.h>

#include "base/memory.h"
#include "base/stats.h"
#include "curve/filter.h"
#include "curve/pose.h"
#include "curve/resample.h"
#include "scan/trace.h"

enum { FEWEST_POINTS = 6 };

static const double shortest = 0.15, longest = 60; /* seconds */
static const double long_pause = 0.4;              /* seconds */
static const double coarse_step = 1 / 45.0;        /* seconds */
static const double crowded = 0.4; /* of the usual step: a row so soon after the last has a wrong time */

bool pp_is_pen_path(const pp_record *record)
{
    int x, y;
    return pp_header_position(&record->header, &x, &y) && !pp_order_is_guessed(record);
}

static bool pressure_varies(const pp_record *record, const pp_curve *path, int column)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t row = 0; column >= 0 && row < record->row_count; row++) {
        double pressure = pp_record_row(record, row)[column];
        if (path->pen[row] == 0)
            continue;
        if (!isfinite(pressure))
            return false;
        low = PP_MIN(low, pressure);
        high = PP_MAX(high, pressure);
    }
    return high > low && high > 0;
}

/* A hesitation says little about the writer, however long it is. */
static double shorten_pause(double step)
{
    return step <= long_pause ? step : long_pause * (1 + 0.3 * log(step / long_pause));
}

/* Keeps the points on the paper. The contact channel gets the time spent there so far. */
static bool keep_ink(pp_curve *ink, const pp_curve *path, const pp_record *record, int pressure_column,
                     pp_error *error)
{
    if (!pp_curve_alloc(ink, path->length, PP_SIGNATURE_CHANNELS, error))
        return false;
    double *contact = pp_curve_channel(ink, PP_SIGNATURE_CONTACT), usual = pp_curve_step(path), before = 0;
    size_t count = 0;
    bool lifted = false;
    for (size_t row = 0; row < path->length; row++) {
        double step = path->t[row] - before;
        lifted |= path->pen[row] == 0;
        if (path->pen[row] == 0 || (count && step < crowded * usual))
            continue;
        if (count) {
            ink->t[count] = ink->t[count - 1] + shorten_pause(step);
            contact[count] = contact[count - 1] + (lifted ? 0 : shorten_pause(step));
        }
        for (size_t channel = PP_SIGNATURE_X; channel <= PP_SIGNATURE_Y; channel++)
            pp_curve_channel(ink, channel)[count] = pp_curve_channel(path, channel)[row];
        if (pressure_column >= 0)
            pp_curve_channel(ink, PP_SIGNATURE_PRESSURE)[count] = pp_record_row(record, row)[pressure_column];
        before = path->t[row];
        lifted = false;
        count++;
    }
    pp_curve_crop(ink, 0, count);
    return true;
}

static const char *find_fault(const pp_curve *ink)
{
    if (ink->length < FEWEST_POINTS ||
        pp_curve_channel(ink, PP_SIGNATURE_CONTACT)[ink->length - 1] < shortest)
        return "too short to be a signature";
    if (!(pp_curve_duration(ink) <= longest))
        return "longer than a minute; is t in seconds?";
    pp_pose pose = pp_curve_pose(ink);
    if (!isnormal(pose.radius) || pose.radius < 1e-12 * hypot(pose.x, pose.y))
        return "the pen does not move";
    return NULL;
}

pp_interpolation pp_interpolation_for(const pp_curve *curve, double step)
{
    return pp_curve_step(curve) < 0.75 * step ? PP_LINEAR : PP_SPLINE;
}

static bool even_out(pp_curve *curve, const pp_curve *ink, pp_error *error)
{
    pp_resampling how = {PP_BY_TIME, pp_interpolation_for(ink, PP_SIGNATURE_STEP), .step = PP_SIGNATURE_STEP};
    if (!pp_resample(curve, ink, &how, error))
        return false;
    double *contact = pp_curve_channel(curve, PP_SIGNATURE_CONTACT);
    double *pressure = pp_curve_channel(curve, PP_SIGNATURE_PRESSURE);
    pp_interpolate(ink->t, pp_curve_channel(ink, PP_SIGNATURE_CONTACT), ink->length, curve->t, curve->length,
                   contact);
    pp_derivative(contact, curve->t, curve->length, contact);
    for (size_t i = 0; i < curve->length; i++) {
        pressure[i] = PP_MAX(pressure[i], 0) * contact[i];
        curve->pen[i] = contact[i] > 0.25;
    }
    pp_pose pose = pp_curve_pose(curve);
    pp_curve_transform(curve, pose.x, pose.y, -pose.angle, pose.radius > 0 ? 1 / pose.radius : 0);
    return true;
}

bool pp_signature_prepare(pp_signature *signature, const pp_record *record, pp_error *error)
{
    pp_curve path = {0}, ink = {0};
    int pressure = pp_header_column(&record->header, "pressure");
    bool ok = pp_curve_from_record(&path, record, "x,y", error);
    signature->has_pressure = ok && pressure_varies(record, &path, pressure);
    ok = ok && keep_ink(&ink, &path, record, signature->has_pressure ? pressure : -1, error);
    if (ok) {
        signature->unusable = find_fault(&ink);
        signature->coarse =
            pp_curve_step(&ink) > coarse_step || pp_header_column(&record->header, "ink") >= 0;
        ok = signature->unusable || even_out(&signature->curve, &ink, error);
    }
    pp_curve_free(&path);
    pp_curve_free(&ink);
    return ok;
}
