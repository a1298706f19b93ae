#include "scan/follow.h"

#include <math.h>

#include "base/memory.h"

/* Lengths are in stroke widths, and straightness is the cosine of the pen's turn. */
static const double LONGEST_SPUR = 1.2, LONGEST_KNOT = 1.3, LONGEST_SHARED = 25, LONGEST_GAP = 4;
static const double HEADING_REACH = 4, JUNCTION_RADIUS = 0.8;
static const double STRAIGHT_THROUGH = 0.2, STRAIGHT_SHARED = 0.6, STRAIGHT_OVER_GAP = 0.85;

enum { NONE = -1, MOST_ENDS_PAIRED = 12 };

typedef struct {
    double x, y;
} vector;

/* Ends 2i and 2i + 1 belong to one passage along a branch, so `end ^ 1` is the far end. */
typedef struct {
    const pp_branch *branch;
    int node, mate, next_at_node;
    vector heading; /* into the branch */
    bool travelled;
} branch_end;

typedef struct {
    int parent, degree, first_end;
} junction;

typedef struct {
    const pp_skeleton *skeleton;
    double width;
    junction *nodes;
    branch_end *ends;
    int end_count;
} graph;

static pp_pixel pixel_from(const graph *g, int end, size_t steps)
{
    const pp_branch *branch = g->ends[end].branch;
    steps = PP_MIN(steps, branch->count - 1);
    return g->skeleton->pixels[branch->first + (end % 2 ? branch->count - 1 - steps : steps)];
}

static vector direction(pp_pixel from, pp_pixel to)
{
    double length = fmax(hypot(to.x - from.x, to.y - from.y), 1);
    return (vector){(to.x - from.x) / length, (to.y - from.y) / length};
}

static double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y;
}

static double straightness(const graph *g, int a, int b)
{
    return -dot(g->ends[a].heading, g->ends[b].heading);
}

static int degree(const graph *g, int end)
{
    return g->nodes[g->ends[end].node].degree;
}

/* Thinning bends a branch where it meets others; these pixels are left out. */
static size_t bent_pixels(const graph *g, int end)
{
    size_t most = (g->ends[end].branch->count - 1) / 2;
    return degree(g, end) > 2 ? PP_MIN((size_t)(JUNCTION_RADIUS * g->width + 0.5), most) : 0;
}

static void join(graph *g, int a, int b)
{
    g->ends[a].mate = b;
    g->ends[b].mate = a;
}

static int root(graph *g, int node)
{
    while (g->nodes[node].parent != node)
        node = g->nodes[node].parent = g->nodes[g->nodes[node].parent].parent;
    return node;
}

/* Drops the spurs that thinning grows from a rough edge, and makes one junction of those that touch. */
static void simplify(graph *g)
{
    const pp_branch *first = g->skeleton->branches, *last = first + g->skeleton->branch_count;
    for (int node = 0; node < g->skeleton->node_count; node++)
        g->nodes[node] = (junction){node, 0, NONE};
    for (const pp_branch *branch = first; branch < last; branch++)
        for (int side = 0; side < 2; side++)
            g->nodes[branch->node[side]].degree++;
    for (const pp_branch *branch = first; branch < last; branch++) {
        int junctions = (g->nodes[branch->node[0]].degree > 2) + (g->nodes[branch->node[1]].degree > 2);
        if (junctions == 2 && branch->length < LONGEST_KNOT * g->width)
            g->nodes[root(g, branch->node[0])].parent = root(g, branch->node[1]);
        else if (junctions != 1 || branch->length >= LONGEST_SPUR * g->width)
            for (int side = 0; side < 2; side++)
                g->ends[g->end_count++] = (branch_end){.branch = branch, .mate = NONE};
    }
    for (int node = 0; node < g->skeleton->node_count; node++)
        g->nodes[node].degree = 0;
    for (int i = 0; i < g->end_count; i++) {
        branch_end *end = &g->ends[i];
        end->node = root(g, end->branch->node[i % 2]);
        end->next_at_node = g->nodes[end->node].first_end;
        g->nodes[end->node].first_end = i;
        g->nodes[end->node].degree++;
    }
    for (int i = 0; i < g->end_count; i++)
        g->ends[i].heading = direction(pixel_from(g, i, bent_pixels(g, i) / 2),
                                       pixel_from(g, i, (size_t)(HEADING_REACH * g->width)));
}

