#include "vision/inkpath.h"

#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/stats.h"

enum {
    REACH = 11,
    SIDE = 2 * REACH + 1,
    STRIDE = 24,
    STATES = SIDE * STRIDE,
    AIR = STATES,
    STAY = 4,
    FROM_AIR = 9
};

/* Costs are for a unit of length with the pen down; the air costs nothing. */
static const float bare_cost = 1.5F;
static const float ink_cost = -0.7F;
static const float retraced_cost = -0.03F;
static const float old_cost = 0.05;
static const float unseen_cost = 0.03F;
static const float switch_cost = 1.2F;
static const float sidestep_cost = 0.3F;
static const float far = 1e9F;
/* Time counts as length too, so that a pen which hovers off the ink is lifted. */
static const float units_in_second = 10;

typedef struct {
    const pp_page *page;
    int spacing; /* pixels between states */
    float unit;
    pp_pen_habits habits;
} context;

static float length_before(const context *c, const pp_node *node)
{
    return pp_spot_distance(node->spot, node[-1].spot) / c->unit +
           units_in_second * (float)(node->time - node[-1].time);
}

static float deviation_of(const context *c, const pp_node *node)
{
    return c->habits.scatter * (1 + node->haste) + node->wander;
}

/* The fresh ink round a node, between pixels, and the darkest beside each point of it. */
typedef struct {
    float gain[SIDE + 2][STRIDE + 8], widest[SIDE + 2][STRIDE];
} ink_patch;

PP_INLINE void cut_patch(const pp_page *page, pp_spot spot, int spacing, int reach, ink_patch *patch)
{
    int left = (int)spot.x, top = (int)spot.y;
    float right = spot.x - (float)left, down = spot.y - (float)top;
    for (int y = REACH - reach; y <= REACH + reach + 2; y++) {
        const uint8_t *upper =
            pp_image_row(&page->fresh, top + (y - REACH - 1) * spacing) + left - (REACH + 1) * spacing;
        const uint8_t *lower = upper + page->fresh.stride;
        float *restrict gain = patch->gain[y];
#pragma omp simd
        for (int x = 0; x < STRIDE + 8; x++) {
            int at = x * spacing;
            gain[x] = (1 - down) * ((1 - right) * (float)upper[at] + right * (float)upper[at + 1]) +
                      down * ((1 - right) * (float)lower[at] + right * (float)lower[at + 1]);
        }
        for (int x = 0; x < STRIDE; x++)
            patch->widest[y][x] = PP_MAX(gain[x + 1], PP_MAX(gain[x], gain[x + 2]));
    }
}

PP_INLINE void add_costs_spaced(const context *c, const pp_node *node, float length, int spacing, int reach,
                                float *restrict costs)
{
    const pp_page *page = c->page;
    pp_spot guess = pp_spot_add(node->spot, node->bias);
    ink_patch patch;
    cut_patch(page, guess, spacing, reach, &patch);
    float then = pp_page_time(page, node->time), noise = page->noise, deviation = deviation_of(c, node);
    float per_full = 1 / fmaxf(0.35F * c->habits.darkness, 1.5F * pp_page_faintest(page));
    float pull = (0.2F * length + (node->at_frame ? 0.2F : 0)) / (deviation * deviation);
    pp_view view = pp_page_view(page, guess, node->time);
    float seen = view != PP_UNSEEN;
    float r0 = 0.65F, r1 = 1 / (0.92F - r0), cb = bare_cost * (view == PP_WELL_SEEN ? 1 : 0.3F),
          ci = ink_cost / (1 + 0.5F * node->haste), cr = retraced_cost, cl = 0.7F * ci;
    for (int y = REACH - reach; y <= REACH + reach; y++) {
        ptrdiff_t at = (pp_nearest(guess.y) + (y - REACH) * spacing) * page->fresh.stride +
                       pp_nearest(guess.x) - REACH * spacing;
        const uint8_t *restrict before = page->before.pixels + at;
        const float *restrict born = page->born + at, *restrict blank = page->blank + at;
        float dy = (float)((y - REACH) * spacing);
#pragma omp simd
        for (int x = 0; x < STRIDE; x++) {
            float gain = patch.gain[y + 1][x + 1], dx = (float)((x - REACH) * spacing);
            float darkest =
                PP_MAX(patch.widest[y + 1][x], PP_MAX(patch.widest[y][x], patch.widest[y + 2][x]));
            float central = PP_CLAMP((gain / (darkest + 1) - r0) * r1, 0.0F, 1.0F);
            float full = PP_MIN(gain * per_full, 1.0F) * central;
            float printed = PP_CLAMP(((float)before[x * spacing] - 2 * noise) * per_full, 0.0F, 1.0F);
            float inked = born[x * spacing] < then ? cr : ci;
            inked = blank[x * spacing] > then ? cl : inked;
            float plain = cb + printed * (old_cost - cb), cost = plain + full * (inked - plain);
            costs[y * STRIDE + x] +=
                length * (unseen_cost + seen * (cost - unseen_cost)) + pull * (dx * dx + dy * dy);
        }
        costs[y * STRIDE + SIDE] = far;
    }
}

