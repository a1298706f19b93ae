/* What the methods that work on global features share. */
#ifndef PP_VERIFY_PROFILE_H
#define PP_VERIFY_PROFILE_H

#include "curve/gesture.h"
#include "verify/method.h"

/* See pp_gesture_sensors(). */
unsigned pp_enrolled_sensors(const pp_enrolment *enrolment);

/* Like pp_gesture_of(). A reference that is unusable, or from another kind of pen than the first, is an
 * error.
 */
bool pp_reference_gesture(pp_gesture *gesture, const pp_enrolment *enrolment, size_t index, pp_error *error);

/* Has `describe` fill `values` from that gesture. */
typedef bool pp_describer(double *values, const pp_gesture *gesture, pp_error *error);
bool pp_describe_reference(pp_describer *describe, double *values, const pp_enrolment *enrolment,
                           size_t index, pp_error *error);

/* Like pp_gesture_of(). A record from another kind of pen than the references is unusable. */
bool pp_questioned_gesture(pp_gesture *gesture, const pp_enrolment *enrolment, const pp_record *record,
                           pp_error *error);

/* One feature over a writer's references. */
typedef struct {
    double centre, spread;
} pp_profile;

/* From `count` values that lie `stride` apart, weighted by `ratings`. A few references say little about their
 * spread, so it is drawn towards `usual`, which is that of writers in general. */
pp_profile pp_profile_of(const double *values, size_t stride, const double *ratings, size_t count,
                         double usual);

#endif
