/* The default method for pen paths. It measures how far a signature lies from the references in many respects
 * (contrast.h), and how far those lie from each other. Two logistic regressions, fitted by
 * scripts/fit/verify.py, turn these terms into the odds of a skilled forger and of a stranger. The score is
 * the logarithm of their sum. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/stats.h"
#include "verify/contrast.h"
#include "verify/sketch.h"

enum { TERMS = 2 * PP_GAPS + PP_TRAITS, ANCHOR_CANDIDATES = 7 };

typedef enum { FINE, PRESSURE, COARSE } capture;

typedef struct {
    double most_leniency;        /* that scattered references can earn */
    double bias, weights[TERMS]; /* the signature's gaps, the references' own, and the traits */
} regression;

typedef struct {
    capture kind;
    size_t references; /* for this many or more */
    double thresholds[PP_LEVELS];
    regression forger, stranger;
} fusion;

#include "verify/dynamics_weights.h"

/* No haste or vigour, however great, makes up for a poor match. */
static const double greatest_trait = 0.4;
/* Of real signatures, about one stranger's in a thousand has a smaller gap, and as few genuine a larger. */
static const double foreign_warp = 1.22;

typedef struct {
    pp_signature *signatures;
    pp_sketch *sketches;
    pp_motion *motions;
    pp_references references;
    const pp_record *records;
    size_t anchor; /* the reference whose direction all others are turned to */
    double spread[PP_GAPS];
    pp_contrast *contrasts; /* of each reference with the rest */
    bool has_pressure, coarse;
} model;

static void release(void *given)
{
    model *m = given;
    for (size_t i = 0; m && i < m->references.count; i++) {
        pp_curve_free(&m->signatures[i].curve);
        pp_motion_free(m->motions + i);
    }
    if (m) {
        free(m->signatures);
        free(m->sketches);
        free(m->motions);
        free(m->contrasts);
    }
    free(m);
}

static bool prepare_reference(model *m, size_t index, pp_error *error)
{
    pp_signature *signature = m->signatures + index;
    const char *id = pp_header_id(&m->records[index].header);
    if (!pp_is_pen_path(m->records + index))
        return pp_fail(error, "%s: method dynamics needs x and y in the order of writing; leave out --method",
                       id);
    if (!pp_signature_prepare(signature, m->records + index, error))
        return false;
    if (signature->unusable)
        return pp_fail(error, "%s: %s", id, signature->unusable);
    m->has_pressure &= signature->has_pressure;
    m->coarse |= signature->coarse;
    return pp_sketch_of(m->sketches + index, signature, error);
}

static model *prepare(const pp_enrolment *enrolment, pp_error *error)
{
    size_t count = enrolment->count;
    model *m = pp_alloc(1, sizeof *m, error);
    bool ok = m && (m->signatures = pp_alloc(count, sizeof *m->signatures, error)) &&
              (m->sketches = pp_alloc(count, sizeof *m->sketches, error)) &&
              (m->motions = pp_alloc(count, sizeof *m->motions, error)) &&
              (m->contrasts = pp_alloc(count, sizeof *m->contrasts, error));
    if (ok) {
        m->references = (pp_references){m->motions, enrolment->ratings, count};
        m->records = enrolment->references;
        m->has_pressure = true;
    }
    for (size_t i = 0; ok && i < count; i++)
        ok = prepare_reference(m, i, error);
    if (ok)
        return m;
    release(m);
    return NULL;
}

/* The anchor is the most typical of the first few references. */
static bool choose_anchor(model *m, pp_error *error)
{
    size_t count = PP_MIN(m->references.count, ANCHOR_CANDIDATES);
    double sums[ANCHOR_CANDIDATES] = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i + 1; j < count; j++) {
            double angle, distance;
            if (!pp_sketch_find_turn(m->sketches + j, m->sketches + i, &angle, &distance, error))
                return false;
            sums[i] += distance;
            sums[j] += distance;
        }
        if (sums[i] < sums[m->anchor])
            m->anchor = i;
    }
    return true;
}

static bool find_angle(const model *m, const pp_sketch *sketch, double *angle, pp_error *error)
{
    double distance;
    return pp_sketch_find_turn(sketch, m->sketches + m->anchor, angle, &distance, error);
}

