/* Verification by the shape of the ink alone, for signatures whose stroke order and timing are unknown. */
#include <math.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/stats.h"
#include "scan/trace.h"
#include "shape/compare.h"
#include "verify/template.h"

/* From scripts/fit/shape.sh: the mismatch between two signatures of a usual writer, and the thresholds for 1
 * to 5 or more references. */
static const double USUAL_SPREAD = 0.58;
static const double thresholds[][PP_LEVELS] = {
    {0.966, 0.886, 0.826}, {1.070, 1.002, 0.914}, {1.077, 1.034, 0.979},
    {1.083, 1.044, 1.015}, {1.084, 1.053, 1.034},
};
/* Turns a score into log odds so steeply that a reference is an outlier from about 1.28 on. */
static const double ODDS_SLOPE = 60;
/* References that are copies must not lock their writer out, nor unrelated ones let everybody in. */
static const double LEAST_SPREAD = 0.25, MOST_SPREAD = 0.7;
/* In radii. A straight line has 3.46. */
static const double LEAST_LENGTH = 4;
static const char TOO_LITTLE[] = "too little ink to compare";

enum { TURN_GUIDES = 3, SPREAD_PARTNERS = 8, CLOUD_FLOATS = sizeof(pp_cloud) / sizeof(float) };

typedef struct {
    const pp_enrolment *enrolment;
    double spread;                    /* the mean mismatch between references */
    double strays[PP_MAX_REFERENCES]; /* that of each to the others */
    pp_cloud clouds[];
} shape_model;

static shape_model *new_model(const pp_enrolment *enrolment, pp_error *error)
{
    shape_model *model = pp_alloc(1, sizeof *model + enrolment->count * sizeof(pp_cloud), error);
    if (model)
        model->enrolment = enrolment;
    return model;
}

static bool read_references(shape_model *model, pp_error *error)
{
    for (size_t i = 0; i < model->enrolment->count; i++) {
        const pp_record *reference = model->enrolment->references + i;
        if (!pp_cloud_from_record(model->clouds + i, reference, error))
            return false;
        if (model->clouds[i].length < LEAST_LENGTH)
            return pp_fail(error, "%s: %s; enrol whole signatures", pp_header_id(&reference->header),
                           TOO_LITTLE);
        if (i > 0)
            pp_cloud_turn_like(model->clouds + i, model->clouds, PP_MIN(i, TURN_GUIDES));
    }
    return true;
}

static bool measure_spread(shape_model *model, pp_error *error)
{
    size_t count = model->enrolment->count, partners = PP_MIN(count - 1, SPREAD_PARTNERS);
    double sum = 0, total = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t ahead = 1; ahead <= partners; ahead++) {
            size_t j = (i + ahead) % count;
            pp_cloud_match match;
            if (!pp_cloud_compare(model->clouds + i, model->clouds + j, &match, error))
                return false;
            double weight = model->enrolment->ratings[i] * model->enrolment->ratings[j];
            sum += weight * match.mismatch;
            total += weight;
            model->strays[i] += match.mismatch / (2 * (double)partners);
            model->strays[j] += match.mismatch / (2 * (double)partners);
        }
    model->spread = total > 0 ? sum / total : USUAL_SPREAD;
    return true;
}

static bool enrol(const pp_enrolment *enrolment, pp_container *sections, pp_error *error)
{
    shape_model *model = new_model(enrolment, error);
    bool ok = model && read_references(model, error) && measure_spread(model, error) &&
              pp_container_put_doubles(sections, "shape.spread", &model->spread, 1, error) &&
              pp_container_put_doubles(sections, "shape.strays", model->strays, enrolment->count, error) &&
              pp_container_put_floats(sections, "shape.clouds", (const float *)model->clouds,
                                      enrolment->count * CLOUD_FLOATS, error);
    free(model);
    return ok;
}

static void *load(const pp_container *sections, const pp_enrolment *enrolment, pp_error *error)
{
    shape_model *model = new_model(enrolment, error);
    if (model && pp_container_get_doubles(sections, "shape.spread", &model->spread, 1, error) &&
        pp_container_get_doubles(sections, "shape.strays", model->strays, enrolment->count, error) &&
        pp_container_get_floats(sections, "shape.clouds", (float *)model->clouds,
                                enrolment->count * CLOUD_FLOATS, error))
        return model;
    free(model);
    return NULL;
}

