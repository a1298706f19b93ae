/* A pen path, made independent of the device that recorded it: even time steps, no unit, and no approach or
 * exit. A tablet sees little or nothing in the air, so each lift is crossed in a straight line. A camera sees
 * the air as well as the paper, and cannot time a lift exactly, so its path is followed throughout. */
#ifndef PP_VERIFY_SIGNATURE_H
#define PP_VERIFY_SIGNATURE_H

#include "curve/resample.h"

#define PP_SIGNATURE_STEP 0.01 /* seconds */

/* Contact is 1 on the paper, 0 where the pen was not followed, and between them in the air. */
enum { PP_SIGNATURE_X, PP_SIGNATURE_Y, PP_SIGNATURE_PRESSURE, PP_SIGNATURE_CONTACT, PP_SIGNATURE_CHANNELS };

typedef struct {
    pp_curve curve;       /* centred, with a radius of 1 and its long axis along x */
    bool has_pressure;    /* one that varies; a mouse reports a constant */
    bool coarse;          /* from a camera, or too slowly sampled to show the quickest movements */
    const char *unusable; /* a constant string; the curve is then empty */
} pp_signature;

/* Whether the record has positions in the order of writing, unlike a scan or a sensor pen's record. */
bool pp_is_pen_path(const pp_record *record);

/* Fills a zeroed signature, whose curve the caller frees whatever the result. */
bool pp_signature_prepare(pp_signature *signature, const pp_record *record, pp_error *error);

/* Straight lines, which are cheaper, where the points lie closer than `step` anyway; else the spline. */
pp_interpolation pp_interpolation_for(const pp_curve *curve, double step);

#endif
