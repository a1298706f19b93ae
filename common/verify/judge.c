#include "verify/judge.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "verify/imprint.h"
#include "verify/signature.h"

const double pp_level_rates[PP_LEVELS] = {0.1, 0.03, 0.005};

/* Through three points whose `from` falls, and straight on beyond them. */
static double broken_line(const double from[PP_LEVELS], const double to[PP_LEVELS], double at)
{
    pp_level end = at > from[PP_LEVEL_NORMAL] ? PP_LEVEL_LOW : PP_LEVEL_HIGH;
    double span = from[end] - from[PP_LEVEL_NORMAL];
    return to[PP_LEVEL_NORMAL] +
           (span == 0 ? 0 : (to[end] - to[PP_LEVEL_NORMAL]) * (at - from[PP_LEVEL_NORMAL]) / span);
}

static void level_deviates(double deviates[PP_LEVELS])
{
    for (int level = 0; level < PP_LEVELS; level++)
        deviates[level] = gsl_cdf_ugaussian_Pinv(pp_level_rates[level]);
}

double pp_threshold_at(const double thresholds[PP_LEVELS], double false_accepts)
{
    double deviates[PP_LEVELS];
    level_deviates(deviates);
    return broken_line(deviates, thresholds, gsl_cdf_ugaussian_Pinv(false_accepts));
}

double pp_score_deviate(const pp_score *score)
{
    double deviates[PP_LEVELS];
    level_deviates(deviates);
    return score->unusable ? INFINITY : broken_line(score->thresholds, deviates, score->score);
}

static bool search_history(pp_verdict *verdict, const pp_template *template, const pp_imprint *suspect,
                           double limit, pp_error *error)
{
    size_t count;
    float *values = pp_container_new_floats(&template->sections, "history", &count, error);
    for (size_t k = 0; values && !*verdict->reason && k < count / PP_IMPRINT_VALUES; k++) {
        pp_imprint original;
        memcpy(original.values, values + k * PP_IMPRINT_VALUES, sizeof original.values);
        if (pp_imprint_distance(suspect, &original) < limit)
            snprintf(verdict->reason, sizeof verdict->reason, "replay: a copy of accepted signature %zu",
                     k + 1);
    }
    bool ok = values;
    free(values);
    return ok;
}

static void blame_reference(pp_verdict *verdict, const pp_template *template, size_t index)
{
    snprintf(verdict->reason, sizeof verdict->reason, "replay: a copy of reference %s",
             pp_header_id(&template->references.items[index].header));
}

static bool search_scans(pp_verdict *verdict, const pp_template *template, const pp_record *record,
                         pp_error *error)
{
    for (size_t i = 0; i < template->references.count && !*verdict->reason; i++) {
        bool same;
        if (!pp_is_same_scan(record, template->references.items + i, &same, error))
            return false;
        if (same)
            blame_reference(verdict, template, i);
    }
    return true;
}

static bool search_copies(pp_verdict *verdict, const pp_template *template, size_t writer,
                          const pp_record *record, pp_error *error)
{
    pp_imprint suspect, *originals = pp_alloc(template->references.count, sizeof *originals, error);
    size_t count = 0;
    bool ok = originals && pp_imprint_of(&suspect, record, error);
    for (size_t i = 0; ok && i < template->references.count; i++)
        if (template->writers[i] == writer)
            ok = pp_imprint_of(originals + count++, template->references.items + i, error);
    double limit = ok ? pp_copy_limit(originals, count, template->method->takes_fragments) : 0;
    for (size_t i = 0, k = 0; ok && k < count && !*verdict->reason; i++)
        if (template->writers[i] == writer && pp_imprint_distance(&suspect, originals + k++) < limit)
            blame_reference(verdict, template, i);
    free(originals);
    return ok && search_scans(verdict, template, record, error) &&
           (!pp_has_history(template) || search_history(verdict, template, &suspect, limit, error));
}

