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
static const float bare_cost = 1, ink_cost = -0.7F, retraced_cost = -0.08F, old_cost = 0.1F,
                   later_cost = 0.3F, unseen_cost = 0.03F;
static const float switch_cost = 1.6F, sidestep_cost = 0.3F, far = 1e9F;
/* Time counts as length too, so that a pen which hovers off the ink is lifted. */
static const float units_in_second = 20;

typedef struct {
    const pp_page *page;
    int spacing; /* pixels between states */
    float unit, usual_ink;
} context;

static bool has_room(const context *c, pp_spot spot)
{
    return pp_is_inside(&c->page->fresh, spot, (float)((REACH + 3) * c->spacing));
}

static ptrdiff_t first_pixel(const context *c, pp_spot spot)
{
    return (pp_nearest(spot.y) - REACH * c->spacing) * c->page->fresh.stride + pp_nearest(spot.x) -
           REACH * c->spacing;
}

static float length_before(const context *c, const pp_node *node)
{
    return pp_spot_distance(node->spot, node[-1].spot) / c->unit +
           units_in_second * (float)(node->time - node[-1].time);
}

PP_INLINE void add_costs_spaced(const context *c, const pp_node *node, float length, int spacing,
                                float *restrict costs)
{
    const pp_page *page = c->page;
    float then = pp_page_time(page, node->time), per_ink = 1 / c->usual_ink,
          faintest = pp_page_faintest(page);
    float per_full = 1 / fmaxf(0.45F * c->usual_ink, 1.5F * faintest), noise = page->noise;
    float pull = (0.1F * length + (node->at_frame ? 0.2F : 0)) / (node->deviation * node->deviation);
    float seen = pp_page_view(page, node->spot) != PP_UNSEEN;
    pp_spot fraction = {node->spot.x - rintf(node->spot.x), node->spot.y - rintf(node->spot.y)};
    ptrdiff_t at = first_pixel(c, node->spot);
    for (int y = 0; y < SIDE; y++, at += spacing * page->fresh.stride, costs += STRIDE) {
        const uint8_t *restrict fresh = page->fresh.pixels + at, *restrict before = page->before.pixels + at;
        const float *restrict born = page->born + at, *restrict blank = page->blank + at;
        float dy = (float)((y - REACH) * spacing) - fraction.y;
#pragma omp simd
        for (int x = 0; x < STRIDE; x++) {
            float gain = fresh[x * spacing], dx = (float)((x - REACH) * spacing) - fraction.x;
            float full = PP_MIN(gain * per_full, 1.0F),
                  printed = PP_CLAMP(((float)before[x * spacing] - 2 * noise) * per_full, 0.0F, 1.0F);
            float inked = born[x * spacing] < then ? retraced_cost : ink_cost;
            inked = blank[x * spacing] > then ? later_cost : inked;
            float plain = bare_cost + printed * (old_cost - bare_cost);
            float cost = plain + full * (inked - plain) + 0.3F * full * (1 - PP_MIN(gain * per_ink, 1.3F));
            costs[x] += length * (unseen_cost + seen * (cost - unseen_cost)) + pull * (dx * dx + dy * dy);
        }
        costs[SIDE] = far;
    }
}

PP_WIDE static void add_costs(const context *c, const pp_node *node, float length, float *restrict costs)
{
    if (!has_room(c, node->spot))
        for (int i = 0; i < STATES; i++)
            costs[i] = far;
    else if (c->spacing == 1)
        add_costs_spaced(c, node, length, 1, costs);
    else
        add_costs_spaced(c, node, length, 2, costs);
}

