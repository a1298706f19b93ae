/* The default method for sensor pens. Time warping compares the course of the signals, which it frees of
 * their sizes; the global features of the cluster method add those sizes, the tempo and the tilt of the pen.
 */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/stats.h"
#include "curve/filter.h"
#include "curve/resample.h"
#include "curve/sensor.h"
#include "match/match.h"
#include "verify/cluster.h"

/* People speed up as they get used to a pen, so every course is stretched to the same number of points. The
 * turn rate appears twice: its slow part follows the hand from letter to letter. */
enum {
    POINTS = 160,
    AXES = 3,
    SWAY = PP_SENSOR_CHANNELS,
    CHANNELS = SWAY + AXES,
    VALUES = POINTS * CHANNELS
};

static const double sway_sigma = 4.5, sway_weight = 0.7;
static const pp_matching matching = {.method = PP_DTW, .cost = PP_SQUARED, .band = 32, .penalty = 0.6};

/* The distance between two genuine courses, per unit of their energy, and how many pairs that counts for. */
static const double usual_distance = 0.5, usual_weight = 0.2;
static const double greatest_distance = 4;
static const double stray_slope = 16; /* log odds for each multiple of the others' distance */
static const double leniency = 0.35;  /* the power of a writer's own spread that the distance is divided by */
static const double feature_power = 0.3; /* the part of the global features in the score */

typedef struct {
    const pp_enrolment *enrolment;
    pp_enrolment recent; /* the same, with `weights` for ratings */
    double *weights;
    pp_cluster cluster;
    double *courses; /* VALUES for each reference */
    double *nearest; /* each reference's distance to the next */
    double spread;
} inertial_model;

static bool find_course(double *course, const pp_gesture *gesture, pp_error *error)
{
    pp_curve even = {0};
    bool ok = pp_resample(&even, &gesture->channels, &(pp_resampling){.count = POINTS}, error);
    if (ok) {
        double *sway = course + (size_t)SWAY * POINTS;
        memcpy(course, even.values, (size_t)SWAY * POINTS * sizeof *course);
        memcpy(sway, pp_curve_channel(&even, PP_SENSOR_TURN), (size_t)AXES * POINTS * sizeof *course);
        for (size_t axis = 0; ok && axis < AXES; axis++) {
            double *values = sway + axis * POINTS;
            values[0] = values[POINTS - 1] = 0; /* smoothing would spread the knocks at the ends */
            ok = pp_smooth(values, POINTS, sway_sigma, error);
        }
        pp_saturate(sway, POINTS, AXES);
        for (size_t i = 0; i < (size_t)AXES * POINTS; i++)
            sway[i] *= sway_weight;
    }
    pp_curve_free(&even);
    return ok;
}

/* Relative to the courses' energy, so that pens with fewer sensors give the same range. */
static bool compare(const double *one, const double *other, double *distance, pp_error *error)
{
    pp_sequence a = {POINTS, CHANNELS, one, NULL}, b = {POINTS, CHANNELS, other, NULL};
    double energy = 0;
#pragma omp simd reduction(+ : energy)
    for (size_t i = 0; i < VALUES; i++)
        energy += one[i] * one[i] + other[i] * other[i];
    if (!pp_match(&a, &b, &matching, distance, NULL, error))
        return false;
    *distance = energy > 0 ? *distance / energy : 1;
    return true;
}

/* A hand drifts, so the later a reference, the more it counts. */
static double weight_of(const pp_enrolment *enrolment, size_t index)
{
    return enrolment->ratings[index] * (double)(index + 1) / (double)enrolment->count;
}

/* Saves the weighted mean distance among the references, and each one's distance to its nearest. */
static bool save_distances(const double *courses, const pp_enrolment *enrolment, pp_container *sections,
                           pp_error *error)
{
    double sum = usual_weight * usual_distance, total = usual_weight, distance = 0;
    double *nearest = pp_alloc(enrolment->count, sizeof *nearest, error);
    bool ok = nearest;
    for (size_t i = 0; ok && i < enrolment->count; i++) {
        nearest[i] = greatest_distance;
        for (size_t j = 0; ok && j < i; j++) {
            ok = compare(courses + i * VALUES, courses + j * VALUES, &distance, error);
            double weight = weight_of(enrolment, i) * weight_of(enrolment, j);
            sum += weight * distance;
            total += weight;
            nearest[i] = fmin(nearest[i], distance);
            nearest[j] = fmin(nearest[j], distance);
        }
    }
    ok = ok && pp_container_put_doubles(sections, "inertial.spread", &(double){sum / total}, 1, error) &&
         pp_container_put_doubles(sections, "inertial.nearest", nearest, enrolment->count, error);
    free(nearest);
    return ok;
}

static bool claims(const pp_record *record)
{
    return pp_is_sensor(&record->header);
}

static bool enrol(const pp_enrolment *enrolment, pp_container *sections, pp_error *error)
{
    if (!claims(enrolment->references))
        return pp_fail(error, "%s: the method inertial is for sensor pens without x and y; choose another",
                       pp_header_id(&enrolment->references->header));
    double *courses = pp_alloc(enrolment->count, VALUES * sizeof *courses, error);
    bool ok = courses;
    for (size_t i = 0; ok && i < enrolment->count; i++) {
        pp_gesture gesture = {0};
        ok = pp_reference_gesture(&gesture, enrolment, i, error) &&
             find_course(courses + i * VALUES, &gesture, error);
        pp_gesture_free(&gesture);
    }
    ok = ok && save_distances(courses, enrolment, sections, error) &&
         pp_cluster_enrol(enrolment, sections, "inertial.patterns", error) &&
         pp_container_put_doubles(sections, "inertial.courses", courses, enrolment->count * VALUES, error);
    free(courses);
    return ok;
}

