/* One pair of sequences, matched along anti-diagonals, whose cells do not depend on each other.
 *
 * The plane is cut into strips of rows that fit the first-level cache. Each strip hands its last row to the
 * next, which another thread can start as soon as the first columns are there.
 *
 * This is the body of sweep_float.c and sweep_double.c. */
#ifndef PP_MATCH_SWEEP_H
#define PP_MATCH_SWEEP_H

#include <limits.h>
#include <sched.h>
#include <stdatomic.h>

#include "match/cells.h"
#include "match/region.h"

enum {
    STRIP = 512,           /* rows */
    HANDOVER = 256,        /* diagonals between two looks at the strip above */
    THREAD_COLUMNS = 4096, /* narrower strips would only wait for each other */
};

typedef struct {
    recipe how;
    int rows, columns, strips;
    int *first, *last; /* the columns of each row */
    real *a, *b;       /* packed; b runs backwards, as it does along a diagonal */
    size_t a_stride, b_stride;
    real *edge;          /* the last row that was finished, column by column */
    atomic_int *reached; /* for each strip, the column before which its part of the edge is ready */
    atomic_int next_strip;
    uint8_t *came_from;                 /* for a path: strip after strip, diagonal after diagonal */
    size_t *origin;                     /* for each of those diagonals, where row 0 would be in came_from */
    size_t *strip_origin, *strip_cells; /* where each strip starts in origin and in came_from */
} plane;

static int bottom_of(const plane *p, int strip)
{
    return PP_MIN((strip + 1) * STRIP, p->rows) - 1;
}

/* The total in the row above `top`. The corner before the first cell is where every path starts. */
PP_INLINE real above_strip(const plane *p, int top, int column)
{
    if (top == 0)
        return column == -1 ? 0 : (real)INFINITY;
    return column >= p->first[top - 1] && column <= p->last[top - 1] ? p->edge[column] : (real)INFINITY;
}

static void hand_over(plane *p, int strip, int finished, int needed)
{
    atomic_store_explicit(&p->reached[strip], finished, memory_order_release);
    while (strip > 0 && atomic_load_explicit(&p->reached[strip - 1], memory_order_acquire) <= needed)
        sched_yield();
}

PP_INLINE void sweep_strip(recipe how, plane *p, int strip, bool with_path)
{
    /* Three diagonals, indexed by the row within the strip, with room for row -1 and for a block too many. */
    _Alignas(64) real storage[3][BLOCK + STRIP + BLOCK];
    real *older = storage[0] + BLOCK, *old = storage[1] + BLOCK, *now = storage[2] + BLOCK;
    int top = strip * STRIP, bottom = bottom_of(p, strip), low = top, high = top;
    int start = top + p->first[top], end = bottom + p->last[bottom];
    size_t cell = with_path ? p->strip_cells[strip] : 0, a_stride = p->a_stride, b_stride = p->b_stride;

    hand_over(p, strip, 0, start - top);
    older[-1] = above_strip(p, top, start - top - 1);
    old[-1] = above_strip(p, top, start - top);
    older[0] = old[0] = (real)INFINITY;
    for (int diagonal = start; diagonal <= end; diagonal++) {
        if ((diagonal - start) % HANDOVER == 0)
            hand_over(p, strip, diagonal - bottom, diagonal - top + HANDOVER);
        high += high < bottom && high + 1 + p->first[high + 1] <= diagonal;
        low += low + p->last[low] < diagonal;
        const real *a = p->a + top, *b = p->b + (p->columns - 1 - diagonal + low);
        uint8_t *came_from = with_path ? p->came_from + cell : NULL;
        for (ptrdiff_t i = low - top, k = 0; i <= high - top; i += BLOCK, k += BLOCK)
            relax(how, (points){a + i, a_stride, 1}, (points){b + k, b_stride, 1},
                  (cells){now + i, older + i - 1, old + i - 1, old + i,
                          .came_from = with_path ? came_from + k : NULL});
        now[high + 1 - top] = (real)INFINITY;
        now[low - 1 - top] = low == top ? above_strip(p, top, diagonal - top + 1) : (real)INFINITY;
        if (high == bottom && low <= high)
            p->edge[diagonal - bottom] = now[bottom - top];
        if (with_path) {
            p->origin[p->strip_origin[strip] + (size_t)(diagonal - start)] = cell - (size_t)low;
            cell += (size_t)(high + 1 - low);
        }
        real *spare = older;
        older = old;
        old = now;
        now = spare;
    }
    atomic_store_explicit(&p->reached[strip], INT_MAX, memory_order_release);
}

