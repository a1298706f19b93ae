/* Munich's verifier (Munich 2000, sections 3.5.2 to 3.5.9 and 4.3.4): a screen by duration, then the harmonic
 * mean of three measures of the distance from a prototype.
 *
 * The thesis joins its writers by subtracting a threshold that it finds on their test scores. Here the score
 * is instead the ratio to what the references lead one to expect. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/stats.h"
#include "curve/derive.h"
#include "curve/prepare.h"
#include "match/alignment.h"
#include "match/prototype.h"
#include "verify/method.h"
#include "verify/signature.h"

enum { MATCHER, BY, DISTANCE, NO_ROTATE, NO_SCREEN, DUPLICATES, OVERSAMPLE };
enum { HARMONIC = PP_MEASURES };

static const pp_setting settings[] = {
    {"matcher", "dpm|cdpm", "match at the points, or also between them", .preset = PP_DPM},
    {"by", "time|arc|affine", "the parameterisation", .preset = PP_BY_AFFINE},
    {"distance", "residual|weighted|procrustes|harmonic", "what to score", .preset = HARMONIC},
    {"no-rotate", NULL, "do not normalise the rotation", .preset = 0},
    {"no-screen", NULL, "do not reject by duration alone", .preset = 0},
    {"duplicates", "N", "duplicate examples of each reference", .max = 100},
    {"oversample", "N", "match at so many times as many points", .preset = 1, .min = 1, .max = 8},
    {0},
};

static const double finest_step = 1 / 60.0; /* seconds; the thesis's camera */
static const double longest_gap = 0.5;      /* seconds */
static const double steepest = 3;
static const double screen_deviations = 3, screened_score = 1000;

/* Among a few references, a MAD is often next to nothing by chance. It counts as at least these shares of the
 * median. */
static const double least_duration_spread = 0.15, least_measure_spread = 0.2;
static const double least_measure = 1e-9;

/* The numbers of section munich.statistics. */
enum { STEP, DURATION, DURATION_SPREAD, EXPECTED, SPREADS, STATISTICS = SPREADS + PP_MEASURES };

typedef struct {
    const pp_enrolment *enrolment;
    const double *settings;
    pp_matching matching;
    double statistics[STATISTICS];
    pp_curve prototype;
} model;

static model model_for(const pp_enrolment *enrolment)
{
    return (model){enrolment, enrolment->settings,
                   .matching = {(pp_matcher)enrolment->settings[MATCHER], .slope = steepest}};
}

/* The whole trajectory from the first touch to the last, in the air too, centred and of radius 1. */
static bool take_curve(const model *m, pp_curve *curve, const pp_record *record, const char **unusable,
                       pp_error *error)
{
    pp_signature checked = {0};
    bool ok = !pp_is_pen_path(record) || pp_signature_prepare(&checked, record, error);
    pp_curve_free(&checked.curve);
    *unusable = pp_is_pen_path(record) ? checked.unusable : "the method munich needs a pen's path";
    if (!ok || *unusable || !pp_curve_from_record(curve, record, "x,y", error))
        return ok && *unusable;
    pp_curve_close_gaps(curve, longest_gap);
    return pp_prepare_curve(
        curve, &(pp_preparation){.trim = true, .rotate = !m->settings[NO_ROTATE], .scale = true}, error);
}

/* Smoothing keeps a quicker device's noise out of the longer steps. */
static bool parameterise(const model *m, pp_curve *curve, size_t duplicate, pp_stretch stretch,
                         pp_error *error)
{
    double step = m->statistics[STEP];
    size_t count = (size_t)(fmax(round(pp_curve_duration(curve) / step), 1) * m->settings[OVERSAMPLE]) + 1;
    pp_preparation how = {.smoothing = pp_curve_step(curve) < 0.9 * step ? step / 2 : 0,
                          .duplicate = duplicate,
                          .stretch = stretch,
                          .resample = true,
                          .resampling = {(pp_parameter)m->settings[BY], PP_SPLINE, .count = count}};
    return pp_prepare_curve(curve, &how, error);
}

static double combine(const model *m, const double measures[PP_MEASURES])
{
    if (m->settings[DISTANCE] != HARMONIC)
        return measures[(int)m->settings[DISTANCE]] + least_measure;
    double sum = 0;
    for (int i = 0; i < PP_MEASURES; i++)
        sum += m->statistics[SPREADS + i] / (measures[i] + least_measure);
    return 1 / sum;
}

