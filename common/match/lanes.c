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
    real *totals;  /* [column][lane], from column -1, for the last even and the last odd row */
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
    size_t reals = ((planes + 2) * columns + 3) * BLOCK + planes * QUERY_STRIDE, line = BLOCK * sizeof(real);
    pp_lanes *lanes = pp_alloc(1, sizeof *lanes + reals * sizeof(real), error);
    if (!lanes)
        return NULL;
    *lanes = (pp_lanes){*how, count, channels, .columns = (int)columns};
    lanes->members = lanes->storage + (line - (uintptr_t)lanes->storage % line) / sizeof(real);
    lanes->totals = lanes->members + planes * columns * BLOCK;
    lanes->query = lanes->totals + 2 * (columns + 1) * BLOCK;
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

PP_INLINE real *totals_at(const pp_lanes *lanes, int row, int column)
{
    return lanes->totals + (ptrdiff_t)((row & 1) * (lanes->columns + 1) + column + 1) * BLOCK;
}

/* Columns `from` to `to` of a row. With a span, lanes outside their own columns are shut. */
PP_INLINE void relax_columns(recipe how, pp_lanes *lanes, int row, int from, int to, const row_span *span)
{
    size_t column_size = (FIRST_CHANNEL + how.channels) * BLOCK;
    const real *query = lanes->query + row, *members = lanes->members + (size_t)from * column_size;
    real *total = totals_at(lanes, row, from), *above = totals_at(lanes, row + 1, from), left[BLOCK];
    memcpy(left, total - BLOCK, sizeof left);
    for (int j = from; j <= to; j++, total += BLOCK, above += BLOCK, members += column_size) {
        relax(how, (points){query, QUERY_STRIDE, 0}, (points){members, BLOCK, 1},
              (cells){total, above - BLOCK, above, left, .becomes_left = true});
        if (span) {
#pragma omp simd
            for (int k = 0; k < BLOCK; k++)
                total[k] = left[k] = (j < span->first[k]) | (j > span->last[k]) ? INFINITY : left[k];
        }
    }
}

PP_INLINE void fill(real *totals, int columns, real value)
{
    for (int i = 0; i < columns * BLOCK; i++)
        totals[i] = value;
}

PP_INLINE void relax_rows(recipe how, pp_lanes *lanes, int rows)
{
    fill(lanes->totals, 2 * (lanes->columns + 1), INFINITY);
    fill(totals_at(lanes, 1, -1), 1, 0);
    row_span span = {0};
    for (int row = 0; row < rows; row++) {
        find_span(lanes, row, &span);
        fill(totals_at(lanes, row, span.any_first - 1), 1, INFINITY);
        int open_last = PP_MAX(span.all_last, span.all_first - 1);
        relax_columns(how, lanes, row, span.any_first, span.all_first - 1, &span);
        relax_columns(how, lanes, row, span.all_first, open_last, NULL);
        relax_columns(how, lanes, row, open_last + 1, span.any_last, &span);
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
        double distance = totals_at(lanes, rows - 1, lanes->lengths[k] - 1)[k];
        distances[k] =
            pp_float_suffices(&lanes->matching, distance, noise + lanes->noise[k]) ? distance : NAN;
    }
}