PP_INLINE void sweep_strips(plane *p)
{
    for (int strip; (strip = atomic_fetch_add(&p->next_strip, 1)) < p->strips;) {
        if (p->came_from)
            sweep_strip(adorned(p->how), p, strip, true);
        else
            WITH_RECIPE(sweep_strip, p->how, p, strip, false);
    }
}

static void sweep_plain(plane *p)
{
    sweep_strips(p);
}

PP_AVX2 static void sweep_avx2(plane *p)
{
    sweep_strips(p);
}

static bool make_room_for_path(plane *p, pp_error *error)
{
    p->strip_origin = pp_alloc(2 * (size_t)p->strips, sizeof *p->strip_origin, error);
    if (!p->strip_origin)
        return false;
    p->strip_cells = p->strip_origin + p->strips;
    size_t diagonals = 0, bytes = 0;
    for (int strip = 0; strip < p->strips; strip++) {
        int top = strip * STRIP, bottom = bottom_of(p, strip);
        p->strip_origin[strip] = diagonals;
        p->strip_cells[strip] = bytes;
        diagonals += (size_t)(bottom + p->last[bottom] - top - p->first[top] + 1);
        for (int i = top; i <= bottom; i++)
            bytes += (size_t)(p->last[i] - p->first[i] + 1);
        bytes += BLOCK;
    }
    return (p->origin = pp_alloc(diagonals, sizeof *p->origin, error)) &&
           (p->came_from = pp_alloc(bytes, 1, error));
}

static bool trace_back(const plane *p, pp_path *path, pp_error *error)
{
    path->count = 0;
    for (int i = p->rows - 1, j = p->columns - 1; i >= 0;) {
        if (!pp_path_append(path, i, j, error))
            return false;
        int strip = i / STRIP, top = strip * STRIP;
        size_t origin = p->origin[p->strip_origin[strip] + (size_t)(i + j - top - p->first[top])];
        uint8_t from = p->came_from[origin + (size_t)i];
        i -= from != FROM_LEFT;
        j -= from != FROM_ABOVE;
    }
    pp_path_reverse(path);
    return true;
}

/* An odd number of blocks, so that the planes do not compete for the same sets of the cache. */
static size_t stride_for(size_t length)
{
    return ((length / BLOCK + 2) | 1) * BLOCK;
}

static inline int threads_for(const plane *p)
{
    int width = p->last[p->rows / 2] - p->first[p->rows / 2];
    return width < THREAD_COLUMNS ? 1 : PP_MIN(pp_threads(), PP_MIN(p->strips, width / (2 * STRIP)));
}

static bool sweep(const pp_sequence *a, const pp_sequence *b, const pp_matching *how, double *distance,
                  pp_path *path, pp_error *error)
{
    plane p = {.how = recipe_for(how, a->channels, a->weights || b->weights),
               .rows = (int)a->length,
               .columns = (int)b->length,
               .strips = (int)((a->length + STRIP - 1) / STRIP),
               .a_stride = stride_for(a->length),
               .b_stride = stride_for(b->length)};
    size_t planes = FIRST_CHANNEL + a->channels;
    bool ok = (p.a = pp_alloc(planes * (p.a_stride + p.b_stride) + b->length, sizeof *p.a, error)) &&
              (p.first = pp_alloc(2 * a->length, sizeof *p.first, error)) &&
              (p.reached = pp_alloc((size_t)p.strips, sizeof *p.reached, error));
    if (ok) {
        p.b = p.a + planes * p.a_stride;
        p.edge = p.b + planes * p.b_stride;
        p.last = p.first + p.rows;
        pp_region_bounds(how, p.rows, p.columns, p.first, p.last);
        ok = !path || make_room_for_path(&p, error);
    }
    if (ok) {
        double noise =
            pack(p.how, a, p.a, p.a_stride, 1) + pack(p.how, b, p.b + b->length - 1, p.b_stride, -1);
        void (*work)(plane *) = pp_cpu_has_avx2() ? sweep_avx2 : sweep_plain;
#pragma omp parallel num_threads(threads_for(&p))
        work(&p);
        double total = p.edge[p.columns - 1];
        *distance = pp_float_suffices(how, total, noise) || sizeof(real) == sizeof(double) ? total : NAN;
        ok = !path || !isfinite(*distance) || trace_back(&p, path, error);
    }
    free(p.a);
    free(p.first);
    free(p.reached);
    free(p.strip_origin);
    free(p.origin);
    free(p.came_from);
    return ok;
}

#endif
