/* Continuous dynamic programming matching (Munich 2000, chapter 4).
 *
 * A front of edges moves over the plane, one diagonal of cells at a time. Each edge holds the cost of
 * reaching it, as parabolas (envelope.h). Those whose cost plus forecast (guide.h) is well above the best on
 * the front are dropped, which leaves a corridor of a few cells. */
#include <math.h>

#include "base/memory.h"
#include "match/crossing.h"
#include "match/kernels.h"
#include "match/region.h"

enum {
    KEPT_CELLS = 1 << 19, /* of the forecast, at 40 bytes each */
    MOST_NAMES = 1 << 25, /* parabolas remembered for a path */
};

/* The forecast errs by a share of the squared steps, but two paths share that error once they have merged. So
 * a parabola may be behind by a share of the steps within reach, and by a little for the distant ones. */
static const int reach = 8;
static const double near_share = 0.005, far_margin = 0.03;
/* A wide plane takes longer anyway, and has more rival paths: the margin grows with its width, up to a limit.
 */
static const double narrow_width = 60, most_generosity = 3;
static const double float_share = 1e-5; /* of the total, which is forecast in single precision */

typedef struct {
    size_t first, count;
} span;

/* The edges by which paths enter the cells of one diagonal. */
typedef struct {
    pp_parabolas parabolas;
    span (*edges)[PP_SIDES]; /* by row; valid from low to high */
    int low, high;
} front;

/* Where a crossing leads, and how far behind the best its images may be. */
typedef struct {
    span *edge;
    double margin;
} way_out;

typedef struct {
    pp_grid grid;
    pp_crossings batch;
    way_out exits[PP_BATCH];
    front now, next;
    const pp_forecast *forecast; /* for `next`; NULL to keep everything */
    double expected;             /* the least prospect on the last front, by which the next is judged */
    double best, best_margin;    /* the least on the next so far, and the margin there */
    double generosity;
    bool with_path;
    pp_origin *origins; /* by name */
    size_t name_count, name_capacity;
} search;

static double margin_at(const search *s, int row, int column)
{
    const pp_grid *grid = &s->grid;
    const double *a = grid->before[PP_ALONG_A], *b = grid->before[PP_ALONG_B];
    double near = a[PP_MIN(row + reach, grid->rows)] - a[PP_MAX(row - reach, 0)] +
                  b[PP_MIN(column + reach, grid->columns)] - b[PP_MAX(column - reach, 0)];
    return s->generosity * (near_share * near + far_margin) + float_share * fabs(s->expected);
}

/* Lowers the edges of the next front by the promising images of the batch, and empties it. */
static bool settle_batch(search *s, pp_error *error)
{
    pp_crossings *batch = &s->batch;
    pp_crossings_solve(batch);
    size_t promising[PP_BATCH * PP_IMAGES], count = 0;
    for (size_t k = 0; k < batch->count; k++) {
        double bar = s->expected + s->exits[k].margin, best = s->best;
        for (int image = 0; image < PP_IMAGES; image++) {
            promising[count] = k * PP_IMAGES + (size_t)image;
            count += batch->prospect[image][k] < bar;
            best = PP_MIN(batch->prospect[image][k], best);
        }
        s->best_margin = best < s->best ? s->exits[k].margin : s->best_margin;
        s->best = best;
    }
    batch->count = 0;
    pp_parabolas *list = &s->next.parabolas;
    for (size_t i = 0; i < count; i++) {
        pp_parabola image = pp_crossings_image(batch, promising[i] / PP_IMAGES, promising[i] % PP_IMAGES);
        span *edge = s->exits[promising[i] / PP_IMAGES].edge;
        edge->first = list->count - edge->count;
        if (!pp_envelope_lower(list, edge->first, &image, error))
            return false;
        edge->count = list->count - edge->first;
    }
    return true;
}

