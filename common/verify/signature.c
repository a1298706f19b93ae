#include "verify/signature.h"

#include <math.h>

#include "base/memory.h"
#include "base/stats.h"
#include "curve/filter.h"
#include "curve/pose.h"
#include "curve/resample.h"
#include "scan/trace.h"
#include "verify/footage.h"

enum { FEWEST_POINTS = 6 };

static const double shortest = 0.15, longest = 60; /* seconds */
static const double long_pause = 0.4;              /* seconds */
static const double coarse_step = 1 / 45.0;        /* seconds */
static const double longest_sighting = 0.06;       /* seconds: a longer step in the air is a gap */
static const double air_contact = 0.5;
static const double crowded = 0.4; /* of the usual step: a row so soon after the last has a wrong time */

bool pp_is_pen_path(const pp_record *record)
{
    int x, y;
    return pp_header_position(&record->header, &x, &y) && !pp_order_is_guessed(record);
}

/* Some tablets give no pressure in the air, which is no fault. */
static bool read_path(pp_curve *path, const pp_record *record, bool *has_pressure, pp_error *error)
{
    int column = pp_header_column(&record->header, "pressure");
    /* The third channel only makes room. */
    if (!pp_curve_from_record(path, record, column < 0 ? "x,y" : "x,y,x", error))
        return false;
    double low = INFINITY, high = -INFINITY;
    bool known = true;
    for (size_t row = 0; column >= 0 && row < path->length; row++) {
        double *pressure = pp_curve_channel(path, PP_SIGNATURE_PRESSURE) + row;
        *pressure = path->pen[row] == 0 ? 0 : pp_record_row(record, row)[column];
        known &= fabs(*pressure) < 1e15;
        if (path->pen[row] != 0) {
            low = PP_MIN(low, *pressure);
            high = PP_MAX(high, *pressure);
        }
    }
    *has_pressure = known && high > low && high > 0;
    if (!*has_pressure)
        path->channels = 2;
    return true;
}

/* A hesitation says little about the writer, however long it is. */
static double shorten_pause(double step)
{
    return step <= long_pause ? step : long_pause * (1 + 0.3 * log(step / long_pause));
}

/* The share of a time step that counts as contact. */
static double contact_in(double step, bool lifted, bool follows_air)
{
    return !lifted ? 1 : follows_air && step < longest_sighting ? air_contact : 0;
}

/* Keeps the points on the paper, and those in the air if asked. The contact channel gets its running sum. */
static bool keep_points(pp_curve *kept, const pp_curve *path, bool follows_air, pp_error *error)
{
    if (!pp_curve_alloc(kept, path->length, PP_SIGNATURE_CHANNELS, error))
        return false;
    double *contact = pp_curve_channel(kept, PP_SIGNATURE_CONTACT), usual = pp_curve_step(path), before = 0;
    size_t count = 0;
    bool lifted = false;
    for (size_t row = 0; row < path->length; row++) {
        double step = shorten_pause(path->t[row] - before);
        bool in_air = path->pen[row] == 0;
        lifted |= in_air;
        if ((in_air && !follows_air) || (count && path->t[row] - before < crowded * usual))
            continue;
        if (count) {
            kept->t[count] = kept->t[count - 1] + step;
            contact[count] = contact[count - 1] + step * contact_in(step, lifted, follows_air);
        }
        for (size_t channel = 0; channel < path->channels; channel++)
            pp_curve_channel(kept, channel)[count] = pp_curve_channel(path, channel)[row];
        before = path->t[row];
        lifted = in_air;
        count++;
    }
    pp_curve_crop(kept, 0, count);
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
        curve->pen[i] = contact[i] > 1.2 * air_contact;
    }
    pp_curve_normalise(curve);
    return true;
}

bool pp_signature_prepare(pp_signature *signature, const pp_record *record, pp_error *error)
{
    pp_curve path = {0}, ink = {0};
    bool ok = pp_check_footage(record, error) && read_path(&path, record, &signature->has_pressure, error);
    bool footage = pp_is_footage(&record->header);
    if (ok) {
        if (footage)
            pp_trim_footage(&path);
        else
            pp_curve_trim_air(&path);
        signature->coarse = footage || pp_curve_step(&path) > coarse_step;
        ok = keep_points(&ink, &path, signature->coarse, error);
    }
    if (ok) {
        signature->unusable = find_fault(&ink);
        ok = signature->unusable || even_out(&signature->curve, &ink, error);
    }
    pp_curve_free(&path);
    pp_curve_free(&ink);
    return ok;
}
