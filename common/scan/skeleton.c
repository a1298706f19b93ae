#include "scan/skeleton.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

enum { INK = 1, NODE = 2, WALKED = 4 };

/* Clockwise from north. Bit i of a neighbourhood is the pixel in direction i. */
static const pp_pixel directions[8] = {{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}};

typedef struct {
    pp_image *mask;
    ptrdiff_t steps[8];
    uint32_t *ink; /* the offsets of the ink's pixels, rising; a node's number is its index here */
    size_t count, capacity;
} thinning;

static unsigned neighbourhood(const thinning *work, size_t at)
{
    const uint8_t *pixel = work->mask->pixels + at;
    unsigned bits = 0;
    for (int i = 0; i < 8; i++)
        bits |= (unsigned)(pixel[work->steps[i]] & INK) << i;
    return bits;
}

static bool is_removable(unsigned bits, int pass)
{
    bool has[10];
    for (int i = 0; i < 10; i++)
        has[i] = bits >> i % 8 & 1;
    int groups = 0, pairs_from_sides = 0, pairs_from_corners = 0;
    for (int i = 0; i < 8; i += 2) {
        groups += !has[i] && (has[i + 1] || has[i + 2]);
        pairs_from_sides += has[i] || has[i + 1];
        pairs_from_corners += has[i + 1] || has[i + 2];
    }
    int pairs = PP_MIN(pairs_from_sides, pairs_from_corners);
    bool waits = pass ? (has[0] || has[1] || !has[3]) && has[2] : (has[4] || has[5] || !has[7]) && has[6];
    return groups == 1 && pairs >= 2 && pairs <= 3 && !waits;
}

static bool list_ink(thinning *work, pp_error *error)
{
    uint8_t *pixels = work->mask->pixels, *end = pp_image_row(work->mask, work->mask->height);
    for (uint8_t *ink = pixels; (ink = memchr(ink, INK, end - ink)); ink++) {
        if (work->count == work->capacity &&
            !pp_reserve(&work->ink, &work->capacity, work->count + 1, sizeof *work->ink, error))
            return false;
        work->ink[work->count++] = ink - pixels;
    }
    return true;
}

static void thin(thinning *work)
{
    enum { DOOMED = 2 };
    bool removable[2][256];
    for (unsigned bits = 0; bits < 256; bits++)
        for (int pass = 0; pass < 2; pass++)
            removable[pass][bits] = is_removable(bits, pass);

    uint8_t *pixels = work->mask->pixels;
    for (int pass = 0, idle_passes = 0; idle_passes < 2; pass ^= 1) {
        for (size_t i = 0; i < work->count; i++)
            pixels[work->ink[i]] |= removable[pass][neighbourhood(work, work->ink[i])] * DOOMED;
        size_t kept = 0;
        for (size_t i = 0; i < work->count; i++) {
            uint32_t at = work->ink[i];
            pixels[at] = pixels[at] == INK;
            work->ink[kept] = at;
            kept += pixels[at];
        }
        idle_passes = kept == work->count ? idle_passes + 1 : 0;
        work->count = kept;
    }
}

/* A diagonal link counts only where no pixel offers a way round, so that a staircase has no junctions. */
static unsigned links(const thinning *work, size_t at)
{
    unsigned bits = neighbourhood(work, at), sides = bits & 0x55;
    return bits & ~(sides << 1 | sides >> 1 | sides << 7);
}

static int compare_offsets(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static int node_at(const thinning *work, uint32_t at)
{
    return (int)((uint32_t *)bsearch(&at, work->ink, work->count, sizeof at, compare_offsets) - work->ink);
}

static bool add_pixel(pp_skeleton *skeleton, const thinning *work, uint32_t at, pp_error *error)
{
    if (!pp_reserve(&skeleton->pixels, &skeleton->pixel_capacity, skeleton->pixel_count + 1, sizeof(pp_pixel),
                    error))
        return false;
    uint32_t stride = work->mask->stride;
    skeleton->pixels[skeleton->pixel_count++] = (pp_pixel){(int)(at % stride), (int)(at / stride)};
    return true;
}

/* Adds the branch that leaves a node in a direction, or the dot if the direction is negative. */
static bool walk(pp_skeleton *skeleton, const thinning *work, uint32_t at, int direction, pp_error *error)
{
    pp_branch branch = {.first = skeleton->pixel_count, .node = {node_at(work, at)}};
    if (!add_pixel(skeleton, work, at, error))
        return false;
    while (direction >= 0) {
        at += work->steps[direction];
        branch.length += direction % 2 ? sqrt(2) : 1;
        if (!add_pixel(skeleton, work, at, error))
            return false;
        if (work->mask->pixels[at] & NODE)
            break;
        work->mask->pixels[at] |= WALKED;
        direction = __builtin_ctz(links(work, at) & ~(1U << (direction + 4) % 8));
    }
    branch.node[1] = node_at(work, at);
    branch.count = skeleton->pixel_count - branch.first;
    if (!pp_reserve(&skeleton->branches, &skeleton->branch_capacity, skeleton->branch_count + 1,
                    sizeof branch, error))
        return false;
    skeleton->branches[skeleton->branch_count++] = branch;
    return true;
}

static bool walk_from_node(pp_skeleton *skeleton, const thinning *work, uint32_t at, pp_error *error)
{
    unsigned ways = links(work, at);
    if (!ways)
        return walk(skeleton, work, at, -1, error);
    work->mask->pixels[at] |= WALKED;
    for (int direction = 0; direction < 8; direction++)
        if (ways >> direction & 1 && !(work->mask->pixels[at + work->steps[direction]] & WALKED) &&
            !walk(skeleton, work, at, direction, error))
            return false;
    return true;
}

static bool find_branches(pp_skeleton *skeleton, const thinning *work, pp_error *error)
{
    uint8_t *pixels = work->mask->pixels;
    for (size_t i = 0; i < work->count; i++)
        if (__builtin_popcount(links(work, work->ink[i])) != 2)
            pixels[work->ink[i]] |= NODE;
    for (size_t i = 0; i < work->count; i++)
        if (pixels[work->ink[i]] & NODE && !walk_from_node(skeleton, work, work->ink[i], error))
            return false;
    /* What is left are rings; each gets a node at its top. */
    for (size_t i = 0; i < work->count; i++)
        if (pixels[work->ink[i]] == INK) {
            pixels[work->ink[i]] |= NODE;
            if (!walk_from_node(skeleton, work, work->ink[i], error))
                return false;
        }
    skeleton->node_count = (int)work->count;
    return true;
}

bool pp_skeleton_find(pp_image *mask, pp_skeleton *skeleton, pp_error *error)
{
    thinning work = {.mask = mask};
    for (int i = 0; i < 8; i++)
        work.steps[i] = directions[i].y * mask->stride + directions[i].x;
    bool ok = list_ink(&work, error);
    if (ok) {
        thin(&work);
        ok = find_branches(skeleton, &work, error);
    }
    free(work.ink);
    return ok;
}

void pp_skeleton_free(pp_skeleton *skeleton)
{
    free(skeleton->pixels);
    free(skeleton->branches);
    *skeleton = (pp_skeleton){0};
}