static bool carry(search *s, span edge, pp_cell_shape shape, bool turn, way_out out, const pp_arc *ahead,
                  pp_error *error)
{
    /* The envelope grows most cheaply at its end, and a turn may reverse the order. */
    bool backwards = turn & (shape.mixed > 0);
    for (size_t i = 0; i < edge.count; i++) {
        if (s->batch.count == PP_BATCH && !settle_batch(s, error))
            return false;
        s->exits[s->batch.count] = out;
        pp_crossings_add(&s->batch, s->now.parabolas.items + edge.first, edge.count,
                         backwards ? edge.count - 1 - i : i, shape, turn, ahead);
    }
    return true;
}

static bool cross_cell(search *s, int diagonal, int row, pp_error *error)
{
    const pp_grid *grid = &s->grid;
    int column = diagonal - row;
    double aa = pp_grid_dot(grid, PP_ALONG_A, row, PP_ALONG_A, row);
    double bb = pp_grid_dot(grid, PP_ALONG_B, column, PP_ALONG_B, column);
    double ab = pp_grid_dot(grid, PP_ALONG_A, row, PP_ALONG_B, column);
    const pp_cell_shape shapes[PP_SIDES] = {{aa, bb, ab}, {bb, aa, ab}};

    double margin = s->forecast ? margin_at(s, row, column) : INFINITY;
    for (int side = 0; side < PP_SIDES; side++) {
        int next_row = row + side;
        if (next_row < grid->low[diagonal + 1] || next_row > grid->high[diagonal + 1])
            continue;
        way_out out = {&s->next.edges[next_row][side], margin};
        pp_arc ahead[PP_GUIDE_ARCS] = {{0}};
        for (int arc = 0; s->forecast && arc < PP_GUIDE_ARCS; arc++)
            ahead[arc] =
                pp_guide_arc(pp_forecast_at(s->forecast, side, 0, next_row), s->forecast->stride, arc);
        for (int entry = 0; entry < PP_SIDES; entry++)
            if (!carry(s, s->now.edges[row][entry], shapes[entry], entry != side, out, ahead, error))
                return false;
    }
    return true;
}

static bool is_live(const front *edges, int row)
{
    return edges->edges[row][PP_ALONG_A].count || edges->edges[row][PP_ALONG_B].count;
}

static bool cross_diagonal(search *s, int diagonal, pp_error *error)
{
    front *next = &s->next;
    s->best = INFINITY;
    next->parabolas.count = 0;
    next->low = s->now.low;
    next->high = s->now.high + 1;
    for (int row = next->low; row <= next->high; row++)
        next->edges[row][PP_ALONG_A].count = next->edges[row][PP_ALONG_B].count = 0;
    for (int row = s->now.low; row <= s->now.high; row++)
        if (is_live(&s->now, row) && !cross_cell(s, diagonal, row, error))
            return false;
    if (!settle_batch(s, error))
        return false;
    while (next->low < next->high && !is_live(next, next->low))
        next->low++;
    while (next->high > next->low && !is_live(next, next->high))
        next->high--;
    return true;
}

static bool give_names(search *s, pp_parabolas *list, pp_error *error)
{
    if (s->name_count + list->count > MOST_NAMES)
        return pp_fail(error, "a path by cdpm is past the limit of %d parabolas; give a band, or resample",
                       MOST_NAMES);
    if (!pp_reserve(&s->origins, &s->name_capacity, s->name_count + list->count, sizeof *s->origins, error))
        return false;
    for (size_t i = 0; i < list->count; i++) {
        s->origins[s->name_count] = list->items[i].origin;
        list->items[i].name = (uint32_t)s->name_count++;
    }
    return true;
}

static bool advance(void *context, int diagonal, const pp_forecast *forecast, pp_rows *live, pp_error *error)
{
    search *s = context;
    s->forecast = forecast;
    if (!cross_diagonal(s, diagonal, error))
        return false;
    bool surprised = forecast && s->best > s->expected + s->best_margin / 4;
    s->expected = s->best;
    if (surprised && !cross_diagonal(s, diagonal, error))
        return false;

    if (s->next.parabolas.count == 0)
        return pp_fail(error, "the distance is not a finite number; scale the values down");
    *live = (pp_rows){s->next.low, s->next.high};
    front spent = s->now;
    s->now = s->next;
    s->next = spent;
    return !s->with_path || give_names(s, &s->now.parabolas, error);
}

