#include "vision/inkpath.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/stats.h"
#include "vision/inksearch.h"

static pp_spot heading_of(const pp_node *nodes, size_t count, size_t n)
{
    return pp_spot_unit(pp_spot_sub(nodes[PP_MIN(n + 1, count - 1)].spot, nodes[n - (n > 0)].spot));
}

/* Moves a node to the middle of the line that it is on. */
static void centre_on_line(const pp_ink_search *search, pp_node *node, pp_spot heading)
{
    enum { HALF = 4 };
    pp_spot across = pp_spot_scale((pp_spot){-heading.y, heading.x}, 0.6F * search->unit);
    float profile[2 * HALF + 1], mass = 0, moment = 0;
    pp_sample(&search->page->fresh,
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

static void smooth_shifts(const pp_ink_search *search, pp_node *nodes, size_t first, size_t count)
{
    for (size_t n = first; n < count; n++)
        if (nodes[n].down)
            centre_on_line(search, &nodes[n], heading_of(nodes, count, n));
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

static bias_sums bias_shown(const pp_ink_search *search, const pp_node *nodes, size_t count, size_t n,
                            bool continued)
{
    const pp_node *node = &nodes[n];
    if (n == 0 && continued)
        return (bias_sums){10, 0, 10, 10 * node->bias.x, 10 * node->bias.y};
    if (n == 0 || !node->down)
        return (bias_sums){0};
    pp_spot across = pp_spot_turn(heading_of(nodes, count, n), (pp_spot){0, 1});
    float weight = pp_spot_distance(node->spot, node[-1].spot) / pp_node_deviation(search, node) *
                   search->habits.scatter / search->unit / (1 + node->haste);
    float miss = weight * pp_spot_dot(across, pp_spot_add(node->bias, node->shift));
    return (bias_sums){weight * across.x * across.x, weight * across.x * across.y,
                       weight * across.y * across.y, miss * across.x, miss * across.y};
}

/* Moves what neighbouring nodes have in common from their shifts to their biases. */
static void separate_bias(const pp_ink_search *search, pp_node *nodes, size_t count, bool continued,
                          bias_sums *so_far)
{
    const float seconds = 0.25F, firmness = 4;
    for (size_t n = 0; n < count; n++) {
        bias_sums shown = bias_shown(search, nodes, count, n, continued);
        so_far[n] =
            n ? add_sums(so_far[n - 1], 1 / (1 + (float)(nodes[n].time - nodes[n - 1].time) / seconds), shown)
              : shown;
    }
    bias_sums later = {0};
    for (size_t n = count; n-- > (size_t)continued;) {
        pp_node *node = &nodes[n];
        float fade = n + 1 < count ? 1 / (1 + (float)(node[1].time - node->time) / seconds) : 0;
        bias_sums all = add_sums(later, fade, so_far[n]);
        later = add_sums(later, fade, bias_shown(search, nodes, count, n, continued));
        float xx = all.xx + firmness, yy = all.yy + firmness;
        pp_spot bias = pp_spot_scale((pp_spot){yy * all.x - all.xy * all.y, xx * all.y - all.xy * all.x},
                                     1 / (xx * yy - all.xy * all.xy));
        if (node->down)
            node->shift = pp_spot_sub(pp_spot_add(node->bias, node->shift), bias);
        node->bias = bias;
    }
}

/* How far the tracker was from the ink, as these nodes show it, weighed against what was known. */
static pp_pen_habits measure_scatter(const pp_ink_search *search, pp_pen_habits known, const pp_node *nodes,
                                     size_t count, double *misses)
{
    size_t found = 0;
    for (const pp_node *node = nodes; node < nodes + count; node++)
        if (node->down && node->at_frame)
            misses[found++] = pp_spot_length(node->shift) / (1 + node->haste);
    if (found < 6)
        return known;
    float scatter = fmaxf(0.35F * search->unit, 1.3F * (float)pp_quantile(misses, found, 0.75));
    known.frames = fminf(known.frames, 30) + (float)found;
    known.scatter += (scatter - known.scatter) * (float)found / known.frames;
    return known;
}

bool pp_lay_on_ink(const pp_page *page, const pp_scene *scene, pp_node *nodes, size_t count, bool continued,
                   pp_pen_habits *habits, pp_error *error)
{
    if (habits->frames == 0)
        habits->scatter = 2.5F * scene->unit;
    pp_ink_search search = {
        .page = page, .spacing = scene->unit < 1.6F ? 1 : 2, .unit = scene->unit, .habits = *habits};

    double *misses = pp_alloc(count, sizeof *misses, error);
    bias_sums *sums = pp_alloc(count, sizeof *sums, error);
    bool good = misses && sums;
    for (int round = 0; good && round < 3; round++) {
        float assumed = search.habits.scatter;
        /* The first round has the bias to find as well. */
        if (round == 0 && habits->frames > 0)
            search.habits.scatter = 1.5F * assumed;
        good = pp_search_ink(&search, nodes, count, continued, error);
        smooth_shifts(&search, nodes, continued, count);
        separate_bias(&search, nodes, count, continued, sums);
        search.habits = measure_scatter(&search, *habits, nodes, count, misses);
        if (round > 0 && fabsf(logf(search.habits.scatter / assumed)) < 0.3F)
            break;
    }
    *habits = search.habits;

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
