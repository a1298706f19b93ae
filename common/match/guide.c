#include "match/guide.h"

#include <math.h>

#include "base/cpu.h"
#include "base/memory.h"

enum { PLACES = PP_GUIDE_PLACES, PLANES = PP_SIDES * PLACES, BLOCK = 8 };

typedef struct {
    const pp_grid *grid;
    size_t most_cells;
    pp_guided *visit;
    void *context;
    pp_rows live; /* on the diagonal that is visited next */
    /* The segments: a plane for its square, then one for each channel. b runs backwards. */
    float *segments[PP_SIDES];
    size_t stride;
    float places[PLACES]; /* not constants, with which GCC builds a minimum from three instructions */
    float *mixed;         /* the dot products along one diagonal */
} guide;

/* Where the search stands. */
typedef struct {
    int diagonal;
    pp_rows live;
} outlook;

/* The rows of a later diagonal that can be reached, still without memory. */
static pp_forecast lay_out(const pp_grid *grid, outlook from, int diagonal)
{
    pp_rows rows = {PP_MAX(grid->low[diagonal], from.live.low),
                    PP_MIN(grid->high[diagonal], from.live.high + diagonal - from.diagonal)};
    return (pp_forecast){NULL, (size_t)(rows.high - rows.low + BLOCK) / BLOCK * BLOCK + 2, rows};
}

/* A block may read past the end of the last plane. */
static size_t size_of(pp_forecast forecast)
{
    return PLANES * forecast.stride + BLOCK;
}

/* The least of a t^2 + b t on part of an arc, where `half` is -1 / (2 a). */
PP_INLINE float least(float a, float half, float b, float low, float high)
{
    float t = PP_MAX(b * half, low);
    t = PP_MIN(t, high);
    return (a * t + b) * t;
}

/* Lowers the costs of all entries to what they are through one arc of an exit edge (equation 4.1). The
 * squares are those of the segment along that edge and of the other one. */
PP_INLINE void leave_by(pp_arc arc, int index, const float *places, float own, float other, float mixed,
                        float *opposite, float *adjacent)
{
    int low = 2 * index, high = low + 2;
    float a = arc.a + own, half = -0.5F / (a + 1e-20F);
#pragma GCC unroll 16
    for (int place = 0; place < PLACES; place++) {
        float s = (float)place / (PLACES - 1), rest = 1 - s;
        float turn = least(a, half, arc.b - 2 * rest * mixed, places[low], places[high]) +
                     (arc.c + rest * rest * other);
        adjacent[place] = PP_MIN(turn, adjacent[place]);
        if (place < high || high == PLACES - 1) {
            float straight =
                least(a, half, arc.b - 2 * (s * own + mixed), places[PP_MAX(low, place)], places[high]) +
                (arc.c + ((s * own + 2 * mixed) * s + other));
            opposite[place] = PP_MIN(straight, opposite[place]);
        }
    }
}

PP_INLINE void forecast_cells(const float *restrict places, const float *restrict aa,
                              const float *restrict bb, const float *restrict ab, size_t count,
                              const float *restrict after, size_t after_stride, float *restrict now,
                              size_t stride)
{
    float blocked = places[PLACES - 1] * PP_GUIDE_BLOCKED;
#pragma GCC ivdep
    for (size_t k = 0; k < count; k++) {
        float best[PLANES];
#pragma GCC unroll 32
        for (int plane = 0; plane < PLANES; plane++)
            best[plane] = blocked;
#pragma GCC unroll 16
        for (int arc = 0; arc < PP_GUIDE_ARCS; arc++) {
            leave_by(pp_guide_arc(after + k, after_stride, arc), arc, places, aa[k], bb[k], ab[k], best,
                     best + PLACES);
            leave_by(pp_guide_arc(after + PLACES * after_stride + k + 1, after_stride, arc), arc, places,
                     bb[k], aa[k], ab[k], best + PLACES, best);
        }
#pragma GCC unroll 32
        for (int plane = 0; plane < PLANES; plane++)
            now[(size_t)plane * stride + k] = best[plane];
    }
}

PP_INLINE void forecast_diagonal(const guide *g, int diagonal, const pp_forecast *after,
                                 const pp_forecast *now)
{
    int low = now->rows.low, high = now->rows.high;
    size_t count = (now->stride - 2) / BLOCK * BLOCK;
    const float *a = g->segments[PP_ALONG_A] + low,
                *b = g->segments[PP_ALONG_B] + (g->grid->columns - 1 - diagonal + low);
    for (size_t plane = 1; plane <= g->grid->channels; plane++) {
#pragma omp simd
        for (size_t k = 0; k < count; k++)
            g->mixed[k] = a[plane * g->stride + k] * b[plane * g->stride + k] + (plane > 1 ? g->mixed[k] : 0);
    }
    forecast_cells(g->places, a, b, g->mixed, count, pp_forecast_at(after, 0, 0, low), after->stride,
                   pp_forecast_at(now, 0, 0, low), now->stride);
    for (int plane = 0; plane < PLANES; plane++)
        *pp_forecast_at(now, 0, plane, low - 1) = *pp_forecast_at(now, 0, plane, high + 1) = PP_GUIDE_BLOCKED;
}

static void forecast_plain(const guide *g, int diagonal, const pp_forecast *after, const pp_forecast *now)
{
    forecast_diagonal(g, diagonal, after, now);
}

PP_AVX2 static void forecast_avx2(const guide *g, int diagonal, const pp_forecast *after,
                                  const pp_forecast *now)
{
    forecast_diagonal(g, diagonal, after, now);
}