static double spread_of(double *values, size_t count, double *median, double least_share)
{
    *median = pp_median(values, count);
    return fmax(PP_MAD_TO_DEVIATION * pp_mad(values, count, *median), least_share * *median + least_measure);
}

/* Fills the references, then their duplicates, and their weights. `scratch` has room for a number each. */
static bool take_examples(model *m, pp_curve *examples, double *weights, size_t count, double *scratch,
                          pp_error *error)
{
    size_t originals = m->enrolment->count;
    for (size_t i = 0; i < originals; i++) {
        const pp_record *record = &m->enrolment->references[i];
        const char *unusable;
        if (!take_curve(m, &examples[i], record, &unusable, error))
            return false;
        if (unusable)
            return pp_fail(error, "%s: unusable: %s", pp_header_id(&record->header), unusable);
        scratch[i] = pp_curve_step(&examples[i]);
    }
    m->statistics[STEP] = fmax(pp_median(scratch, originals), finest_step);
    for (size_t i = 0; i < originals; i++)
        scratch[i] = pp_curve_duration(&examples[i]);
    m->statistics[DURATION_SPREAD] =
        spread_of(scratch, originals, &m->statistics[DURATION], least_duration_spread);
    pp_stretch stretch = pp_stretch_of(examples, originals);
    for (size_t i = 0; i < originals; i++) {
        for (size_t copy = i + originals; copy < count; copy += originals) {
            weights[copy] = m->enrolment->ratings[i];
            if (!pp_curve_copy(&examples[copy], &examples[i], error) ||
                !parameterise(m, &examples[copy], copy, stretch, error))
                return false;
        }
        weights[i] = m->enrolment->ratings[i];
        if (!parameterise(m, &examples[i], 0, stretch, error))
            return false;
    }
    return true;
}

static bool learn_statistics(model *m, const pp_curve *examples, size_t count, double *scratch,
                             pp_error *error)
{
    double(*measures)[PP_MEASURES] = pp_alloc(count, sizeof *measures, error), median;
    pp_path path = {0};
    bool ok = measures;
    for (size_t i = 0; ok && i < count; i++)
        ok = pp_prototype_measure(&m->prototype, &examples[i], &m->matching, measures[i], &path, error);
    for (int measure = 0; ok && measure < PP_MEASURES; measure++) {
        for (size_t i = 0; i < count; i++)
            scratch[i] = measures[i][measure];
        m->statistics[SPREADS + measure] = spread_of(scratch, count, &median, least_measure_spread);
    }
    if (ok) {
        for (size_t i = 0; i < count; i++)
            scratch[i] = combine(m, measures[i]);
        /* The mean of n samples is nearer to them than to a new one, by this factor in the square. */
        double n = (double)m->enrolment->count;
        m->statistics[EXPECTED] = pp_median(scratch, count) * (n + 1) / (n - 1);
    }
    pp_path_free(&path);
    free(measures);
    return ok;
}

static bool enrol(const pp_enrolment *enrolment, pp_container *sections, pp_error *error)
{
    model m = model_for(enrolment);
    size_t count = enrolment->count * (1 + (size_t)m.settings[DUPLICATES]);
    pp_curve *examples = pp_alloc(count, sizeof *examples, error), *prototype = &m.prototype;
    double *weights = pp_alloc(2 * count, sizeof *weights, error);
    bool ok = examples && weights && take_examples(&m, examples, weights, count, weights + count, error) &&
              pp_prototype_of(prototype, examples, weights, count, enrolment->count, &m.matching, error) &&
              learn_statistics(&m, examples, count, weights, error) &&
              pp_container_put_doubles(sections, "munich.statistics", m.statistics, STATISTICS, error) &&
              pp_container_put_doubles(sections, "munich.t", prototype->t, prototype->length, error) &&
              pp_container_put_doubles(sections, "munich.pen", prototype->pen, prototype->length, error) &&
              pp_container_put_doubles(sections, "munich.prototype", prototype->values,
                                       prototype->length * PP_PROTOTYPE_CHANNELS, error);
    for (size_t i = 0; examples && i < count; i++)
        pp_curve_free(&examples[i]);
    free(examples);
    free(weights);
    pp_curve_free(prototype);
    return ok;
}

static void release(void *loaded)
{
    pp_curve_free(&((model *)loaded)->prototype);
    free(loaded);
}