PP_WIDE static void add_costs(const context *c, const pp_node *node, float length, int reach,
                              float *restrict costs)
{
    if (c->spacing == 1)
        add_costs_spaced(c, node, length, 1, reach, costs);
    else
        add_costs_spaced(c, node, length, 2, reach, costs);
}

/* How many rows of states on either side are worth a look; -1 if the pen cannot be down. */
static int reach_of(const context *c, const pp_node *node)
{
    int reach = (int)fminf(REACH, 1 + 2.5F * deviation_of(c, node) / (float)c->spacing);
    pp_spot guess = pp_spot_add(node->spot, node->bias);
    bool possible = pp_is_inside(&c->page->fresh, guess, (float)(STRIDE * c->spacing)) &&
                    pp_page_may_have_ink(c->page, guess, (float)(reach * c->spacing + PP_CELL), node->time);
    return possible ? reach : -1;
}

/* The cheapest way into each state, one axis after the other. `costs` has two spare rows on either side. */
PP_WIDE static void advance(float *restrict costs, float from_air, int reach, uint8_t *restrict ways)
{
    int first = (REACH - reach) * STRIDE, end = STATES - first;
    float across[STATES + 2 * STRIDE];
    int sideways[STATES + 2 * STRIDE];
    for (int i = first - STRIDE; i < end + STRIDE; i++) {
        float left = costs[i - 1] + sidestep_cost, right = costs[i + 1] + sidestep_cost,
              side = PP_MIN(left, right);
        sideways[STRIDE + i] = costs[i] <= side ? 1 : left < right ? 0 : 2;
        across[STRIDE + i] = PP_MIN(costs[i], side);
    }
    for (int i = first; i < end; i++) {
        float up = across[i] + sidestep_cost, level = across[STRIDE + i],
              down = across[2 * STRIDE + i] + sidestep_cost;
        int by_up = sideways[i], by_level = 3 + sideways[STRIDE + i], by_down = 6 + sideways[2 * STRIDE + i];
        float side = PP_MIN(up, down), best = PP_MIN(level, side);
        int way = level <= side ? by_level : up < down ? by_up : by_down;
        ways[i] = (uint8_t)(from_air < best ? FROM_AIR : way);
        costs[i] = PP_MIN(best, from_air);
    }
}

PP_WIDE static int cheapest(const float *costs, int reach)
{
    int state = (REACH - reach) * STRIDE, end = STATES - state;
    float least = far;
#pragma omp simd reduction(min : least)
    for (int i = state; i < end; i++)
        least = PP_MIN(least, costs[i]);
    int found = state;
#pragma omp simd reduction(max : found)
    for (int i = state; i < end; i++)
        found = PP_MAX(found, costs[i] == least ? i : 0);
    return found;
}

typedef struct {
    uint8_t ways[STATES];
    int into_air; /* the state before, if the pen is now in the air */
} trail;

static void search(const context *c, pp_node *nodes, size_t count, bool continued, trail *trails)
{
    float padded[STATES + 4 * STRIDE], *costs = padded + 2 * STRIDE, air = 0;
    int reach = REACH;
    for (size_t i = 0; i < PP_COUNT(padded); i++)
        padded[i] = far;
    if (continued && nodes[0].down) {
        int x = pp_nearest(nodes[0].shift.x / (float)c->spacing),
            y = pp_nearest(nodes[0].shift.y / (float)c->spacing);
        costs[PP_CLAMP(y + REACH, 0, SIDE - 1) * STRIDE + PP_CLAMP(x + REACH, 0, SIDE - 1)] = 0;
        air = switch_cost;
    }
    for (size_t n = continued; n < count; n++) {
        int best = cheapest(costs, reach), former = reach;
        reach = reach_of(c, &nodes[n]);
        float lifted = costs[best] + switch_cost;
        if (reach >= 0) {
            /* A pen slows down to land. */
            advance(costs, air + switch_cost * (1 + 1.3F * nodes[n].haste), reach, trails[n].ways);
            add_costs(c, &nodes[n], n ? length_before(c, &nodes[n]) : 1, reach, costs);
        }
        for (int i = (REACH - former) * STRIDE; i < (REACH - reach) * STRIDE; i++)
            costs[i] = costs[STATES - 1 - i] = far;
        trails[n].into_air = lifted < air ? best : AIR;
        air = fminf(air, lifted);
    }
    int state = cheapest(costs, reach);
    state = costs[state] < air ? state : AIR;
    for (size_t n = count; n-- > (size_t)continued;) {
        pp_node *node = &nodes[n];
        int column = state % STRIDE - REACH, row = state / STRIDE - REACH,
            way = state == AIR ? STAY : trails[n].ways[state];
        node->down = state != AIR;
        node->shift = (pp_spot){0, 0};
        if (node->down)
            node->shift = (pp_spot){(float)(column * c->spacing), (float)(row * c->spacing)};
        state = state == AIR      ? trails[n].into_air
                : way == FROM_AIR ? AIR
                                  : state + (way / 3 - 1) * STRIDE + way % 3 - 1;
    }
}

