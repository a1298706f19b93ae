/* One query against several sequences at once, with a pair in each vector lane. */
#include <string.h>

#include "match/cells.h"
#include "match/region.h"

enum { QUERY_STRIDE = PP_FLOAT_POINTS };

struct pp_lanes {
    pp_matching matching;
    size_t count, channels;
    bool weighted;
    int lengths[BLOCK], columns;
    double noise[BLOCK];
    real *members; /* [column][plane][lane] */
    real *totals;  /* [column][lane], for one row; column -1 exists */
    real *query;   /* [plane][row] */
    int *bounds;   /* [lane][first or last][row] */
    real storage[];
};

/* The columns of one row: those that any lane allows, those that all do, and each lane's own. */
typedef struct {
    int any_first, all_first, all_last, any_last;
    int first[BLOCK], last[BLOCK];
} row_span;

pp_lanes *pp_lanes_pack(const pp_sequence *const *members, size_t count, const pp_matching *how,
                        pp_error *error)
{
    size_t columns = 0, channels = members[0]->channels, planes = FIRST_CHANNEL + channels;
    for (size_t k = 0; k < count; k++)
        columns = PP_MAX(columns, members[k]->length);
    size_t reals = ((planes + 1) * columns + 2) * BLOCK + planes * QUERY_STRIDE, line = BLOCK * sizeof(real);
    pp_lanes *lanes = pp_alloc(1, sizeof *lanes + reals * sizeof(real), error);
    if (!lanes)
        return NULL;
    *lanes = (pp_lanes){*how, count, channels, .columns = (int)columns};
    lanes->members = lanes->storage + (line - (uintptr_t)lanes->storage % line) / sizeof(real);
    lanes->totals = lanes->members + (planes * columns + 1) * BLOCK;
    lanes->query = lanes->totals + columns * BLOCK;
    for (size_t k = 0; k < count; k++) {
        lanes->weighted |= members[k]->weights != NULL;
        lanes->lengths[k] = (int)members[k]->length;
        lanes->noise[k] = pack(recipe_for(how, channels, false), members[k], lanes->members + k, BLOCK,
                               (ptrdiff_t)(planes * BLOCK));
    }
    if (!pp_region_is_whole(how) &&
        !(lanes->bounds = pp_alloc(2 * count * QUERY_STRIDE, sizeof(int), error))) {
        free(lanes);
        return NULL;
    }
    return lanes;
}

void pp_lanes_free(pp_lanes *lanes)
{
    if (lanes)
        free(lanes->bounds);
    free(lanes);
}

PP_INLINE void find_span(const pp_lanes *lanes, int row, row_span *span)
{
    int end = lanes->columns - 1;
    span->any_first = span->all_first = 0;
    span->any_last = span->all_last = end;
    if (!lanes->bounds)
        return;
    span->any_first = end;
    span->any_last = 0;
    for (size_t k = 0; k < lanes->count; k++) {
        int first = span->first[k] = lanes->bounds[2 * k * QUERY_STRIDE + row];
        int last = span->last[k] = lanes->bounds[(2 * k + 1) * QUERY_STRIDE + row];
        span->any_first = PP_MIN(span->any_first, first);
        span->all_first = PP_MAX(span->all_first, first);
        span->all_last = PP_MIN(span->all_last, last);
        span->any_last = PP_MAX(span->any_last, last);
    }
}

/* Columns `from` to `to` of a row. With a span, lanes outside their own columns are shut. */
PP_INLINE void relax_columns(recipe how, pp_lanes *lanes, int row, int from, int to, const row_span *span,
                             real *restrict diagonal, real *restrict left)
{
    size_t column_size = (FIRST_CHANNEL + how.channels) * BLOCK;
    const real *restrict query = lanes->query + row, *restrict members = lanes->members;
    real *restrict totals = lanes->totals;
    for (int j = from; j <= to; j++) {
        real *above = totals + (ptrdiff_t)j * BLOCK;
        relax(how, (points){query, QUERY_STRIDE, 0}, (points){members + (size_t)j * column_size, BLOCK, 1},
              diagonal, above, left, left, NULL);
#pragma omp simd
        for (int k = 0; k < BLOCK; k++) {
            if (span)
                left[k] = (j < span->first[k]) | (j > span->last[k]) ? INFINITY : left[k];
            diagonal[k] = above[k];
            above[k] = left[k];
        }
    }
}

PP_INLINE void relax_rows(recipe how, pp_lanes *lanes, int rows)
{
    for (int i = -BLOCK; i < lanes->columns * BLOCK; i++)
        lanes->totals[i] = i < 0 ? 0 : INFINITY;
    row_span span = {0};
    for (int row = 0; row < rows; row++) {
        find_span(lanes, row, &span);
        real diagonal[BLOCK], left[BLOCK], *before = lanes->totals + (ptrdiff_t)(span.any_first - 1) * BLOCK;
#pragma omp simd
        for (int k = 0; k < BLOCK; k++) {
            diagonal[k] = before[k];
            left[k] = before[k] = INFINITY;
        }
        int open_last = PP_MAX(span.all_last, span.all_first - 1);
        relax_columns(how, lanes, row, span.any_first, span.all_first - 1, &span, diagonal, left);
        relax_columns(how, lanes, row, span.all_first, open_last, NULL, diagonal, left);
        relax_columns(how, lanes, row, open_last + 1, span.any_last, &span, diagonal, left);
    }
}

static void relax_plain(recipe how, pp_lanes *lanes, int rows)
{
    WITH_RECIPE(relax_rows, how, lanes, rows);
}

PP_AVX2 static void relax_avx2(recipe how, pp_lanes *lanes, int rows)
{
    WITH_RECIPE(relax_rows, how, lanes, rows);
}

void pp_lanes_match(pp_lanes *lanes, const pp_sequence *query, double distances[PP_LANES])
{
    recipe how = recipe_for(&lanes->matching, lanes->channels, lanes->weighted || query->weights);
    double noise = pack(how, query, lanes->query, QUERY_STRIDE, 1);
    int rows = (int)query->length;
    for (size_t k = 0; lanes->bounds && k < lanes->count; k++) {
        int *first = lanes->bounds + 2 * k * QUERY_STRIDE;
        pp_region_bounds(&lanes->matching, rows, lanes->lengths[k], first, first + QUERY_STRIDE);
    }
    (pp_cpu_has_avx2() ? relax_avx2 : relax_plain)(how, lanes, rows);
    for (size_t k = 0; k < lanes->count; k++) {
        double distance = lanes->totals[(size_t)(lanes->lengths[k] - 1) * BLOCK + k];
        distances[k] =
            pp_float_suffices(&lanes->matching, distance, noise + lanes->noise[k]) ? distance : NAN;
    }
}
