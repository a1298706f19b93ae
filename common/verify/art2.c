/* Verification by an ART-2 network on wavelet features, with automatic vigilance (Rohlik, section 5.2.2). */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "curve/wavelet.h"
#include "learn/resonance.h"
#include "verify/profile.h"

/* The first feature is the log of the duration, which the octaves of a stretched signal do not show. */
enum { MAX_FEATURES = 1 + PP_MAX_WAVELET_FEATURES, PRESENTATIONS = 200, MOST_LEFT_OUT = 10 };
_Static_assert(2 * MAX_FEATURES <= PP_MAX_RESONANCE_INPUTS, "each feature drives two inputs");

static const double usual_spread = 0.25, usual_duration_spread = 0.15, duration_gain = 2.5;
static const double saturation = 4; /* spreads */
static const double learning_rate = 0.3;

/* The shortfall, 1 - resonance, of genuine signatures in general, and how many references it counts for. */
static const double usual_shortfall = 0.0075, usual_weight = 20;
/* The vigilance allows this multiple of the shortfall that the writer is expected to have. */
static const double trajectory_margin = 0.9, sensor_margin = 0.85;

typedef struct {
    const pp_enrolment *enrolment;
    size_t count; /* of features */
    double centre[MAX_FEATURES], spread[MAX_FEATURES], vigilance;
    pp_resonance network;
} art2_model;

static art2_model empty_model(const pp_enrolment *enrolment)
{
    size_t count = 1 + pp_wavelet_feature_count(pp_enrolled_sensors(enrolment));
    return (art2_model){.enrolment = enrolment, .count = count, .network.size = 2 * count};
}

static bool find_features(double *features, const pp_gesture *gesture, pp_error *error)
{
    features[0] = log(pp_curve_duration(&gesture->signals));
    return pp_wavelet_features(features + 1, gesture, error);
}

/* The network sees only an input's direction, so each feature drives one unit up and another down. */
static void encode(double *input, const art2_model *model, const double *features)
{
    for (size_t f = 0; f < model->count; f++) {
        double departure = tanh((features[f] - model->centre[f]) / (saturation * model->spread[f]));
        double gain = f == 0 ? duration_gain : 1;
        input[2 * f] = gain * (1 + departure);
        input[2 * f + 1] = gain * (1 - departure);
    }
}

static double resonance(const art2_model *model, const double *features)
{
    double input[PP_MAX_RESONANCE_INPUTS];
    encode(input, model, features);
    return pp_resonance_match(&model->network, input);
}

/* A reference of rating 0 is left out. */
static void train(art2_model *model, const double *patterns, const double *ratings)
{
    size_t count = model->enrolment->count;
    for (size_t f = 0; f < model->count; f++) {
        pp_profile profile = pp_profile_of(patterns + f, MAX_FEATURES, ratings, count,
                                           f == 0 ? usual_duration_spread : usual_spread);
        model->centre[f] = profile.centre;
        model->spread[f] = profile.spread;
    }
    double total = 0, input[PP_MAX_RESONANCE_INPUTS];
    for (size_t i = 0; i < count; i++)
        total += ratings[i];
    memset(model->network.weights, 0, sizeof model->network.weights);
    for (size_t shown = 0; shown < PRESENTATIONS; shown += count) {
        for (size_t i = 0; i < count; i++) {
            encode(input, model, patterns + i * MAX_FEATURES);
            pp_resonance_learn(&model->network, input, learning_rate * ratings[i] * (double)count / total);
        }
    }
}

/* How well the references resonate when each in turn is left out of the training tells how well a new
 * signature will. `ratings` is a copy that may be changed meanwhile. */
static double find_vigilance(art2_model *model, const double *patterns, double *ratings)
{
    size_t count = model->enrolment->count;
    double shortfall = usual_weight * usual_shortfall, total = usual_weight;
    for (size_t i = 0; count > 1 && i < count; i += 1 + (count - 1) / MOST_LEFT_OUT) {
        double rating = ratings[i];
        ratings[i] = 0;
        train(model, patterns, ratings);
        ratings[i] = rating;
        shortfall += rating * (1 - resonance(model, patterns + i * MAX_FEATURES));
        total += rating;
    }
    return 1 -
           shortfall / total * (pp_enrolled_sensors(model->enrolment) ? sensor_margin : trajectory_margin);
}