static bool read_questioned(pp_cloud *cloud, const shape_model *model, const pp_record *record,
                            pp_error *error)
{
    if (!pp_cloud_from_record(cloud, record, error))
        return false;
    pp_cloud_turn_like(cloud, model->clouds, PP_MIN(model->enrolment->count, TURN_GUIDES));
    return true;
}

/* The more references there are, the more their own spread counts against the usual one. */
static double expected_mismatch(double spread, size_t count)
{
    double usual_share = 1 / (double)count;
    return pow(PP_CLAMP(spread, LEAST_SPREAD, MOST_SPREAD), 1 - usual_share) * pow(USUAL_SPREAD, usual_share);
}

static double stray(const void *shared, size_t reference)
{
    const shape_model *model = shared;
    size_t count = model->enrolment->count;
    if (count < 3)
        return 0;
    double own = model->strays[reference];
    double others = ((double)count * pp_mean(model->strays, count) - 2 * own) / (double)(count - 2);
    return ODDS_SLOPE *
           log(own / expected_mismatch(others, count - 1) / pp_shape_method.thresholds[PP_LEVEL_LOW]);
}

static bool score(const void *shared, const pp_record *record, pp_score *result, pp_error *error)
{
    const shape_model *model = shared;
    pp_cloud cloud;
    if (!read_questioned(&cloud, model, record, error))
        return false;
    if (cloud.length < LEAST_LENGTH) {
        result->unusable = TOO_LITTLE;
        return true;
    }
    double sum = 0, total = 0;
    for (size_t i = 0; i < model->enrolment->count; i++) {
        pp_cloud_match match;
        if (!pp_cloud_compare(&cloud, model->clouds + i, &match, error))
            return false;
        sum += model->enrolment->ratings[i] * match.mismatch;
        total += model->enrolment->ratings[i];
    }
    result->score = sum / total / expected_mismatch(model->spread, model->enrolment->count);
    result->thresholds = thresholds[PP_MIN(model->enrolment->count, PP_COUNT(thresholds)) - 1];
    pp_score_add_field(result, "mismatch", sum / total);
    pp_score_add_field(result, "spread", model->spread);
    return true;
}

/* Each point becomes a dash along its axis. */
static bool add_dashes(pp_records *records, const char *id, const char *figure, const pp_cloud *cloud,
                       pp_error *error)
{
    pp_record *record = pp_records_add(records, id, "x y pen", error);
    bool ok = record && pp_header_set(&record->header, "figure", figure, error);
    double half = cloud->length / PP_CLOUD_POINTS / 2;
    for (int i = 0; ok && i < PP_CLOUD_POINTS; i++) {
        double angle = atan2f(cloud->channels[PP_AXIS_Y][i], cloud->channels[PP_AXIS_X][i]) / 2;
        for (int part = 0; ok && part < 3; part++) {
            double along = part < 2 ? -half : half;
            double row[] = {pp_round(cloud->channels[PP_X][i] + along * cos(angle), 4),
                            pp_round(cloud->channels[PP_Y][i] + along * sin(angle), 4), part > 0};
            ok = pp_record_append(record, row, error);
        }
    }
    return ok;
}

/* Draws the questioned signature as it was laid onto the reference that it fits best. */
static bool explain(const void *shared, const pp_record *record, pp_records *records, pp_error *error)
{
    const shape_model *model = shared;
    pp_cloud cloud;
    if (!read_questioned(&cloud, model, record, error))
        return false;
    pp_cloud_match match, best = {.mismatch = INFINITY};
    size_t nearest = 0;
    for (size_t i = 0; i < model->enrolment->count; i++) {
        if (!pp_cloud_compare(&cloud, model->clouds + i, &match, error))
            return false;
        if (match.mismatch < best.mismatch) {
            best = match;
            nearest = i;
        }
    }
    const char *id = pp_header_id(&record->header);
    return add_dashes(records, pp_header_id(&model->enrolment->references[nearest].header), id,
                      model->clouds + nearest, error) &&
           add_dashes(records, id, id, &best.moved, error);
}

const pp_method pp_shape_method = {
    .name = "shape",
    .thresholds = {1.084, 1.053, 1.034},
    .claims = pp_order_is_guessed,
    .enrol = enrol,
    .load = load,
    .release = free,
    .score = score,
    .stray = stray,
    .explain = explain,
};
