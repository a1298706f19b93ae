#include "vision/inksearch.h"

#include "base/memory.h"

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
static const float bare_cost = 1.5F, glimpsed_bare_cost = 0.45F, ink_cost = -0.7F;
static const float retraced_cost = -0.03F, later_cost = 0.4F, old_cost = 0.05F, unseen_cost = 0.03F;
static const float switch_cost = 1.2F, sidestep_cost = 0.3F, far = 1e9F;
/* A point is off a line, or in its middle, at these shares of the darkest beside it. */
static const float off_line = 0.65F, mid_line = 0.92F;
/* Time counts as length too, so that a pen which hovers off the ink is lifted. */
static const float units_in_second = 10;

static float length_before(const pp_ink_search *search, const pp_node *node)
{
    return pp_spot_distance(node->spot, node[-1].spot) / search->unit +
           units_in_second * (float)(node->time - node[-1].time);
}

/* The fresh ink round a node, between pixels, and the darkest beside each point of it. */
typedef struct {
    float gain[SIDE + 2][STRIDE + 8], widest[SIDE + 2][STRIDE];
} ink_patch;

PP_INLINE void cut_patch(const pp_page *page, pp_spot spot, int spacing, int reach, int first, int end,
                         ink_patch *patch)
{
    int left = (int)spot.x, top = (int)spot.y;
    float right = spot.x - (float)left, down = spot.y - (float)top;
    for (int y = REACH - reach; y <= REACH + reach + 2; y++) {
        const uint8_t *upper =
            pp_image_row(&page->fresh, top + (y - REACH - 1) * spacing) + left - (REACH + 1) * spacing;
        const uint8_t *lower = upper + page->fresh.stride;
        float *restrict gain = patch->gain[y];
#pragma omp simd
        for (int x = first; x < end + 8; x++) {
            int at = x * spacing;
            gain[x] = (1 - down) * ((1 - right) * (float)upper[at] + right * (float)upper[at + 1]) +
                      down * ((1 - right) * (float)lower[at] + right * (float)lower[at + 1]);
        }
        for (int x = first; x < end; x++)
            patch->widest[y][x] = PP_MAX(gain[x + 1], PP_MAX(gain[x], gain[x + 2]));
    }
}

PP_INLINE void add_costs_spaced(const pp_ink_search *search, const pp_node *node, float length, int spacing,
                                int reach, int first, int end, float *restrict costs)
{
    const pp_page *page = search->page;
    pp_spot guess = pp_spot_add(node->spot, node->bias);
    ink_patch patch;
    cut_patch(page, guess, spacing, reach, first, end, &patch);
    float then = pp_page_time(page, node->time), noise = page->noise,
          deviation = pp_node_deviation(search, node);
    float per_full = 1 / fmaxf(0.35F * search->habits.darkness, 1.5F * pp_page_faintest(page));
    float pull = (0.2F * length + (node->at_frame ? 0.2F : 0)) / (deviation * deviation);
    pp_view view = pp_page_view(page, guess, node->time);
    float seen = view != PP_UNSEEN;
    float on_paper = view == PP_WELL_SEEN ? bare_cost : glimpsed_bare_cost;
    /* A hasty guess finds some ink by chance. */
    float on_ink = ink_cost / (1 + 0.5F * node->haste);
    for (int y = REACH - reach; y <= REACH + reach; y++) {
        ptrdiff_t at = (pp_nearest(guess.y) + (y - REACH) * spacing) * page->fresh.stride +
                       pp_nearest(guess.x) - REACH * spacing;
        const uint8_t *restrict before = page->before.pixels + at;
        const float *restrict born = page->born + at, *restrict blank = page->blank + at;
        float dy = (float)((y - REACH) * spacing);
#pragma omp simd
        for (int x = first; x < end; x++) {
            float gain = patch.gain[y + 1][x + 1], dx = (float)((x - REACH) * spacing);
            float darkest =
                PP_MAX(patch.widest[y + 1][x], PP_MAX(patch.widest[y][x], patch.widest[y + 2][x]));
            float central =
                PP_CLAMP((gain / (darkest + 1) - off_line) * (1 / (mid_line - off_line)), 0.0F, 1.0F);
            float full = PP_MIN(gain * per_full, 1.0F) * central;
            float printed = PP_CLAMP(((float)before[x * spacing] - 2 * noise) * per_full, 0.0F, 1.0F);
            float inked = born[x * spacing] < then ? retraced_cost : on_ink;
            inked = blank[x * spacing] > then ? later_cost : inked;
            float plain = on_paper + printed * (old_cost - on_paper), cost = plain + full * (inked - plain);
            costs[y * STRIDE + x] +=
                length * (unseen_cost + seen * (cost - unseen_cost)) + pull * (dx * dx + dy * dy);
        }
        for (int x = 0; x < STRIDE; x++)
            costs[y * STRIDE + x] = x < first || x >= PP_MIN(end, SIDE) ? far : costs[y * STRIDE + x];
    }
}

