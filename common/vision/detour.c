#include "vision/detour.h"

#include "base/memory.h"
#include "base/number.h"

enum { DIRECTIONS = 16, LEAST_STEPS = 3 };

/* Ink that was first seen later than this may belong to a stroke that the path has yet to reach. */
static const float latest_birth = 0.55F;

static float ink_laid_at(const pp_inked_path *path, pp_spot spot, float time)
{
    const pp_page *page = path->page;
    if (!pp_is_inside(&page->fresh, spot, 1))
        return 0;
    ptrdiff_t at = pp_nearest(spot.y) * page->fresh.stride + pp_nearest(spot.x);
    float gain = page->fresh.pixels[at];
    bool dark = gain > 0.6F * path->darkness && gain > 2 * pp_page_faintest(page);
    return dark && page->born[at] >= time && page->born[at] < time + latest_birth ? gain : 0;
}

static bool is_unclaimed(const pp_inked_path *path, pp_spot spot, float distance)
{
    for (size_t i = 0; i < path->count; i++)
        if (path->nodes[i].down && pp_spot_distance(pp_node_place(&path->nodes[i]), spot) < distance)
            return false;
    return !pp_drawn_ink_is_near(path->drawn, spot, distance);
}

/* The step of the given length onto the darkest free ink, within `turns` directions of the heading. */
static bool step_on(const pp_inked_path *path, float time, float length, int turns, pp_spot *spot,
                    pp_spot *heading)
{
    const pp_spot turn = {(float)cos(2 * PP_PI / DIRECTIONS), (float)sin(2 * PP_PI / DIRECTIONS)};
    pp_spot from = *spot, direction = *heading;
    for (int i = 0; i < turns; i++)
        direction = pp_spot_turn(direction, (pp_spot){turn.x, -turn.y});
    float darkest = 0;
    for (int i = -turns; i <= turns; i++, direction = pp_spot_turn(direction, turn)) {
        pp_spot next = pp_spot_add(from, pp_spot_scale(direction, length));
        float ink = ink_laid_at(path, next, time);
        if (ink > darkest && ink_laid_at(path, pp_spot_mix(from, next, 0.5F), time) > 0 &&
            is_unclaimed(path, next, 3.5F * path->unit)) {
            darkest = ink;
            *spot = next;
            *heading = direction;
        }
    }
    return darkest > 0;
}

size_t pp_find_detour(const pp_inked_path *path, const pp_node *from, pp_spot spots[PP_LONGEST_DETOUR])
{
    pp_spot spot = pp_node_place(from), heading = {1, 0};
    float time = pp_page_time(path->page, from->time) - 0.1F;

    size_t count = 0;
    while (count < PP_LONGEST_DETOUR &&
           step_on(path, time, (count ? 2 : 4.5F) * path->unit, count ? 4 : DIRECTIONS / 2, &spot, &heading))
        spots[count++] = spot;
    return count >= LEAST_STEPS ? count : 0;
}