/* The cheapest way into each state, one axis after the other. `costs` has a spare row on either side. */
PP_WIDE static void advance(float *restrict costs, float from_air, uint8_t *restrict ways)
{
    float across[STATES + 2 * STRIDE];
    int sideways[STATES + 2 * STRIDE];
    for (int i = 0; i < STRIDE; i++) {
        across[i] = across[STATES + STRIDE + i] = far;
        sideways[i] = sideways[STATES + STRIDE + i] = 1;
    }
    for (int i = 0; i < STATES; i++) {
        float left = costs[i - 1] + sidestep_cost, right = costs[i + 1] + sidestep_cost,
              side = PP_MIN(left, right);
        sideways[STRIDE + i] = costs[i] <= side ? 1 : left < right ? 0 : 2;
        across[STRIDE + i] = PP_MIN(costs[i], side);
    }
    for (int i = 0; i < STATES; i++) {
        float up = across[i] + sidestep_cost, level = across[STRIDE + i],
              down = across[2 * STRIDE + i] + sidestep_cost;
        int by_up = sideways[i], by_level = 3 + sideways[STRIDE + i], by_down = 6 + sideways[2 * STRIDE + i];
        float side = PP_MIN(up, down), best = PP_MIN(level, side);
        int way = level <= side ? by_level : up < down ? by_up : by_down;
        ways[i] = (uint8_t)(from_air < best ? FROM_AIR : way);
        costs[i] = PP_MIN(best, from_air);
    }
}

PP_WIDE static int cheapest(const float *costs)
{
    float least = far;
#pragma omp simd reduction(min : least)
    for (int i = 0; i < STATES; i++)
        least = PP_MIN(least, costs[i]);
    int state = 0;
    while (state < STATES - 1 && costs[state] > least)
        state++;
    return state;
}

typedef struct {
    uint8_t ways[STATES];
    int into_air; /* the state before, if the pen is now in the air */
} trail;

static void search(const context *c, pp_node *nodes, size_t count, bool continued, trail *trails)
{
    float padded[STATES + 2 * STRIDE], *costs = padded + STRIDE, air = 0;
    for (size_t i = 0; i < PP_COUNT(padded); i++)
        padded[i] = far;
    if (continued && nodes[0].down) {
        int x = pp_nearest(nodes[0].shift.x / (float)c->spacing),
            y = pp_nearest(nodes[0].shift.y / (float)c->spacing);
        costs[PP_CLAMP(y + REACH, 0, SIDE - 1) * STRIDE + PP_CLAMP(x + REACH, 0, SIDE - 1)] = 0;
        air = switch_cost;
    }
    for (size_t n = continued; n < count; n++) {
        int best = cheapest(costs);
        float lifted = costs[best] + switch_cost;
        advance(costs, air + switch_cost, trails[n].ways);
        trails[n].into_air = lifted < air ? best : AIR;
        air = fminf(air, lifted);
        add_costs(c, &nodes[n], n ? length_before(c, &nodes[n]) : 1, costs);
    }
    int state = cheapest(costs);
    state = costs[state] < air ? state : AIR;
    for (size_t n = count; n-- > (size_t)continued;) {
        pp_node *node = &nodes[n];
        int column = state % STRIDE - REACH, row = state / STRIDE - REACH,
            way = state == AIR ? STAY : trails[n].ways[state];
        node->down = state != AIR;
        node->shift = (pp_spot){0, 0};
        if (node->down)
            node->shift = pp_spot_sub((pp_spot){rintf(node->spot.x) + (float)(column * c->spacing),
                                                rintf(node->spot.y) + (float)(row * c->spacing)},
                                      node->spot);
        state = state == AIR      ? trails[n].into_air
                : way == FROM_AIR ? AIR
                                  : state + (way / 3 - 1) * STRIDE + way % 3 - 1;
    }
}

