/* Many pairs: sequences of like length are grouped into lanes, and the groups shared out among threads. */
#include <math.h>
#include <stdatomic.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "match/kernels.h"
#include "match/region.h"

enum { QUERIES_IN_A_TASK = 32 };

static const double least_filling = 0.5;    /* emptier lanes are slower than one pair at a time */
static const double work_for_threads = 2e7; /* cells times channels: a few milliseconds */
static const double cdpm_work = 100;        /* in cells of the other methods */

typedef struct {
    const pp_sequence **members;
    size_t count;
} group;

/* Distances are symmetric, so the more numerous side fills the lanes, and the other supplies the queries. */
typedef struct {
    const pp_matching *how;
    const pp_sequence *queries, *others;
    size_t query_count, other_count;
    double *distances;
    size_t query_stride, other_stride;
} batch;

static int longest_first(const void *one, const void *other)
{
    size_t a = (*(const pp_sequence *const *)one)->length, b = (*(const pp_sequence *const *)other)->length;
    return (a < b) - (a > b);
}

static size_t form_groups(const batch *job, const pp_sequence **sorted, group *groups)
{
    for (size_t i = 0; i < job->other_count; i++)
        sorted[i] = &job->others[i];
    qsort(sorted, job->other_count, sizeof(const pp_sequence *), longest_first);
    size_t count = 0;
    for (size_t i = 0; i < job->other_count; i += groups[count++].count) {
        size_t size = PP_MIN(job->other_count - i, (size_t)PP_LANES), points = 0, longest = sorted[i]->length;
        for (size_t k = 0; k < size; k++)
            points += sorted[i + k]->length;
        /* Within a band, lanes of unlike length do not cover the same columns. */
        double spread = (double)(longest - sorted[i + size - 1]->length);
        bool pays = job->how->method != PP_CDPM && !job->how->scalar && longest <= PP_FLOAT_POINTS &&
                    (double)points > least_filling * PP_LANES * (double)longest &&
                    (job->how->band == 0 || spread < 8 * job->how->band + 2 * PP_LANES);
        groups[count] = (group){sorted + i, pays ? size : 1};
    }
    return count;
}

static bool run_task(const batch *job, const group *others, size_t first, size_t end, pp_error *error)
{
    pp_lanes *lanes = NULL;
    if (others->count > 1 && !(lanes = pp_lanes_pack(others->members, others->count, job->how, error)))
        return false;
    bool ok = true;
    for (size_t i = first; ok && i < end; i++) {
        const pp_sequence *query = &job->queries[i];
        bool in_lanes = lanes && query->length <= PP_FLOAT_POINTS;
        double found[PP_LANES];
        if (in_lanes)
            pp_lanes_match(lanes, query, found);
        for (size_t k = 0; ok && k < others->count; k++) {
            const pp_sequence *other = others->members[k];
            if (!in_lanes || isnan(found[k]))
                ok = pp_match(query, other, job->how, &found[k], NULL, error);
            if (ok)
                job->distances[i * job->query_stride + (size_t)(other - job->others) * job->other_stride] =
                    found[k];
        }
    }
    pp_lanes_free(lanes);
    return ok;
}

static double total_length(const pp_sequence *sequences, size_t count)
{
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += (double)sequences[i].length;
    return total;
}

static bool run_tasks(const batch *job, const group *groups, size_t group_count, pp_error *error)
{
    double work = total_length(job->queries, job->query_count) * total_length(job->others, job->other_count) *
                  (double)job->others->channels * (job->how->method == PP_CDPM ? cdpm_work : 1);
    size_t threads = work < work_for_threads ? 1 : (size_t)pp_threads();
    size_t size = PP_CLAMP(job->query_count * group_count / (8 * threads), 1, (size_t)QUERIES_IN_A_TASK);
    size_t parts = (job->query_count + size - 1) / size, tasks = parts * group_count;
    atomic_bool failed = false;
#pragma omp parallel for schedule(dynamic) num_threads(PP_MIN(threads, tasks))
    for (size_t task = 0; task < tasks; task++) {
        size_t first = task % parts * size;
        pp_error own;
        if (!failed &&
            !run_task(job, &groups[task / parts], first, PP_MIN(first + size, job->query_count), &own) &&
            !atomic_exchange(&failed, true))
            *error = own;
    }
    return !failed;
}

static const pp_sequence *longest_of(const pp_sequence *sequences, size_t count)
{
    const pp_sequence *longest = sequences;
    for (size_t i = 1; i < count; i++)
        if (sequences[i].length > longest->length)
            longest = &sequences[i];
    return longest;
}

static bool check_against(const pp_sequence *sequences, size_t count, const pp_sequence *other,
                          const pp_matching *how, pp_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!pp_match_check(&sequences[i], other, how, false, error))
            return false;
    return true;
}

bool pp_match_all(const pp_sequence *a, size_t a_count, const pp_sequence *b, size_t b_count,
                  const pp_matching *how, double *distances, pp_error *error)
{
    if (a_count == 0 || b_count == 0)
        return true;
    if (a_count == 1 && b_count == 1)
        return pp_match(a, b, how, distances, NULL, error);
    if (!check_against(a, a_count, longest_of(b, b_count), how, error) ||
        !check_against(b, b_count, longest_of(a, a_count), how, error))
        return false;
    batch job = a_count <= b_count ? (batch){how, a, b, a_count, b_count, distances, b_count, 1}
                                   : (batch){how, b, a, b_count, a_count, distances, 1, b_count};
    const pp_sequence **sorted = pp_alloc(job.other_count, sizeof(const pp_sequence *), error);
    group *groups = pp_alloc(job.other_count, sizeof *groups, error);
    bool ok = sorted && groups && run_tasks(&job, groups, form_groups(&job, sorted, groups), error);
    free(sorted);
    free(groups);
    return ok;
}