static bool enrol(const pp_enrolment *enrolment, pp_container *sections, pp_error *error)
{
    size_t count = enrolment->count;
    double angles[PP_MAX_REFERENCES], terms[PP_MAX_REFERENCES][PP_GAPS] = {{0}};
    model *m = prepare(enrolment, error);
    bool ok = m && choose_anchor(m, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = find_angle(m, m->sketches + i, angles + i, error) &&
             pp_motion_of(m->motions + i, m->signatures + i, angles[i], error);
    for (size_t i = 0; ok && count > 1 && i < count; i++) {
        ok = pp_contrast_of(m->contrasts + i, m->motions + i, &m->references, NULL, error);
        memcpy(terms[i], m->contrasts[i].gaps, sizeof terms[i]);
    }
    ok = ok &&
         pp_container_put_doubles(sections, "dynamics.anchor", &(double){(double)m->anchor}, 1, error) &&
         pp_container_put_doubles(sections, "dynamics.angles", angles, count, error) &&
         pp_container_put_doubles(sections, "dynamics.gaps", (double *)terms, count * PP_GAPS, error);
    release(m);
    return ok;
}

static void *load(const pp_container *sections, const pp_enrolment *enrolment, pp_error *error)
{
    size_t count = enrolment->count;
    double anchor, angles[PP_MAX_REFERENCES], gaps[PP_MAX_REFERENCES][PP_GAPS], total_rating = 0;
    model *m = prepare(enrolment, error);
    bool ok =
        m && pp_container_get_doubles(sections, "dynamics.anchor", &anchor, 1, error) &&
        pp_container_get_doubles(sections, "dynamics.angles", angles, count, error) &&
        pp_container_get_doubles(sections, "dynamics.gaps", (double *)gaps, count * PP_GAPS, error) &&
        ((anchor >= 0 && anchor < (double)count) || pp_container_fail(sections, "dynamics.anchor", error));
    for (size_t i = 0; i < count; i++)
        total_rating += enrolment->ratings[i];
    for (size_t i = 0; ok && i < count; i++) {
        m->anchor = (size_t)anchor;
        memcpy(m->contrasts[i].gaps, gaps[i], sizeof gaps[i]);
        for (size_t gap = 0; gap < PP_GAPS; gap++)
            m->spread[gap] += gaps[i][gap] * enrolment->ratings[i] / total_rating;
        ok = (isfinite(angles[i]) || pp_container_fail(sections, "dynamics.angles", error)) &&
             pp_motion_of(m->motions + i, m->signatures + i, angles[i], error);
    }
    if (ok)
        return m;
    release(m);
    return NULL;
}

static const fusion *choose_fusion(const model *m, const pp_signature *signature, size_t references)
{
    capture kind = m->coarse || signature->coarse               ? COARSE
                   : m->has_pressure && signature->has_pressure ? PRESSURE
                                                                : FINE;
    const fusion *chosen = fusions;
    for (const fusion *f = fusions; f < fusions + PP_COUNT(fusions); f++)
        if (f->kind == kind && f->references <= references)
            chosen = f;
    return chosen;
}

/* One questioned signature, and all that is found out about it. */
typedef struct {
    pp_signature signature;
    pp_motion motion;
    double *misfit, terms[TERMS];
} inquiry;

static void free_inquiry(inquiry *q)
{
    pp_curve_free(&q->signature.curve);
    pp_motion_free(&q->motion);
    free(q->misfit);
}

static bool inquire(inquiry *q, const model *m, const pp_record *record, bool with_misfit, pp_error *error)
{
    if (!pp_signature_prepare(&q->signature, record, error))
        return false;
    if (q->signature.unusable)
        return true;
    if (with_misfit && !(q->misfit = pp_alloc(q->signature.curve.length, sizeof *q->misfit, error)))
        return false;
    pp_sketch sketch;
    pp_contrast contrast;
    double angle;
    if (!pp_sketch_of(&sketch, &q->signature, error) || !find_angle(m, &sketch, &angle, error) ||
        !pp_motion_of(&q->motion, &q->signature, angle, error) ||
        !pp_contrast_of(&contrast, &q->motion, &m->references, q->misfit, error))
        return false;
    memcpy(q->terms, contrast.gaps, sizeof contrast.gaps);
    memcpy(q->terms + PP_GAPS, m->spread, sizeof m->spread);
    for (size_t trait = 0; trait < PP_TRAITS; trait++)
        q->terms[2 * (size_t)PP_GAPS + trait] =
            PP_CLAMP(contrast.traits[trait], -greatest_trait, greatest_trait);
    return true;
}

static double log_odds(const regression *r, const double *terms)
{
    double sum = r->bias, leniency = 0;
    for (size_t i = 0; i < TERMS; i++) {
        if (i / PP_GAPS == 1)
            leniency -= r->weights[i] * terms[i];
        else
            sum += r->weights[i] * terms[i];
    }
    return sum - fmin(leniency, r->most_leniency);
}

static double fuse(const fusion *f, const double *terms)
{
    double forger = log_odds(&f->forger, terms), stranger = log_odds(&f->stranger, terms);
    return PP_MAX(forger, stranger) + log1p(exp(-fabs(forger - stranger)));
}

static bool score(const void *given, const pp_record *record, pp_score *result, pp_error *error)
{
    const model *m = given;
    inquiry q = {0};
    bool ok = inquire(&q, m, record, false, error);
    const fusion *f = choose_fusion(m, &q.signature, m->references.count);
    *result = (pp_score){fuse(f, q.terms), q.signature.unusable, .thresholds = f->thresholds};
    free_inquiry(&q);
    return ok;
}

/* The spread is the median of the others, which a second outlier does not inflate. */
static double stray(const void *given, size_t suspect)
{
    const model *m = given;
    size_t count = m->references.count;
    double terms[TERMS] = {0};
    for (size_t gap = 0; gap < PP_GAPS; gap++) {
        double others[PP_MAX_REFERENCES];
        for (size_t i = 0; i + 1 < count; i++)
            others[i] = m->contrasts[i + (i >= suspect)].gaps[gap];
        terms[gap] = m->contrasts[suspect].gaps[gap];
        terms[PP_GAPS + gap] = pp_median(others, count - 1);
    }

    return fuse(choose_fusion(m, m->signatures + suspect, count - 1), terms);
}

static bool is_variant(const void *given, size_t suspect)
{
    const model *m = given;
    return m->contrasts[suspect].gaps[PP_GAP_WARP] <= foreign_warp;
}

static pp_record *add_path(pp_records *records, const char *id, const pp_curve *path, const double *misfit,
                           pp_error *error)
{
    pp_record *record = pp_records_add(records, id, misfit ? "t x y pen misfit" : "t x y pen", error);
    for (size_t i = 0; record && i < path->length; i++) {
        double row[] = {pp_round(path->t[i], 3), pp_round(pp_curve_channel(path, PP_SIGNATURE_X)[i], 4),
                        pp_round(pp_curve_channel(path, PP_SIGNATURE_Y)[i], 4), path->pen[i],
                        misfit ? pp_round(misfit[i], 3) : 0};
        if (!pp_record_append(record, row, error))
            return NULL;
    }
    return record;
}

static bool export_view(const void *given, const char *view, pp_records *records, pp_error *error)
{
    const model *m = given;
    bool all = strcmp(view, "references") == 0;
    for (size_t i = 0; i < m->references.count; i++)
        if ((all || i == m->anchor) &&
            !add_path(records, pp_header_id(&m->records[i].header), &m->motions[i].path, NULL, error))
            return false;
    return true;
}

static bool explain(const void *given, const pp_record *record, pp_records *records, pp_error *error)
{
    inquiry q = {0};
    bool ok = inquire(&q, given, record, true, error);
    if (ok && !q.signature.unusable) {
        char text[TERMS * (PP_NUMBER_SIZE + 1)], *end = text;
        for (size_t i = 0; i < TERMS; i++) {
            end = pp_print_number(end, pp_round(q.terms[i], 4));
            *end++ = i + 1 < TERMS ? ' ' : 0;
        }
        pp_record *shown = add_path(records, pp_header_id(&record->header), &q.motion.path, q.misfit, error);
        ok = shown && pp_header_set(&shown->header, "terms", text, error);
    }
    free_inquiry(&q);
    return ok;
}

const pp_method pp_dynamics_method = {
    .name = "dynamics",
    .log_odds = true,
    .thresholds = {1, 0, -1}, /* shown only beside unusable records: each fusion has its own */
    .enrol = enrol,
    .load = load,
    .release = release,
    .score = score,
    .stray = stray,
    .is_variant = is_variant,
    .views = "prototype|references",
    .export_view = export_view,
    .explain = explain,
};