bool pp_judge(pp_verdict *verdict, const pp_template *template, size_t writer, const pp_record *record,
              const pp_score *score, const pp_policy *policy, pp_error *error)
{
    *verdict =
        (pp_verdict){.score = *score, .threshold = pp_threshold_at(score->thresholds, policy->false_accepts)};
    if (score->unusable)
        return true;
    if (policy->evidence != 0 && !template->method->log_odds)
        return pp_fail(error, "the scores of method %s are not log odds, so nothing can be added to them",
                       template->method->name);
    verdict->score.score += policy->evidence;
    if (!policy->allow_copies && !search_copies(verdict, template, writer, record, error))
        return false;
    if (*verdict->reason)
        verdict->score.score = PP_REPLAY_SCORE;
    verdict->accepted = !*verdict->reason && verdict->score.score <= verdict->threshold;
    return true;
}

bool pp_has_history(const pp_template *template)
{
    return pp_container_find(&template->sections, "history");
}

size_t pp_history_length(const pp_template *template)
{
    return pp_container_count(&template->sections, "history", sizeof(pp_imprint));
}

bool pp_start_history(pp_template *template, pp_error *error)
{
    return pp_has_history(template) || pp_container_put(&template->sections, "history", NULL, 0, error);
}

bool pp_remember(pp_template *template, const pp_record *record, pp_error *error)
{
    pp_container *sections = &template->sections;
    size_t count = pp_container_count(sections, "history", sizeof(float));
    if (pp_history_length(template) >= PP_MAX_HISTORY)
        return pp_fail(error, "%s: the history is full at %d signatures; enrol the writer again",
                       sections->source, PP_MAX_HISTORY);
    pp_imprint imprint;
    float *values = pp_alloc(count + PP_IMPRINT_VALUES, sizeof *values, error);
    bool ok = values && pp_imprint_of(&imprint, record, error) && pp_start_history(template, error) &&
              pp_container_get_floats(sections, "history", values, count, error);
    if (ok) {
        memcpy(values + count, imprint.values, sizeof imprint.values);
        ok = pp_container_put_floats(sections, "history", values, count + PP_IMPRINT_VALUES, error);
    }
    free(values);
    return ok;
}

static bool was_learned(const pp_record *reference)
{
    return pp_header_get(&reference->header, "learned");
}

static bool passes_enrolled(const pp_template *template, const pp_record *record, size_t *enrolled,
                            bool *passes, pp_error *error)
{
    pp_template anchors;
    pp_template_init(&anchors, template->method, template->settings);
    bool ok = true;
    for (size_t i = 0; ok && i < template->references.count; i++)
        if (!was_learned(template->references.items + i))
            ok = pp_template_add(&anchors, template->references.items + i, error);
    pp_score score;
    ok = ok && pp_template_enrol(&anchors, error) && pp_template_score(&anchors, record, &score, error);
    *passes = ok && score.score <= score.thresholds[PP_LEVEL_HIGH];
    *enrolled = anchors.references.count;
    pp_template_free(&anchors);
    return ok;
}

/* A reference without pressure, or a coarse one, would weaken every later decision. */
static bool is_as_rich(const pp_record *record, const pp_record *reference)
{
    pp_signature mine = {0}, theirs = {0};
    pp_error ignored;
    bool rich =
        !pp_is_pen_path(record) || (pp_signature_prepare(&mine, record, &ignored) &&
                                    pp_signature_prepare(&theirs, reference, &ignored) &&
                                    mine.has_pressure >= theirs.has_pressure && mine.coarse <= theirs.coarse);
    pp_curve_free(&mine.curve);
    pp_curve_free(&theirs.curve);
    return rich;
}

bool pp_learn(pp_template *template, const pp_record *record, bool *learned, pp_error *error)
{
    pp_records *references = &template->references;
    size_t enrolled;
    if (!passes_enrolled(template, record, &enrolled, learned, error))
        return false;
    size_t room = PP_MIN(PP_MIN(enrolled, PP_MAX_LEARNED), PP_MAX_REFERENCES - enrolled);
    *learned = *learned && room && is_as_rich(record, references->items);
    if (!*learned)
        return true;
    for (size_t i = 0; references->count - enrolled >= room;) {
        if (was_learned(references->items + i))
            pp_template_remove(template, i);
        else
            i++;
    }
    if (!pp_template_add(template, record, error))
        return false;
    pp_header *header = &references->items[references->count - 1].header;
    while (pp_header_get(header, "rating"))
        pp_header_remove(header, "rating");
    return pp_header_set(header, "learned", "yes", error) && pp_template_enrol(template, error);
}