static pp_spot heading_of(const pp_node *nodes, size_t count, size_t n)
{
    return pp_spot_unit(pp_spot_sub(nodes[PP_MIN(n + 1, count - 1)].spot, nodes[n - (n > 0)].spot));
}

/* Moves a node to the middle of the line that it is on. */
static void centre_on_line(const context *c, pp_node *node, pp_spot heading)
{
    enum { HALF = 4 };
    pp_spot across = pp_spot_scale((pp_spot){-heading.y, heading.x}, 0.6F * c->unit);
    float profile[2 * HALF + 1], mass = 0, moment = 0;
    pp_sample(&c->page->fresh,
              pp_placement_at((pp_placement){pp_node_place(node), across}, (pp_spot){-HALF, 0}), 2 * HALF + 1,
              1, profile);
    float floor = fmaxf(0.5F * profile[HALF], fmaxf(profile[0], profile[2 * HALF]));
    for (int i = -HALF; i <= HALF; i++) {
        float above = fmaxf(0, profile[HALF + i] - floor);
        mass += above;
        moment += above * (float)i;
    }
    node->shift = pp_spot_add(node->shift, pp_spot_scale(across, moment / (mass + 1)));
}

static void smooth_shifts(const context *c, pp_node *nodes, size_t first, size_t count)
{
    for (size_t n = first; n < count; n++)
        if (nodes[n].down)
            centre_on_line(c, &nodes[n], heading_of(nodes, count, n));
    for (int round = 0; round < 4; round++) {
        pp_spot previous = nodes[0].shift;
        for (size_t n = 1; n < count; n++) {
            pp_spot own = nodes[n].shift;
            pp_spot before = nodes[n - 1].down ? previous : own,
                    after = n + 1 < count && nodes[n + 1].down ? nodes[n + 1].shift : own;
            if (nodes[n].down)
                nodes[n].shift = pp_spot_mix(own, pp_spot_mix(before, after, 0.5F), 0.5F);
            previous = own;
        }
    }
}

/* Normal equations for the bias. A line shows only the error across it. */
typedef struct {
    float xx, xy, yy, x, y;
} bias_sums;

static bias_sums add_sums(bias_sums sums, float fade, bias_sums more)
{
    return (bias_sums){fade * sums.xx + more.xx, fade * sums.xy + more.xy, fade * sums.yy + more.yy,
                       fade * sums.x + more.x, fade * sums.y + more.y};
}

static bias_sums bias_shown(const context *c, const pp_node *nodes, size_t count, size_t n, bool continued)
{
    const pp_node *node = &nodes[n];
    if (n == 0 && continued)
        return (bias_sums){10, 0, 10, 10 * node->bias.x, 10 * node->bias.y};
    if (n == 0 || !node->down)
        return (bias_sums){0};
    pp_spot across = pp_spot_turn(heading_of(nodes, count, n), (pp_spot){0, 1});
    float weight = pp_spot_distance(node->spot, node[-1].spot) / deviation_of(c, node) * c->habits.scatter /
                   c->unit / (1 + node->haste);
    float miss = weight * pp_spot_dot(across, pp_spot_add(node->bias, node->shift));
    return (bias_sums){weight * across.x * across.x, weight * across.x * across.y,
                       weight * across.y * across.y, miss * across.x, miss * across.y};
}

/* Moves what neighbouring nodes have in common from their shifts to their biases. */
static void separate_bias(const context *c, pp_node *nodes, size_t count, bool continued, bias_sums *so_far)
{
    const float seconds = 0.25F, firmness = 4;
    for (size_t n = 0; n < count; n++) {
        bias_sums shown = bias_shown(c, nodes, count, n, continued);
        so_far[n] =
            n ? add_sums(so_far[n - 1], 1 / (1 + (float)(nodes[n].time - nodes[n - 1].time) / seconds), shown)
              : shown;
    }
    bias_sums later = {0};
    for (size_t n = count; n-- > (size_t)continued;) {
        pp_node *node = &nodes[n];
        float fade = n + 1 < count ? 1 / (1 + (float)(node[1].time - node->time) / seconds) : 0;
        bias_sums all = add_sums(later, fade, so_far[n]);
        later = add_sums(later, fade, bias_shown(c, nodes, count, n, continued));
        float xx = all.xx + firmness, yy = all.yy + firmness;
        pp_spot bias = pp_spot_scale((pp_spot){yy * all.x - all.xy * all.y, xx * all.y - all.xy * all.x},
                                     1 / (xx * yy - all.xy * all.xy));
        if (node->down)
            node->shift = pp_spot_sub(pp_spot_add(node->bias, node->shift), bias);
        node->bias = bias;
    }
}

