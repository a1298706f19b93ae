#include "verify/review.h"

#include <math.h>

#include "base/memory.h"
#include "base/number.h"
#include "curve/filter.h"
#include "curve/resample.h"
#include "curve/sensor.h"
#include "verify/imprint.h"
#include "verify/signature.h"

static const double least_turns = 1.3; /* a line has none, a tick less than one, and a circle one */

static const double odd_score = 6; /* log odds of a forgery, against the other references */

#define report(review, ...)                   \
    do {                                      \
        pp_error finding_;                    \
        pp_error_set(&finding_, __VA_ARGS__); \
        (review)->report(finding_.message);   \
    } while (0)

static const char *id_of(const pp_template *template, size_t index)
{
    return pp_header_id(&template->references.items[index].header);
}

/* How far the pen's heading swings, in whole turns, when tremor and noise are ignored. */
static bool count_turns(const pp_signature *signature, double *turns, pp_error *error)
{
    pp_curve smooth = {0}, even = {0};
    bool ok = pp_curve_copy(&smooth, &signature->curve, error) && pp_curve_smooth(&smooth, 2, error) &&
              pp_resample(&even, &smooth, &(pp_resampling){PP_BY_ARC, .step = 0.05}, error) &&
              pp_curve_smooth(&even, 1.5, error);
    *turns = 0;
    for (size_t i = 2; ok && i < even.length; i++) {
        const double *x = pp_curve_channel(&even, 0) + i, *y = pp_curve_channel(&even, 1) + i;
        double ax = x[-1] - x[-2], ay = y[-1] - y[-2], bx = x[0] - x[-1], by = y[0] - y[-1];
        *turns += fabs(atan2(ax * by - ay * bx, ax * bx + ay * by)) / (2 * PP_PI);
    }
    pp_curve_free(&smooth);
    pp_curve_free(&even);
    return ok;
}

static bool check_path(const pp_template *template, size_t index, pp_review *review, pp_error *error)
{
    pp_signature signature = {0};
    double turns = INFINITY;
    bool ok = pp_signature_prepare(&signature, template->references.items + index, error) &&
              (signature.unusable || count_turns(&signature, &turns, error));
    pp_curve_free(&signature.curve);
    if (ok && signature.unusable) {
        report(review, "%s: %s; capture it again", id_of(template, index), signature.unusable);
        review->refused = true;
    } else if (ok && turns < least_turns && !template->method->takes_fragments) {
        report(review, "%s: too simple to protect anybody; sign with more letters or loops",
               id_of(template, index));
        review->refused |= !review->keep_all;
    }
    return ok;
}

/* A sensor pen records whenever it is touched, so these are common, and harmless. */
static void drop_false_starts(pp_template *template, const pp_review *review)
{
    for (size_t i = review->first_new; i < template->references.count;) {
        const pp_record *record = template->references.items + i;
        const char *fault = pp_is_sensor(&record->header) ? pp_sensor_false_start(record) : NULL;
        if (fault) {
            report(review, "%s: %s; left out", id_of(template, i), fault);
            pp_template_remove(template, i);
        } else {
            i++;
        }
    }
}

/* Leaves `twin` alone unless an earlier reference is the same as the one at `index`. */
static bool find_twin(const pp_template *template, const pp_imprint *imprints, size_t index, size_t *twin,
                      pp_error *error)
{
    const pp_record *references = template->references.items;
    double limit = pp_copy_limit(NULL, 0, template->method->takes_fragments);
    bool same = false;
    for (size_t i = 0; i < index && !same; i++) {
        if (!pp_is_same_scan(references + index, references + i, &same, error))
            return false;
        same |= pp_imprint_distance(imprints + index, imprints + i) < limit;
        if (same)
            *twin = i;
    }
    return true;
}

static bool drop_duplicates(pp_template *template, pp_review *review, pp_error *error)
{
    pp_imprint *imprints = pp_alloc(template->references.count, sizeof *imprints, error);
    bool ok = imprints;
    for (size_t i = 0; ok && i < template->references.count;) {
        size_t twin = i;
        ok = pp_imprint_of(imprints + i, template->references.items + i, error) &&
             (i < review->first_new || find_twin(template, imprints, i, &twin, error));
        if (twin < i)
            report(review, "%s: a duplicate of %s%s", id_of(template, i), id_of(template, twin),
                   review->keep_all ? "" : "; left out");
        if (twin < i && !review->keep_all)
            pp_template_remove(template, i);
        else
            i++;
    }
    free(imprints);
    return ok;
}

/* The new reference that is least like the rest, or else the count. A foreign one comes before any variant.
 */
static size_t find_outlier(const pp_template *template, size_t first_new, bool *foreign)
{
    size_t count = template->references.count, outlier = count;
    double worst = -INFINITY;
    *foreign = false;
    for (size_t i = first_new; count > 1 && i < count; i++) {
        const pp_method *method = template->method;
        double score = method->stray(template->model, i);
        bool other_shape = !method->is_variant || !method->is_variant(template->model, i);
        if (score >= odd_score && (other_shape == *foreign ? score >= worst : other_shape)) {
            outlier = i;
            worst = score;
            *foreign = other_shape;
        }
    }
    return outlier;
}

/* `judge` holds the same references, and may be the template itself. */
static bool drop_outliers(pp_template *template, pp_template *judge, pp_review *review, pp_error *error)
{
    size_t given = template->references.count;
    while (pp_template_enrol(judge, error)) {
        bool foreign;
        size_t outlier = find_outlier(judge, review->first_new, &foreign);
        if (outlier == judge->references.count)
            return true;
        bool kept = review->keep_all || !foreign;
        /* Without a majority that agrees, there is no telling which are the writer's. */
        bool outvoted = 2 * (judge->references.count - 1) > given || review->first_new;
        report(review, "%s: an outlier, unlike the other signatures; %s", id_of(template, outlier),
               kept       ? "kept as a variant, so check that it is the writer's"
               : outvoted ? "left out"
                          : "too few agree, so sign again or give --keep-all");
        if (kept || !outvoted) {
            review->refused = !kept;
            return true;
        }
        if (judge != template)
            pp_template_remove(judge, outlier);
        pp_template_remove(template, outlier);
    }
    return false;
}

bool pp_review_and_enrol(pp_template *template, pp_review *review, pp_error *error)
{
    const pp_records *references = &template->references;
    bool given = references->count;
    drop_false_starts(template, review);
    review->refused = given && !references->count;
    if (review->refused)
        return true;
    if (!given || template->method->joint)
        return pp_template_enrol(template, error);
    const pp_method *usual = pp_method_for(references->items);
    for (size_t i = review->first_new; i < references->count; i++) {
        if (pp_method_for(references->items + i) != usual)
            return pp_fail(error, "%s: of another kind (pen path, scan or sensor) than %s; give one kind",
                           id_of(template, i), id_of(template, 0));
        if (pp_is_pen_path(references->items + i) && !check_path(template, i, review, error))
            return false;
    }
    if (review->refused)
        return true;
    if (!drop_duplicates(template, review, error))
        return false;
    if (template->method->stray)
        return drop_outliers(template, template, review, error);

    pp_template judge;
    pp_template_init(&judge, usual, NULL);
    bool ok = true, judged = usual->stray && !template->method->takes_fragments;
    for (size_t i = 0; ok && judged && i < references->count; i++)
        ok = pp_template_add(&judge, references->items + i, error);
    ok = ok && (!judged || drop_outliers(template, &judge, review, error));
    pp_template_free(&judge);
    return ok && (review->refused || pp_template_enrol(template, error));
}
