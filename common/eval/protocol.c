#include "eval/protocol.h"

#include <math.h>
#include <stdatomic.h>
#include <stdint.h>

#include "base/cpu.h"
#include "base/memory.h"

enum { RECORDS_AT_ONCE = 64 };

static const size_t no_column = SIZE_MAX;

/* What is kept of a score. NAN if the record was not tried against that writer. */
typedef struct {
    double score;
    bool accepted[PP_LEVELS];
} mark;

bool pp_set_read(pp_signature_set *set, pp_input *manifest, pp_error *error)
{
    if (!pp_read_manifest(&set->manifest, manifest, error))
        return false;
    for (const pp_label *label = set->manifest.items; label < set->manifest.items + set->manifest.count;
         label++) {
        size_t first = set->records.count;
        if (!pp_read_all((const char *const *)&label->path, 1, &set->records, error) ||
            !pp_reserve(&set->roles, &set->role_capacity, set->records.count, sizeof *set->roles, error))
            return false;
        for (size_t i = first; i < set->records.count; i++) {
            set->roles[i] = (pp_role){.writer = label->writer, .kind = label->kind};
            if (!pp_header_set(&set->records.items[i].header, "writer",
                               set->manifest.writers[label->writer]->name, error))
                return false;
        }
    }
    return true;
}

void pp_set_free(pp_signature_set *set)
{
    for (size_t writer = 0; set->templates && writer < set->manifest.writer_count; writer++)
        pp_template_free(&set->templates[writer]);
    free(set->templates);
    free(set->columns);
    free(set->roles);
    pp_records_free(&set->records);
    pp_labels_free(&set->manifest);
    *set = (pp_signature_set){0};
}

/* A false start, say, cannot be enrolled even alone. */
static bool can_be_reference(const pp_record *record, const pp_template *blank)
{
    pp_template alone;
    pp_error ignored;
    bool stands_alone = !blank->method->joint && blank->method->min_references <= 1;
    pp_template_init(&alone, stands_alone ? blank->method : NULL, stands_alone ? blank->settings : NULL);
    bool can = pp_template_add(&alone, record, &ignored) && pp_template_enrol(&alone, &ignored);
    pp_template_free(&alone);
    return can;
}

/* Marks the writer's references, or none if there are too few. */
static bool choose_references(pp_signature_set *set, size_t writer, const pp_protocol *protocol,
                              bool carefully)
{
    size_t count = 0;
    for (size_t i = 0; i < set->records.count; i++) {
        pp_role *role = &set->roles[i];
        const pp_record *record = &set->records.items[i];
        if (role->writer != writer)
            continue;
        role->enrolled = count < protocol->references && role->kind == PP_GENUINE &&
                         !pp_header_unusable(&record->header) &&
                         (!carefully || can_be_reference(record, protocol->blank));
        count += role->enrolled;
    }
    for (size_t i = 0; count < protocol->references && i < set->records.count; i++)
        if (set->roles[i].writer == writer)
            set->roles[i].enrolled = false;
    return count == protocol->references;
}

/* Makes the template of the writers from `first` up to `end`. */
static bool enrol_once(pp_signature_set *set, size_t first, size_t end, const pp_protocol *protocol,
                       bool carefully, pp_error *error)
{
    pp_template *template = &set->templates[first];
    pp_template_free(template);
    pp_template_init(template, protocol->blank->method, protocol->blank->settings);
    size_t columns = 0;
    for (size_t writer = first; writer < end; writer++) {
        set->columns[writer] = choose_references(set, writer, protocol, carefully) ? columns++ : no_column;
        for (size_t i = 0; i < set->records.count; i++)
            if (set->roles[i].writer == writer && set->roles[i].enrolled &&
                !pp_template_add(template, &set->records.items[i], error))
                return false;
    }
    return columns == 0 || pp_template_enrol(template, error);
}

static bool enrol(pp_signature_set *set, size_t first, size_t end, const pp_protocol *protocol,
                  pp_error *error)
{
    if (enrol_once(set, first, end, protocol, false, error))
        return true;
    pp_error again; /* if passing over some references is no cure, the first reason stands */
    return enrol_once(set, first, end, protocol, true, &again) && set->templates[first].model;
}

static bool enrol_all(pp_signature_set *set, const pp_protocol *protocol, pp_error *error)
{
    size_t writers = set->manifest.writer_count;
    if (!(set->templates = pp_alloc(writers, sizeof *set->templates, error)) ||
        !(set->columns = pp_alloc(writers, sizeof *set->columns, error)))
        return false;
    if (protocol->blank->method->joint)
        return enrol(set, 0, writers, protocol, error);
    atomic_bool failed = false;
#pragma omp parallel for schedule(dynamic) num_threads(pp_threads())
    for (size_t writer = 0; writer < writers; writer++) {
        pp_error own;
        if (!failed && !enrol(set, writer, writer + 1, protocol, &own) && !atomic_exchange(&failed, true))
            *error = own;
    }
    return !failed;
}