static bool start(search *s, pp_error *error)
{
    size_t rows = (size_t)s->grid.rows + 1;
    if (!(s->now.edges = pp_alloc(rows, sizeof *s->now.edges, error)) ||
        !(s->next.edges = pp_alloc(rows, sizeof *s->next.edges, error)) ||
        !pp_reserve(&s->now.parabolas.items, &s->now.parabolas.capacity, 1, sizeof(pp_parabola), error))
        return false;
    s->now.parabolas.items[0] = (pp_parabola){0}; /* no cost, valid in the corner alone */
    s->now.edges[0][PP_ALONG_A] = (span){0, 1};
    return true;
}

/* The best parabola in the last corner. Rounding may have left a worse one on the very last sliver. */
static const pp_parabola *find_end(const search *s)
{
    span edge = s->now.edges[s->grid.rows - 1][PP_ALONG_A];
    const pp_parabola *parabolas = s->now.parabolas.items + edge.first, *best = &parabolas[edge.count - 1];
    for (size_t i = 0; i < edge.count; i++)
        if (parabolas[i].high > 1 - 100 * PP_SLIVER &&
            pp_parabola_at(&parabolas[i], 1) < pp_parabola_at(best, 1))
            best = &parabolas[i];
    return best;
}

static bool trace_back(const search *s, pp_origin origin, pp_path *path, pp_error *error)
{
    int row = s->grid.rows - 1, column = s->grid.columns - 1, side = PP_ALONG_A;
    double place = 1;
    path->count = 0;
    bool ok = pp_path_append(path, row + 1, column + 1, error);
    while (ok && row + column > 0) {
        place = PP_CLAMP(origin.shift + origin.gain * place, 0.0, origin.turned ? 1 : place);
        side ^= origin.turned;
        pp_link link = {row + (side == PP_ALONG_A ? place : 0), column + (side == PP_ALONG_B ? place : 0)};
        const pp_link *last = &path->links[path->count - 1];
        if (last->a - link.a + last->b - link.b > 1e-9 && link.a + link.b > 1e-9)
            ok = pp_path_append(path, link.a, link.b, error);
        row -= side == PP_ALONG_B;
        column -= side == PP_ALONG_A;
        origin = s->origins[origin.parent];
    }
    ok = ok && pp_path_append(path, 0, 0, error);
    pp_path_reverse(path);
    return ok;
}

bool pp_cdpm(const pp_sequence *a, const pp_sequence *b, const pp_matching *how, double *distance,
             pp_path *path, pp_error *error)
{
    double width = pp_region_cells(how, a->length, b->length) / (double)PP_MAX(a->length, b->length);
    search s = {.generosity = PP_CLAMP(width / narrow_width, 1, most_generosity), .with_path = path};
    bool ok = pp_grid_of(&s.grid, a, b, how, error) && start(&s, error);
    for (int diagonal = 0; ok && how->exhaustive && diagonal < s.grid.diagonals; diagonal++)
        ok = advance(&s, diagonal, NULL, &(pp_rows){0}, error);
    ok = ok && (how->exhaustive || pp_guide(&s.grid, KEPT_CELLS, advance, &s, error));
    if (ok) {
        const pp_parabola *end = find_end(&s);
        double cost = pp_parabola_at(end, 1), rounding = PP_NEGLIGIBLE * s.grid.diagonals;
        *distance = (cost > rounding ? cost : 0) * s.grid.scale;
        ok = !path || trace_back(&s, end->origin, path, error);
    }
    pp_grid_free(&s.grid);
    free(s.now.edges);
    free(s.next.edges);
    free(s.now.parabolas.items);
    free(s.next.parabolas.items);
    free(s.origins);
    return ok;
}