/* How far the tracker was from the ink, as these nodes show it, weighed against what was known. */
static pp_pen_habits measure_scatter(const context *c, pp_pen_habits known, const pp_node *nodes,
                                     size_t count, double *misses)
{
    size_t found = 0;
    for (const pp_node *node = nodes; node < nodes + count; node++)
        if (node->down && node->at_frame)
            misses[found++] = pp_spot_length(node->shift) / (1 + node->haste);
    if (found < 6)
        return known;
    float scatter = fmaxf(0.35F * c->unit, 1.3F * (float)pp_quantile(misses, found, 0.75));
    known.frames = fminf(known.frames, 30) + (float)found;
    known.scatter += (scatter - known.scatter) * (float)found / known.frames;
    return known;
}

bool pp_lay_on_ink(const pp_page *page, const pp_scene *scene, pp_node *nodes, size_t count, bool continued,
                   pp_pen_habits *habits, pp_error *error)
{
    if (habits->frames == 0)
        habits->scatter = 2.5F * scene->unit;
    context c = {.page = page, .spacing = scene->unit < 1.6F ? 1 : 2, .unit = scene->unit, .habits = *habits};
    trail *trails = pp_alloc(count, sizeof *trails, error);
    double *misses = pp_alloc(count, sizeof *misses, error);
    bias_sums *sums = pp_alloc(count, sizeof *sums, error);
    bool good = trails && misses && sums;
    for (int round = 0; good && round < 3; round++) {
        float assumed = c.habits.scatter;
        /* The first round has the bias to find as well. */
        if (round == 0 && habits->frames > 0)
            c.habits.scatter = 1.5F * assumed;
        search(&c, nodes, count, continued, trails);
        smooth_shifts(&c, nodes, continued, count);
        separate_bias(&c, nodes, count, continued, sums);
        c.habits = measure_scatter(&c, *habits, nodes, count, misses);
        if (round > 0 && fabsf(logf(c.habits.scatter / assumed)) < 0.3F)
            break;
    }
    *habits = c.habits;
    free(trails);
    free(misses);
    free(sums);

    return good;
}

static pp_spot beyond(pp_spot move, float least)
{
    return pp_spot_scale(move, fmaxf(0, 1 - least * least / (pp_spot_dot(move, move) + 1e-6F)));
}

void pp_correct_path(pp_node *nodes, size_t count, bool continued, float unit)
{
    for (pp_node *node = nodes + continued; node < nodes + count; node++) {
        node->correction = pp_spot_add(beyond(node->bias, 0.3F * unit), beyond(node->shift, 0.7F * unit));
        if (node > nodes)
            node->correction =
                pp_spot_mix(node[-1].correction, node->correction,
                            PP_CLAMP(2 * pp_spot_distance(node->spot, node[-1].spot) / unit - 0.3F, 0, 1));
    }
}

float pp_change_evidence(const pp_page *page, const pp_node *node, const pp_pen_habits *habits)
{
    pp_spot spot = pp_node_place(node);
    if (pp_page_view(page, spot, node->time) == PP_UNSEEN)
        return NAN;
    float darkness = fminf(1, pp_sample_at(&page->fresh, spot) / fmaxf(habits->darkness, 1));
    return node->down ? 0.82F + 0.18F * darkness : 0.18F * darkness;
}

float pp_ring_evidence(const pp_page *page, const pp_scene *scene, const pp_node *node)
{
    enum { POINTS = 16 };
    pp_spot spot = node->spot;
    if (pp_page_view(page, spot, node->time) == PP_UNSEEN)
        return NAN;
    double ring[POINTS];
    for (int i = 0; i < POINTS; i++) {
        float angle = (float)(2 * PP_PI * i / POINTS);
        ring[i] = pp_sample_at(
            &page->now,
            pp_spot_add(spot, pp_spot_scale((pp_spot){cosf(angle), sinf(angle)}, 5 * scene->unit)));
    }
    double excess =
        (pp_sample_at(&page->now, spot) - pp_mean(ring, POINTS)) / (pp_deviation(ring, POINTS) + 0.5);
    return (float)(0.5 * erfc(-excess / sqrt(2)));
}
