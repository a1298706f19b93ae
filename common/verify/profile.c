#include "verify/profile.h"

#include <math.h>

static const double usual_weight = 4; /* counts as so many more references */

unsigned pp_enrolled_sensors(const pp_enrolment *enrolment)
{
    return pp_gesture_sensors(&enrolment->references[0].header);
}

bool pp_reference_gesture(pp_gesture *gesture, const pp_enrolment *enrolment, size_t index, pp_error *error)
{
    const pp_record *reference = enrolment->references + index;
    if (!pp_questioned_gesture(gesture, enrolment, reference, error))
        return false;
    return !gesture->unusable ||
           pp_fail(error, "%s: %s", pp_header_id(&reference->header), gesture->unusable);
}

bool pp_describe_reference(pp_describer *describe, double *values, const pp_enrolment *enrolment,
                           size_t index, pp_error *error)
{
    pp_gesture gesture = {0};
    bool ok = pp_reference_gesture(&gesture, enrolment, index, error) && describe(values, &gesture, error);
    pp_gesture_free(&gesture);
    return ok;
}

bool pp_questioned_gesture(pp_gesture *gesture, const pp_enrolment *enrolment, const pp_record *record,
                           pp_error *error)
{
    if (pp_gesture_sensors(&record->header) == pp_enrolled_sensors(enrolment))
        return pp_gesture_of(gesture, record, error);
    gesture->unusable = "its columns are those of another kind of pen than the references'; use one pen";
    return true;
}

pp_profile pp_profile_of(const double *values, size_t stride, const double *ratings, size_t count,
                         double usual)
{
    double total = 0, square_ratings = 0, centre = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        total += ratings[i];
        square_ratings += ratings[i] * ratings[i];
        centre += ratings[i] * values[i * stride];
    }
    centre /= total;
    for (size_t i = 0; i < count; i++)
        squares += ratings[i] * (values[i * stride] - centre) * (values[i * stride] - centre);
    double freedom = total - square_ratings / total;
    return (pp_profile){centre, sqrt((squares + usual_weight * usual * usual) / (freedom + usual_weight))};
}