static pp_forecast step_back(const guide *g, outlook from, int diagonal, pp_forecast after, float *memory)
{
    pp_forecast now = lay_out(g->grid, from, diagonal);
    now.costs = memory;
    (pp_cpu_has_avx2() ? forecast_avx2 : forecast_plain)(g, diagonal, &after, &now);
    return now;
}

/* Unlike pp_alloc(), this does not spend time on zeroing. */
static float *new_floats(size_t count, pp_error *error)
{
    float *memory = NULL;
    size_t capacity = 0;
    return pp_reserve(&memory, &capacity, count, sizeof *memory, error) ? memory : NULL;
}

static bool visit_one(guide *g, int diagonal, const pp_forecast *next, pp_error *error)
{
    g->live.high++;
    return g->visit(g->context, diagonal, next, &g->live, error);
}

static bool visit_kept(guide *g, outlook from, int end, pp_forecast last, size_t size, pp_error *error)
{
    float *memory = new_floats(size + 1, error), *next = memory;
    if (!memory)
        return false;
    pp_forecast forecast = last;
    for (int diagonal = end - 1; diagonal > from.diagonal; diagonal--) {
        forecast = step_back(g, from, diagonal, forecast, next);
        next += size_of(forecast);
    }
    bool ok = true;
    for (int diagonal = from.diagonal; ok && diagonal < end; diagonal++) {
        forecast = diagonal + 1 < end ? lay_out(g->grid, from, diagonal + 1) : last;
        if (diagonal + 1 < end)
            forecast.costs = next -= size_of(forecast);
        ok = visit_one(g, diagonal, &forecast, error);
    }
    free(memory);
    return ok;
}

/* Visits the diagonals from `first` up to `end`, given the forecast for `end`. */
static bool visit_range(guide *g, int first, int end, pp_forecast last, pp_error *error)
{
    outlook from = {first, g->live};
    size_t total = 0, widest = 1;
    for (int diagonal = first + 1; diagonal < end; diagonal++) {
        size_t size = size_of(lay_out(g->grid, from, diagonal));
        total += size;
        widest = PP_MAX(widest, size);
    }
    if (total <= g->most_cells * PLANES || end - first < 4)
        return visit_kept(g, from, end, last, total, error);
    int middle = first + (end - first) / 2;
    float *kept = new_floats(widest, error), *spare = new_floats(widest, error);
    pp_forecast forecast = last;
    bool ok = kept && spare;
    for (int diagonal = end - 1; ok && diagonal >= middle; diagonal--)
        forecast = step_back(g, from, diagonal, forecast, (diagonal - middle) % 2 ? spare : kept);
    free(spare);
    ok = ok && visit_range(g, first, middle, forecast, error);
    free(kept);
    return ok && visit_range(g, middle, end, last, error);
}

static void take_segments(const guide *g, int side, int count)
{
    for (int i = 0; i < count; i++) {
        float *to = g->segments[side] + (side == PP_ALONG_A ? i : count - 1 - i);
        *to = (float)pp_grid_dot(g->grid, side, i, side, i);
        for (size_t channel = 0; channel < g->grid->channels; channel++)
            to[(channel + 1) * g->stride] =
                (float)g->grid->segments[side][(size_t)i * g->grid->channels + channel];
    }
}

/* From the last cell the way leads straight to the corner. */
static pp_forecast forecast_last_cell(const pp_grid *grid, float *memory)
{
    pp_forecast forecast = lay_out(grid, (outlook){0}, grid->diagonals - 1);
    forecast.costs = memory;
    for (size_t i = 0; i < size_of(forecast); i++)
        memory[i] = PP_GUIDE_BLOCKED;
    const int segment[PP_SIDES] = {grid->rows - 1, grid->columns - 1};
    for (int side = 0; side < PP_SIDES; side++) {
        double own = pp_grid_dot(grid, side, segment[side], side, segment[side]);
        double other = pp_grid_dot(grid, !side, segment[!side], !side, segment[!side]);
        double mixed = pp_grid_dot(grid, side, segment[side], !side, segment[!side]);
        for (int place = 0; place < PLACES; place++) {
            double rest = 1 - (double)place / (PLACES - 1);
            *pp_forecast_at(&forecast, side, place, forecast.rows.low) =
                (float)((rest * own - 2 * mixed) * rest + other);
        }
    }
    return forecast;
}

bool pp_guide(const pp_grid *grid, size_t most_cells, pp_guided *visit, void *context, pp_error *error)
{
    guide g = {grid, most_cells, visit, context, .stride = (size_t)PP_MAX(grid->rows, grid->columns) + BLOCK};
    size_t side_size = (grid->channels + 1) * g.stride;
    float *memory = pp_alloc(PP_SIDES * side_size + g.stride, sizeof *memory, error);
    if (!memory)
        return false;
    g.segments[PP_ALONG_A] = memory;
    g.segments[PP_ALONG_B] = memory + side_size;
    g.mixed = memory + PP_SIDES * side_size;
    for (int place = 0; place < PLACES; place++)
        g.places[place] = (float)place / (PLACES - 1);
    take_segments(&g, PP_ALONG_A, grid->rows);
    take_segments(&g, PP_ALONG_B, grid->columns);

    float last[PLANES * (BLOCK + 2) + BLOCK];
    int end = grid->diagonals - 1;
    bool ok =
        visit_range(&g, 0, end, forecast_last_cell(grid, last), error) && visit_one(&g, end, NULL, error);
    free(memory);
    return ok;
}