/* The last ones, which are least like the references. A joint method has been trained to reject those. */
static bool choose_probes(pp_signature_set *set, const pp_protocol *protocol, pp_error *error)
{
    size_t *chosen = pp_alloc(set->manifest.writer_count, sizeof *chosen, error);
    if (!chosen)
        return false;
    for (size_t i = set->records.count; i-- > 0;) {
        pp_role *role = &set->roles[i];
        role->probes = role->kind == PP_GENUINE && !(role->enrolled && protocol->blank->method->joint) &&
                       chosen[role->writer]++ < protocol->probes;
    }
    free(chosen);
    return true;
}

static mark mark_of(const pp_score *score)
{
    mark result = {.score = score->unusable ? INFINITY : score->score};
    for (int level = 0; level < PP_LEVELS; level++)
        result.accepted[level] = result.score <= score->thresholds[level];
    return result;
}

/* Fills a mark for each writer. */
static bool try_record(const pp_signature_set *set, size_t index, bool joint, mark *marks, pp_error *error)
{
    const pp_role *role = &set->roles[index];
    const pp_record *record = &set->records.items[index];
    size_t writers = set->manifest.writer_count;
    pp_score *scores = pp_alloc(joint ? writers : 1, sizeof *scores, error);
    bool ok = scores && (!joint || pp_template_score(set->templates, record, scores, error));
    for (size_t writer = 0; ok && writer < writers; writer++) {
        marks[writer].score = NAN;
        if (set->columns[writer] == no_column || (writer == role->writer ? role->enrolled : !role->probes))
            continue;
        ok = joint || pp_template_score(&set->templates[writer], record, scores, error);
        if (ok)
            marks[writer] = mark_of(&scores[set->columns[writer]]);
    }
    free(scores);
    return ok;
}

static bool count_marks(const pp_signature_set *set, const pp_role *role, const mark *marks,
                        pp_outcome *outcome, pp_error *error)
{
    double own = marks[role->writer].score, rival = INFINITY;
    for (size_t writer = 0; writer < set->manifest.writer_count; writer++) {
        pp_label trial = {marks[writer].score, .kind = writer == role->writer ? role->kind : PP_RANDOM};
        if (isnan(trial.score))
            continue;
        if (!pp_labels_add(&outcome->scores, trial, set->manifest.writers[writer]->name, error))
            return false;
        for (int level = 0; level < PP_LEVELS; level++)
            outcome->accepted[level][trial.kind] += marks[writer].accepted[level];
        if (trial.kind == PP_RANDOM)
            rival = fmin(rival, trial.score);
    }
    outcome->searches += role->probes && !isnan(own);
    outcome->identified += role->probes && own < rival;
    return true;
}

static bool try_records(const pp_signature_set *set, size_t first, size_t end, bool joint, mark *marks,
                        pp_error *error)
{
    atomic_bool failed = false;
#pragma omp parallel for schedule(dynamic) num_threads(pp_threads())
    for (size_t i = first; i < end; i++) {
        pp_error own;
        if (!failed && !try_record(set, i, joint, marks + (i - first) * set->manifest.writer_count, &own) &&
            !atomic_exchange(&failed, true))
            *error = own;
    }
    return !failed;
}

bool pp_set_evaluate(pp_signature_set *set, const pp_protocol *protocol, pp_outcome *outcome, pp_error *error)
{
    size_t writers = set->manifest.writer_count, count = set->records.count;
    if (!enrol_all(set, protocol, error) || !choose_probes(set, protocol, error))
        return false;
    for (size_t writer = 0; writer < writers; writer++)
        outcome->unenrolled += set->columns[writer] == no_column;
    if (outcome->unenrolled == writers)
        return pp_fail(error, "no writer has %zu usable genuine signatures to enrol; give fewer --references",
                       protocol->references);
    mark *marks = pp_alloc(writers, RECORDS_AT_ONCE * sizeof *marks, error);
    bool ok = marks;
    for (size_t first = 0; ok && first < count; first += RECORDS_AT_ONCE) {
        size_t end = PP_MIN(first + RECORDS_AT_ONCE, count);
        ok = try_records(set, first, end, protocol->blank->method->joint, marks, error);
        for (size_t i = first; ok && i < end; i++)
            ok = count_marks(set, &set->roles[i], marks + (i - first) * writers, outcome, error);
        if (protocol->progress)
            protocol->progress(end, count);
    }
    free(marks);
    return ok;
}
