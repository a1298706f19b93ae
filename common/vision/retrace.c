#include "vision/retrace.h"

#include "base/memory.h"

/* In units: how near another pass must be, and how far along the path, to account for a node's ink. */
static const float same_ink = 1.5F, other_pass = 3;

typedef struct {
    size_t first, last;
    float length;
} stroke;

typedef struct {
    pp_node *nodes;
    size_t count;
    float *along; /* the path's length up to each node */
    const pp_drawn_ink *drawn;
    float unit;
    double dwell; /* how long a pen that rests at a stroke's end is taken to be down */
} path;

void pp_drawn_ink_add(pp_drawn_ink *drawn, const pp_node *node)
{
    if (node->down && node->haste < 1.5F)
        drawn->spots[drawn->count++ % PP_COUNT(drawn->spots)] = pp_node_place(node);
}

bool pp_drawn_ink_is_near(const pp_drawn_ink *drawn, pp_spot spot, float distance)
{
    for (size_t i = 0; i < PP_MIN(drawn->count, PP_COUNT(drawn->spots)); i++)
        if (pp_spot_distance(drawn->spots[i], spot) < distance)
            return true;
    return false;
}

/* `strictly` is for a stroke's ends, where its own other passes count too, and only those very near. */
static bool is_accounted_for(const path *p, const stroke *own, size_t index, bool strictly)
{
    pp_spot place = pp_node_place(&p->nodes[index]);
    float near = (strictly ? same_ink : 1 + same_ink * fminf(p->nodes[index].haste, 1)) * p->unit;
    for (size_t i = 0; i < p->count; i++) {
        bool elsewhere = i < own->first || i > own->last ||
                         (strictly && fabsf(p->along[i] - p->along[index]) > other_pass * p->unit);
        if (p->nodes[i].down && elsewhere && pp_spot_distance(pp_node_place(&p->nodes[i]), place) < near)
            return true;
    }
    /* The settled ink may be this very stroke, just behind. */
    if (own->first == 0 && p->along[index] < other_pass * p->unit)
        return false;
    return pp_drawn_ink_is_near(p->drawn, place, near);
}

static void lift_if_needless(const path *p, const stroke *own)
{
    size_t allowed = (own->last - own->first + 1) / 8;
    for (size_t i = own->first; i <= own->last; i++)
        if (!is_accounted_for(p, own, i, false) && allowed-- == 0)
            return;
    for (size_t i = own->first; i <= own->last; i++)
        p->nodes[i].down = false;
}

/* Lifts nodes from one end of the stroke, `step` being 1 from its start and -1 from its end. */
static void trim(const path *p, const stroke *own, size_t from, size_t to, int step)
{
    pp_node *nodes = p->nodes;
    size_t needed = from;
    for (; nodes[needed].down && is_accounted_for(p, own, needed, true); needed += (size_t)step) {
        nodes[needed].down = false;
        if (needed == to)
            return;
    }
    size_t moving = needed;
    while (moving != to && nodes[moving].down &&
           pp_spot_distance(pp_node_place(&nodes[moving]), pp_node_place(&nodes[needed])) < 0.8F * p->unit)
        moving += (size_t)step;
    if (!nodes[moving].down)
        return;
    double edge = nodes[moving == to ? needed : moving].time - step * p->dwell;
    for (size_t i = from; i != moving; i += (size_t)step)
        nodes[i].down = (nodes[i].time - edge) * step >= 0 && (nodes[i].down || nodes[i].haste < 0.5F);
}

static int by_length(const void *a, const void *b)
{
    const stroke *first = a, *second = b;
    return first->length != second->length ? (first->length > second->length) * 2 - 1
                                           : (first->first < second->first) * 2 - 1;
}

bool pp_lift_retraces(pp_node *nodes, size_t count, bool continued, bool open_end, const pp_drawn_ink *drawn,
                      const pp_scene *scene, pp_error *error)
{
    path p = {nodes, count,       pp_alloc(count, sizeof *p.along, error),
              drawn, scene->unit, fmin(0.05, 1.5 * scene->interval)};
    stroke *strokes = pp_alloc(count, sizeof *strokes, error);
    bool good = p.along && strokes;
    size_t found = 0;
    for (size_t i = 0; good && i < count; i++) {
        p.along[i] =
            i ? p.along[i - 1] + pp_spot_distance(pp_node_place(&nodes[i]), pp_node_place(&nodes[i - 1])) : 0;
        if (nodes[i].down && (i == 0 || !nodes[i - 1].down))
            strokes[found++].first = i;
        if (nodes[i].down) {
            strokes[found - 1].last = i;
            strokes[found - 1].length = p.along[i] - p.along[strokes[found - 1].first];
        }
    }
    /* Where two strokes share ink, the shorter gives way. */
    if (good)
        qsort(strokes, found, sizeof *strokes, by_length);
    for (size_t i = 0; i < found; i++) {
        const stroke *s = &strokes[i];
        bool settled_start = continued && s->first == 0;
        if (!settled_start) {
            lift_if_needless(&p, s);
            trim(&p, s, s->first, s->last, 1);
        }
        if ((!open_end || s->last + 1 < count) && s->last >= s->first + settled_start)
            trim(&p, s, s->last, s->first + settled_start, -1);
    }
    for (size_t i = continued; i < count; i++)
        nodes[i].shift = nodes[i].down ? nodes[i].shift : (pp_spot){0, 0};
    free(p.along);
    free(strokes);
    return good;
}