static void *load(const pp_container *sections, const pp_enrolment *enrolment, pp_error *error)
{
    model *m = pp_alloc(1, sizeof *m, error);
    if (!m)
        return NULL;
    *m = model_for(enrolment);
    size_t length = pp_container_count(sections, "munich.t", sizeof(double));
    pp_curve *prototype = &m->prototype;
    bool ok = pp_container_get_doubles(sections, "munich.statistics", m->statistics, STATISTICS, error) &&
              pp_curve_alloc(prototype, length, PP_PROTOTYPE_CHANNELS, error) &&
              pp_container_get_doubles(sections, "munich.t", prototype->t, length, error) &&
              pp_container_get_doubles(sections, "munich.pen", prototype->pen, length, error) &&
              pp_container_get_doubles(sections, "munich.prototype", prototype->values,
                                       length * PP_PROTOTYPE_CHANNELS, error);
    for (int i = 0; ok && i < STATISTICS; i++)
        if (!(isfinite(m->statistics[i]) && m->statistics[i] > 0 && m->statistics[STEP] >= finest_step &&
              length > 1))
            ok = pp_container_fail(sections, "munich.statistics", error);
    if (!ok)
        release(m);
    return ok ? m : NULL;
}

static bool measure(const model *m, pp_curve *curve, double measures[PP_MEASURES], pp_path *path,
                    pp_error *error)
{
    return parameterise(m, curve, 0, (pp_stretch){0}, error) &&
           pp_prototype_measure(&m->prototype, curve, &m->matching, measures, path, error);
}

static bool score(const void *loaded, const pp_record *record, pp_score *result, pp_error *error)
{
    static const char *const names[PP_MEASURES] = {"residual", "weighted", "procrustes"};
    const model *m = loaded;
    pp_curve curve = {0};
    pp_path path = {0};
    bool ok = take_curve(m, &curve, record, &result->unusable, error);
    if (ok && !result->unusable) {
        double off = (pp_curve_duration(&curve) - m->statistics[DURATION]) / m->statistics[DURATION_SPREAD];
        double measures[PP_MEASURES];
        pp_score_add_field(result, "duration", off);
        if (fabs(off) > screen_deviations && !m->settings[NO_SCREEN]) {
            result->score = screened_score + fabs(off);
        } else if ((ok = measure(m, &curve, measures, &path, error))) {
            result->score = combine(m, measures) / m->statistics[EXPECTED];
            for (int i = 0; i < PP_MEASURES; i++)
                pp_score_add_field(result, names[i], measures[i]);
        }
    }
    pp_path_free(&path);
    pp_curve_free(&curve);
    return ok;
}

static bool explain(const void *loaded, const pp_record *record, pp_records *records, pp_error *error)
{
    const model *m = loaded;
    pp_curve curve = {0};
    pp_path path = {0};
    const char *unusable;
    double measures[PP_MEASURES];
    bool ok = take_curve(m, &curve, record, &unusable, error);
    if (ok && !unusable) {
        pp_record *shown =
            pp_records_add(records, pp_header_id(&record->header), PP_ALIGNMENT_COLUMNS, error);
        ok = shown && measure(m, &curve, measures, &path, error) &&
             pp_alignment_record(shown, &m->prototype, &curve, &path, error);
    }
    pp_path_free(&path);
    pp_curve_free(&curve);
    return ok;
}

static bool export_view(const void *loaded, const char *view, pp_records *records, pp_error *error)
{
    (void)view;
    const pp_curve *prototype = &((const model *)loaded)->prototype;
    pp_record *record = pp_records_add(records, "prototype", "t x y pen stability", error);
    bool ok = record && pp_header_set(&record->header, "plot", "ink stability", error);
    for (size_t i = 0; ok && i < prototype->length; i++)
        ok = pp_record_append(record, (double[]){0, 0, 0, prototype->pen[i], 0}, error);
    return ok && pp_store_column(record, "t", prototype->t, error) &&
           pp_store_column(record, "x", pp_curve_channel(prototype, PP_PROTOTYPE_X), error) &&
           pp_store_column(record, "y", pp_curve_channel(prototype, PP_PROTOTYPE_Y), error) &&
           pp_store_column(record, "stability", pp_curve_channel(prototype, PP_STABILITY), error);
}

/* scripts/eval/thesis.sh prints the thresholds. */
const pp_method pp_munich_method = {.name = "munich",
                                    .settings = settings,
                                    .min_references = 2,
                                    .thresholds = {1.8, 1.3, 1.0},
                                    .enrol = enrol,
                                    .load = load,
                                    .release = release,
                                    .score = score,
                                    .views = "prototype",
                                    .export_view = export_view,
                                    .explain = explain};