/* The unpaired end at the same node that continues `end` most straightly, if it beats *best. */
static int best_partner(const graph *g, int end, double *best)
{
    int partner = NONE;
    if (degree(g, end) > MOST_ENDS_PAIRED)
        return NONE;
    for (int i = g->nodes[g->ends[end].node].first_end; i != NONE; i = g->ends[i].next_at_node)
        if (i != end && g->ends[i].mate == NONE && straightness(g, end, i) > *best) {
            *best = straightness(g, end, i);
            partner = i;
        }
    return partner;
}

static void pair_at_node(graph *g, const junction *node)
{
    for (;;) {
        double best = node->degree == 2 ? -2 : STRAIGHT_THROUGH;
        int a = NONE, b = NONE;
        for (int i = node->first_end; i != NONE; i = g->ends[i].next_at_node) {
            int partner = g->ends[i].mate == NONE ? best_partner(g, i, &best) : NONE;
            if (partner != NONE) {
                a = i;
                b = partner;
            }
        }
        if (a == NONE)
            return;
        join(g, a, b);
    }
}

static double straightness_across(const graph *g, int a, int b)
{
    vector chord = direction(pixel_from(g, a, (size_t)(HEADING_REACH * g->width)),
                             pixel_from(g, b, (size_t)(HEADING_REACH * g->width)));
    return straightness(g, a, b) - dot(g->ends[a].heading, chord) + dot(g->ends[b].heading, chord);
}

/* Adds a second passage along the branch if left-over ends run into it. */
static void share_branch(graph *g, int end)
{
    if (degree(g, end) == 1)
        end ^= 1;
    int far = end ^ 1;
    bool is_stem = degree(g, far) == 1;
    if (g->ends[end].mate == NONE || (!is_stem && g->ends[far].mate == NONE) ||
        g->ends[end].branch->length > LONGEST_SHARED * g->width)
        return;
    double near_best = STRAIGHT_SHARED, far_best = STRAIGHT_SHARED;
    int entry = best_partner(g, end, &near_best), exit = is_stem ? far : best_partner(g, far, &far_best);
    if (entry == NONE || exit == NONE || entry == exit)
        return;

    int copy = g->end_count + end % 2;
    g->end_count += 2;
    g->ends[copy] = g->ends[end];
    g->ends[copy ^ 1] = g->ends[far];
    int other_entry = g->ends[end].mate, other_exit = g->ends[far].mate;
    if (!is_stem && other_exit != end &&
        straightness_across(g, entry, other_exit) + straightness_across(g, other_entry, exit) >
            straightness_across(g, entry, exit) + straightness_across(g, other_entry, other_exit)) {
        join(g, far, exit);
        exit = other_exit;
    }
    join(g, copy, entry);
    join(g, copy ^ 1, exit);
}

typedef struct {
    pp_pixel at;
    int end;
} tip;

static int compare_tips(const void *a, const void *b)
{
    const tip *left = a, *right = b;
    return left->at.x != right->at.x ? left->at.x - right->at.x : left->end - right->end;
}

/* A fast ballpoint skips. Joins loose ends that point at each other. */
static bool bridge_gaps(graph *g, pp_error *error)
{
    tip *tips = pp_alloc(g->end_count, sizeof *tips, error);
    if (!tips)
        return false;
    int count = 0;
    for (int end = 0; end < g->end_count; end++)
        if (g->ends[end].mate == NONE)
            tips[count++] = (tip){pixel_from(g, end, 0), end};
    qsort(tips, count, sizeof *tips, compare_tips);
    for (const tip *a = tips; a < tips + count; a++) {
        double nearest = LONGEST_GAP * g->width;
        int partner = NONE;
        for (const tip *b = a + 1; b < tips + count && b->at.x - a->at.x < nearest; b++) {
            if (abs(b->at.y - a->at.y) >= nearest || g->ends[b->end].mate != NONE)
                continue;
            double gap = hypot(b->at.x - a->at.x, b->at.y - a->at.y);
            if (gap < nearest && straightness(g, a->end, b->end) > STRAIGHT_OVER_GAP &&
                dot(g->ends[b->end].heading, direction(a->at, b->at)) > STRAIGHT_OVER_GAP) {
                nearest = gap;
                partner = b->end;
            }
        }
        if (partner != NONE && g->ends[a->end].mate == NONE)
            join(g, a->end, partner);
    }
    free(tips);
    return true;
}

