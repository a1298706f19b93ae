/* Verification by McKeague's model of curvature and the Bayesian bootstrap. */
#include "verify/curvature.h"

#include <math.h>

/* A score of 1 is this p-value, or an angle of this many roots of the simulated curves' own, if that gives
 * more. A model of angular writing is so vague that nothing is untypical of it, and then the angle keeps
 * forgeries out. It is set for the first half second of real signatures; see scripts/eval/curvature.sh. */
static const double SIGNIFICANCE = 0.05, WIDEST_ANGLE = 0.62;
static const char NO_CURVE[] = "the pen does not draw a curve";

enum { SEED, SWEEPS };
static const pp_setting settings[] = {
    [SEED] = {"seed", "N", "seed of the random numbers", 1, 0, 1e9},
    [SWEEPS] = {"sweeps", "N", "length of each Markov chain", 5000, 2 * PP_CHAIN_DRAWS, 1e6},
    {0},
};

#define DOUBLES_IN(type) (sizeof(type) / sizeof(double))
#define FLOATS_IN(type) (sizeof(type) / sizeof(float))

static size_t trace_floats(const pp_bootstrap *bootstrap)
{
    return bootstrap->rounds * bootstrap->references * FLOATS_IN(pp_tangents);
}

static bool save(const pp_curvature_fit *fit, pp_container *sections, pp_error *error)
{
    const pp_bootstrap *bootstrap = fit->bootstrap;
    return pp_container_put_doubles(sections, "curvature.summary", (const double *)&fit->summary,
                                    DOUBLES_IN(pp_posterior_summary), error) &&
           pp_container_put_doubles(sections, "curvature.curves", (const double *)fit->curves,
                                    bootstrap->references * DOUBLES_IN(pp_curve_draw), error) &&
           pp_container_put_floats(sections, "curvature.null", (const float *)&bootstrap->null,
                                   FLOATS_IN(pp_null_distances), error) &&
           pp_container_put_floats(sections, "curvature.traces", (const float *)bootstrap->traces,
                                   trace_floats(bootstrap), error);
}

/* Headings are rounded by way of an int, so they must be in range. */
static bool restore(pp_curvature_fit *fit, const pp_container *sections, pp_error *error)
{
    pp_bootstrap *bootstrap = fit->bootstrap;
    if (!pp_container_get_doubles(sections, "curvature.summary", (double *)&fit->summary,
                                  DOUBLES_IN(pp_posterior_summary), error) ||
        !pp_container_get_doubles(sections, "curvature.curves", (double *)fit->curves,
                                  bootstrap->references * DOUBLES_IN(pp_curve_draw), error) ||
        !pp_container_get_floats(sections, "curvature.null", (float *)&bootstrap->null,
                                 FLOATS_IN(pp_null_distances), error) ||
        !pp_container_get_floats(sections, "curvature.traces", (float *)bootstrap->traces,
                                 trace_floats(bootstrap), error))
        return false;
    for (size_t i = 0; i < trace_floats(bootstrap); i++)
        if (fabsf(((const float *)bootstrap->traces)[i]) > 1)
            return pp_container_fail(sections, "curvature.traces", error);
    return true;
}

static bool enrol(const pp_enrolment *enrolment, pp_container *sections, pp_error *error)
{
    pp_headings *curves = pp_alloc(enrolment->count, sizeof *curves, error);
    bool ok = curves, usable;
    for (size_t i = 0; ok && i < enrolment->count; i++) {
        const pp_record *reference = enrolment->references + i;
        ok = pp_headings_from_record(curves + i, reference, &usable, error);
        if (ok && !usable)
            ok = pp_fail(error, "%s: %s; leave it out", pp_header_id(&reference->header), NO_CURVE);
    }
    pp_curvature_fit fit = {0};
    ok = ok &&
         pp_fit_curvature(&fit, curves, enrolment->count, (int)enrolment->settings[SWEEPS],
                          (unsigned long)enrolment->settings[SEED], error) &&
         save(&fit, sections, error);
    pp_curvature_fit_free(&fit);
    free(curves);
    return ok;
}

static void release(void *model)
{
    if (model)
        pp_curvature_fit_free(&((pp_curvature_model *)model)->fit);
    free(model);
}

static void *load(const pp_container *sections, const pp_enrolment *enrolment, pp_error *error)
{
    pp_curvature_model *model = pp_alloc(1, sizeof *model, error);
    if (!model || !pp_curvature_fit_alloc(&model->fit, enrolment->count, error) ||
        !restore(&model->fit, sections, error)) {
        release(model);
        return NULL;
    }
    model->enrolment = enrolment;
    return model;
}

static bool score(const void *model, const pp_record *record, pp_score *result, pp_error *error)
{
    const pp_curvature_fit *fit = &((const pp_curvature_model *)model)->fit;
    pp_headings headings;
    bool usable;
    if (!pp_headings_from_record(&headings, record, &usable, error))
        return false;
    if (!usable) {
        result->unusable = NO_CURVE;
        return true;
    }
    pp_tangents tangents;
    pp_tangents_from(&tangents, &headings);
    double distances[PP_MOST_ROUNDS], angle = pp_bootstrap_distances(fit->bootstrap, &tangents, distances);
    double p_value = pp_bootstrap_p_value(fit->bootstrap, angle);
    double usual = 0;
    for (int i = 0; i < PP_NULL_CURVES; i++)
        usual += fit->bootstrap->null.mean[i] / PP_NULL_CURVES;
    result->score = fmax(log(p_value) / log(SIGNIFICANCE), angle / (WIDEST_ANGLE * sqrt(usual)));
    pp_score_add_field(result, "p", p_value);
    pp_score_add_field(result, "angle", angle);
    pp_score_add_field(result, "usual", usual);
    pp_score_add_field(result, "rhat", fit->summary.convergence.rhat);
    return true;
}

const pp_method pp_curvature_method = {
    .name = "curvature",
    .settings = settings,
    .min_references = 2,
    .takes_fragments = true,
    .thresholds = {1.15, 1, 0.85},
    .enrol = enrol,
    .load = load,
    .release = release,
    .score = score,
    .views = PP_CURVATURE_VIEWS,
    .export_view = pp_curvature_view,
    .explain = pp_curvature_explain,
};