/* The darkness of this pen's line: what the darker of the inked places along the path have. */
static bool update_usual_ink(const context *c, const pp_node *nodes, size_t count, float *usual_ink,
                             pp_error *error)
{
    double *peaks = pp_alloc(count, sizeof *peaks, error);
    if (!peaks)
        return false;
    size_t inked = 0;
    for (size_t n = 0; n < count; n++) {
        int peak = 0;
        for (int y = -2; has_room(c, nodes[n].spot) && y <= 2; y++)
            for (int x = -2; x <= 2; x++)
                peak = PP_MAX(peak, pp_image_row(&c->page->fresh,
                                                 (int)nodes[n].spot.y +
                                                     y * c->spacing)[(int)nodes[n].spot.x + x * c->spacing]);
        if ((float)peak > 1.5F * pp_page_faintest(c->page))
            peaks[inked++] = peak;
    }
    if (inked)
        *usual_ink += ((float)pp_quantile(peaks, inked, 0.6) - *usual_ink) *
                      (*usual_ink > 0 ? (float)inked / (float)(inked + 200) : 1);
    free(peaks);
    return true;
}

/* Moves a node to the middle of the line that it is on. */
static void centre_on_line(const context *c, pp_node *node, pp_spot heading)
{
    enum { HALF = 4 };
    pp_spot across = pp_spot_scale((pp_spot){-heading.y, heading.x}, 0.6F * c->unit);
    float profile[2 * HALF + 1], mass = 0, moment = 0;
    pp_sample(
        &c->page->fresh,
        pp_placement_at((pp_placement){pp_spot_add(node->spot, node->shift), across}, (pp_spot){-HALF, 0}),
        2 * HALF + 1, 1, profile);
    float floor = fmaxf(0.5F * profile[HALF], fmaxf(profile[0], profile[2 * HALF]));
    for (int i = -HALF; i <= HALF; i++) {
        float above = fmaxf(0, profile[HALF + i] - floor);
        mass += above;
        moment += above * (float)i;
    }
    node->shift = pp_spot_add(node->shift, pp_spot_scale(across, moment / (mass + 1)));
}

/* The tracker is finer than the page's pixels, so small shifts are dropped. */
static void smooth_shifts(const context *c, pp_node *nodes, size_t first, size_t count)
{
    for (size_t n = first; n < count; n++)
        if (nodes[n].down)
            centre_on_line(
                c, &nodes[n],
                pp_spot_unit(pp_spot_sub(nodes[PP_MIN(n + 1, count - 1)].spot, nodes[n - (n > 0)].spot)));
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
    for (size_t n = first; n < count; n++)
        nodes[n].shift = pp_spot_scale(
            nodes[n].shift,
            fmaxf(0, 1 - 0.6F * c->unit * c->unit / (pp_spot_dot(nodes[n].shift, nodes[n].shift) + 1e-6F)));
}

bool pp_lay_on_ink(const pp_page *page, const pp_scene *scene, pp_node *nodes, size_t count, bool continued,
                   float *usual_ink, pp_error *error)
{
    context c = {.page = page, .spacing = scene->unit < 1.6F ? 1 : 2, .unit = scene->unit};
    trail *trails = pp_alloc(count, sizeof *trails, error);
    if (!trails || !update_usual_ink(&c, nodes, count, usual_ink, error)) {
        free(trails);
        return false;
    }
    c.usual_ink = fmaxf(*usual_ink, 2 * pp_page_faintest(page));
    search(&c, nodes, count, continued, trails);
    free(trails);
    smooth_shifts(&c, nodes, continued, count);
    for (pp_node *node = nodes + continued; node < nodes + count; node++) {
        pp_spot spot = pp_spot_add(node->spot, node->shift);
        float darkness = fminf(1, pp_sample_at(&page->fresh, spot) / c.usual_ink);
        node->ink = node->down ? 0.8F + 0.2F * darkness : 0.2F * darkness;
        if (pp_page_view(page, spot) == PP_UNSEEN)
            node->ink = NAN;
    }
    return true;
}

float pp_ring_evidence(const pp_page *page, const pp_scene *scene, pp_spot spot)
{
    enum { POINTS = 16 };
    if (pp_page_view(page, spot) == PP_UNSEEN)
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