static void release(void *loaded)
{
    inertial_model *model = loaded;
    if (model) {
        free(model->cluster.patterns);
        free(model->courses);
        free(model->weights);
        free(model->nearest);
    }
    free(model);
}

static bool restore(inertial_model *model, const pp_container *sections, const pp_enrolment *enrolment,
                    pp_error *error)
{
    model->enrolment = enrolment;
    model->courses = pp_alloc(enrolment->count, VALUES * sizeof *model->courses, error);
    model->weights = pp_alloc(enrolment->count, sizeof *model->weights, error);
    model->nearest = pp_alloc(enrolment->count, sizeof *model->nearest, error);
    if (!model->courses || !model->weights || !model->nearest)
        return false;
    for (size_t i = 0; i < enrolment->count; i++)
        model->weights[i] = weight_of(enrolment, i);
    model->recent = *enrolment;
    model->recent.ratings = model->weights;
    if (!pp_cluster_load(&model->cluster, sections, "inertial.patterns", &model->recent, false, error) ||
        !pp_container_get_doubles(sections, "inertial.nearest", model->nearest, enrolment->count, error) ||
        !pp_container_get_doubles(sections, "inertial.spread", &model->spread, 1, error) ||
        !pp_container_get_doubles(sections, "inertial.courses", model->courses, enrolment->count * VALUES,
                                  error))
        return false;
    return (claims(enrolment->references) && model->spread > 0 && model->spread < greatest_distance) ||
           pp_container_fail(sections, "inertial.spread", error);
}

static void *load(const pp_container *sections, const pp_enrolment *enrolment, pp_error *error)
{
    inertial_model *model = pp_alloc(1, sizeof *model, error);
    if (model && restore(model, sections, enrolment, error))
        return model;
    release(model);
    return NULL;
}

static bool judge(const inertial_model *model, const pp_gesture *gesture, pp_score *result, pp_error *error)
{
    const pp_enrolment *enrolment = model->enrolment;
    pp_features features;
    double course[VALUES], least = INFINITY, sum = 0, total = 0, distance;
    if (!pp_features_of_gesture(&features, gesture, error) || !find_course(course, gesture, error))
        return false;
    result->unusable = pp_cluster_unusable(&model->cluster, &features);
    if (result->unusable)
        return true;
    for (size_t i = 0; i < enrolment->count; i++) {
        if (!compare(course, model->courses + i * VALUES, &distance, error))
            return false;
        least = fmin(least, distance / enrolment->ratings[i]);
        sum += model->weights[i] * distance;
        total += model->weights[i];
    }
    double warped = (fmin(least, sum / total) + sum / total) / 2,
           offset = pp_cluster_offset(&model->cluster, &features);
    result->score =
        warped / usual_distance / pow(model->spread / usual_distance, leniency) * pow(offset, feature_power);
    pp_score_add_field(result, "distance", warped);
    pp_score_add_field(result, "features", offset);
    pp_score_add_field(result, "spread", model->spread);
    return true;
}

static bool score(const void *loaded, const pp_record *record, pp_score *result, pp_error *error)
{
    const inertial_model *model = loaded;
    pp_gesture gesture = {0};
    bool ok = pp_questioned_gesture(&gesture, model->enrolment, record, error);
    *result = (pp_score){.score = NAN, .unusable = gesture.unusable};
    ok = ok && (gesture.unusable || judge(model, &gesture, result, error));
    pp_gesture_free(&gesture);
    return ok;
}

/* Only a reference that is far both for writers in general and for this one is a stray. */
static double stray(const void *loaded, size_t reference)
{
    const inertial_model *model = loaded;
    size_t count = model->enrolment->count;
    double own = model->nearest[reference];
    if (count < 3 || own < usual_distance)
        return 0;
    double others = (pp_mean(model->nearest, count) * (double)count - own) / (double)(count - 1);
    return stray_slope * (own / others - 1);
}

static bool export_view(const void *loaded, const char *view, pp_records *records, pp_error *error)
{
    (void)view;
    const inertial_model *model = loaded;
    const pp_enrolment *enrolment = model->enrolment;
    for (size_t i = 0; i < enrolment->count; i++) {
        pp_record *course = pp_records_add(records, pp_header_id(&enrolment->references[i].header),
                                           "progress ax ay az gx gy gz force sway_x sway_y sway_z", error);
        if (!course ||
            !pp_header_set(&course->header, "plot", "channels progress ax ay az gx gy gz force", error))
            return false;
        for (size_t point = 0; point < POINTS; point++) {
            double row[1 + CHANNELS] = {pp_round((double)point / (POINTS - 1), 4)};
            for (size_t channel = 0; channel < CHANNELS; channel++)
                row[1 + channel] = pp_round(model->courses[i * VALUES + channel * POINTS + point], 3);
            if (!pp_record_append(course, row, error))
                return false;
        }
    }
    return true;
}

const pp_method pp_inertial_method = {
    .name = "inertial",
    .thresholds = {1.22, 1.13, 1.05},
    .claims = claims,
    .enrol = enrol,
    .load = load,
    .release = release,
    .score = score,
    .stray = stray,
    .views = "courses",
    .export_view = export_view,
};