static bool save(const art2_model *model, pp_container *sections, pp_error *error)
{
    return pp_container_put_doubles(sections, "art2.centre", model->centre, model->count, error) &&
           pp_container_put_doubles(sections, "art2.spread", model->spread, model->count, error) &&
           pp_container_put_doubles(sections, "art2.weights", model->network.weights, model->network.size,
                                    error) &&
           pp_container_put_doubles(sections, "art2.vigilance", &model->vigilance, 1, error);
}

static bool enrol(const pp_enrolment *enrolment, pp_container *sections, pp_error *error)
{
    size_t count = enrolment->count;
    double *patterns = pp_alloc(count, (MAX_FEATURES + 1) * sizeof *patterns, error);
    bool ok = patterns;
    for (size_t i = 0; ok && i < count; i++)
        ok = pp_describe_reference(find_features, patterns + i * MAX_FEATURES, enrolment, i, error);
    if (ok) {
        art2_model model = empty_model(enrolment);
        double *ratings =
            memcpy(patterns + count * MAX_FEATURES, enrolment->ratings, count * sizeof *ratings);
        model.vigilance =
            enrolment->settings[0] > 0 ? enrolment->settings[0] : find_vigilance(&model, patterns, ratings);
        train(&model, patterns, ratings);
        ok = save(&model, sections, error);
    }
    free(patterns);
    return ok;
}

static bool restore(art2_model *model, const pp_container *sections, pp_error *error)
{
    if (!pp_container_get_doubles(sections, "art2.centre", model->centre, model->count, error) ||
        !pp_container_get_doubles(sections, "art2.spread", model->spread, model->count, error) ||
        !pp_container_get_doubles(sections, "art2.weights", model->network.weights, model->network.size,
                                  error) ||
        !pp_container_get_doubles(sections, "art2.vigilance", &model->vigilance, 1, error))
        return false;
    /* A unit that has learnt nothing resonates with everything. */
    for (size_t f = 0; f < model->count; f++)
        if (!(model->network.weights[2 * f] + model->network.weights[2 * f + 1] > 0.1))
            return pp_container_fail(sections, "art2.weights", error);
    return (model->vigilance > 0 && model->vigilance < 1) ||
           pp_container_fail(sections, "art2.vigilance", error);
}

static void *load(const pp_container *sections, const pp_enrolment *enrolment, pp_error *error)
{
    art2_model *model = pp_alloc(1, sizeof *model, error);
    if (!model)
        return NULL;
    *model = empty_model(enrolment);
    if (restore(model, sections, error))
        return model;
    free(model);
    return NULL;
}

static bool score(const void *loaded, const pp_record *record, pp_score *result, pp_error *error)
{
    const art2_model *model = loaded;
    pp_gesture gesture = {0};
    double features[MAX_FEATURES] = {0};
    bool ok = pp_questioned_gesture(&gesture, model->enrolment, record, error) &&
              (gesture.unusable || find_features(features, &gesture, error));
    *result = (pp_score){.score = NAN, .unusable = gesture.unusable};
    if (ok && !gesture.unusable) {
        double match = resonance(model, features);
        result->score = sqrt(fabs(1 - match) / (1 - model->vigilance));
        pp_score_add_field(result, "resonance", match);
        pp_score_add_field(result, "vigilance", model->vigilance);
    }
    pp_gesture_free(&gesture);
    return ok;
}

/* A line for each reference through its wavelet features. */
static bool export_view(const void *loaded, const char *view, pp_records *records, pp_error *error)
{
    (void)view;
    const art2_model *model = loaded;
    for (size_t i = 0; i < model->enrolment->count; i++) {
        double features[MAX_FEATURES] = {0};
        pp_record *line = pp_records_add(records, pp_header_id(&model->enrolment->references[i].header),
                                         "feature log_size", error);
        if (!line || !pp_header_set(&line->header, "figure", "Wavelet octaves of the references", error) ||
            !pp_header_set(&line->header, "plot", "lines feature log_size", error) ||
            !pp_describe_reference(find_features, features, model->enrolment, i, error))
            return false;
        for (size_t f = 1; f < model->count; f++)
            if (!pp_record_append(line, (double[]){(double)f, pp_round(features[f], 3)}, error))
                return false;
    }
    return true;
}

const pp_method pp_art2_method = {
    .name = "art2",
    .settings =
        (const pp_setting[]){{.name = "vigilance",
                              .argument = "RHO",
                              .help = "the least resonance that is accepted; 0 sets it from the references",
                              .max = 0.9999},
                             {0}},
    .thresholds = {1.16, 1, 0.84},
    .enrol = enrol,
    .load = load,
    .release = free,
    .score = score,
    .views = "octaves",
    .export_view = export_view,
};