PP_WIDE static void add_costs(const pp_ink_search *search, const pp_node *node, float length, int reach,
                              float *restrict costs)
{
    /* Constant arguments let each call vectorise. */
    if (search->spacing == 1 && reach <= 3)
        add_costs_spaced(search, node, length, 1, reach, REACH - 3, REACH + 5, costs);
    else if (search->spacing == 1)
        add_costs_spaced(search, node, length, 1, reach, 0, STRIDE, costs);
    else
        add_costs_spaced(search, node, length, 2, reach, 0, STRIDE, costs);
}

/* How many rows of states on either side are worth a look; -1 if the pen cannot be down. */
static int reach_of(const pp_ink_search *search, const pp_node *node)
{
    int reach = (int)fminf(REACH, 1 + 2.5F * pp_node_deviation(search, node) / (float)search->spacing);
    pp_spot guess = pp_spot_add(node->spot, node->bias);
    bool possible =
        pp_is_inside(&search->page->fresh, guess, (float)(STRIDE * search->spacing)) &&
        pp_page_may_have_ink(search->page, guess, (float)(reach * search->spacing + PP_CELL), node->time);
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

static void run_viterbi(const pp_ink_search *search, pp_node *nodes, size_t count, bool continued,
                        trail *trails)
{
    float padded[STATES + 4 * STRIDE], *costs = padded + 2 * STRIDE, air = 0;
    int reach = REACH;
    for (size_t i = 0; i < PP_COUNT(padded); i++)
        padded[i] = far;
    if (continued && nodes[0].down) {
        int x = pp_nearest(nodes[0].shift.x / (float)search->spacing),
            y = pp_nearest(nodes[0].shift.y / (float)search->spacing);
        costs[PP_CLAMP(y + REACH, 0, SIDE - 1) * STRIDE + PP_CLAMP(x + REACH, 0, SIDE - 1)] = 0;
        air = switch_cost;
    }
    for (size_t n = continued; n < count; n++) {
        int best = cheapest(costs, reach), former = reach;
        reach = reach_of(search, &nodes[n]);
        float lifted = costs[best] + switch_cost;
        if (reach >= 0) {
            /* A pen slows down to land. */
            advance(costs, air + switch_cost * (1 + 1.3F * nodes[n].haste), reach, trails[n].ways);
            add_costs(search, &nodes[n], n ? length_before(search, &nodes[n]) : 1, reach, costs);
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
            node->shift = (pp_spot){(float)(column * search->spacing), (float)(row * search->spacing)};
        state = state == AIR      ? trails[n].into_air
                : way == FROM_AIR ? AIR
                                  : state + (way / 3 - 1) * STRIDE + way % 3 - 1;
    }
}

bool pp_search_ink(const pp_ink_search *search, pp_node *nodes, size_t count, bool continued, pp_error *error)
{
    trail *trails = pp_alloc(count, sizeof *trails, error);
    if (!trails)
        return false;
    run_viterbi(search, nodes, count, continued, trails);
    free(trails);
    return true;
}