/* Writes the pixels of the stroke that starts at `start`, and returns how many. */
static size_t travel(graph *g, int start, pp_pixel *pixels)
{
    size_t count = 0;
    for (int end = start; end != NONE && !g->ends[end].travelled; end = g->ends[end ^ 1].mate) {
        g->ends[end].travelled = g->ends[end ^ 1].travelled = true;
        size_t from = g->ends[end].mate == NONE ? 0 : bent_pixels(g, end);
        size_t to =
            g->ends[end].branch->count - (g->ends[end ^ 1].mate == NONE ? 0 : bent_pixels(g, end ^ 1));
        for (size_t step = from; step < to; step++)
            pixels[count++] = pixel_from(g, end, step);
    }
    if (g->ends[start].mate != NONE)
        pixels[count++] = pixels[0];
    return count;
}

/* A right hand pulls strokes to the right and downwards, and turns rings against the clock. */
static void orient(pp_pixel *pixels, size_t count)
{
    pp_pixel first = pixels[0], last = pixels[count - 1];
    double backwards = 2 * (first.x - last.x) + (first.y - last.y);
    if (first.x == last.x && first.y == last.y)
        for (size_t i = 1; i < count; i++)
            backwards += (double)pixels[i - 1].x * pixels[i].y - (double)pixels[i].x * pixels[i - 1].y;
    for (size_t i = 0; backwards > 0 && i < count / 2; i++) {
        pp_pixel swapped = pixels[i];
        pixels[i] = pixels[count - 1 - i];
        pixels[count - 1 - i] = swapped;
    }
}

static int compare_starts(const void *a, const void *b)
{
    const pp_pixel *left = ((const pp_scan_stroke *)a)->pixels, *right = ((const pp_scan_stroke *)b)->pixels;
    return left->x != right->x ? left->x - right->x : (left > right) - (left < right);
}

static bool collect(graph *g, pp_scan_strokes *strokes, pp_error *error)
{
    strokes->items = pp_alloc(g->end_count / 2, sizeof *strokes->items, error);
    strokes->pixels = pp_alloc(2 * g->skeleton->pixel_count + g->end_count, sizeof(pp_pixel), error);
    if (!strokes->items || !strokes->pixels)
        return false;
    pp_pixel *pixels = strokes->pixels;
    for (int rings = 0; rings < 2; rings++)
        for (int end = 0; end < g->end_count; end++)
            if (!g->ends[end].travelled && (rings || g->ends[end].mate == NONE)) {
                size_t count = travel(g, end, pixels);
                orient(pixels, count);
                strokes->items[strokes->count++] = (pp_scan_stroke){pixels, count};
                pixels += count;
            }
    qsort(strokes->items, strokes->count, sizeof *strokes->items, compare_starts);
    return true;
}

bool pp_follow_strokes(const pp_skeleton *skeleton, double stroke_width, pp_scan_strokes *strokes,
                       pp_error *error)
{
    graph g = {.skeleton = skeleton, .width = stroke_width};
    g.nodes = pp_alloc(skeleton->node_count, sizeof *g.nodes, error);
    g.ends = pp_alloc(4 * skeleton->branch_count, sizeof *g.ends, error); /* two passages at most */
    bool ok = g.nodes && g.ends;
    if (ok) {
        simplify(&g);
        for (int node = 0; node < skeleton->node_count; node++)
            pair_at_node(&g, &g.nodes[node]);
        for (int end = 0, originals = g.end_count; end < originals; end += 2)
            share_branch(&g, end);
        ok = bridge_gaps(&g, error) && collect(&g, strokes, error);
    }
    free(g.nodes);
    free(g.ends);
    return ok;
}

void pp_scan_strokes_free(pp_scan_strokes *strokes)
{
    free(strokes->items);
    free(strokes->pixels);
    *strokes = (pp_scan_strokes){0};
}
