#include "vision/finder.h"

#include <string.h>

#include "base/memory.h"
#include "base/number.h"

/* In coarse pixels: the reach of a pen's cone, of the fingers round it, and between two candidates. */
enum { NEAR = 7, FAR = 20, APART = 5, RAYS = 16 };

PP_INLINE int16_t slope(int16_t left, int16_t right, int16_t up, int16_t down)
{
    int16_t across = (int16_t)(right - left), along = (int16_t)(down - up);
    return (int16_t)(PP_MAX(across, (int16_t)-across) + PP_MAX(along, (int16_t)-along));
}

PP_INLINE int16_t slope_of_change(const uint8_t *now, const uint8_t *then, int i, int width)
{
    return slope((int16_t)(now[i - 1] - then[i - 1]), (int16_t)(now[i + 1] - then[i + 1]),
                 (int16_t)(now[i - width] - then[i - width]), (int16_t)(now[i + width] - then[i + width]));
}

/* Edges that are here now and were not at two earlier times. Print stands still and shadows are soft. */
PP_WIDE static void find_moving_edges(pp_scene *scene, uint8_t *restrict edges)
{
    const uint8_t *now = scene->coarse.pixels, *recent = pp_scene_recall(scene, 1)->pixels;
    const uint8_t *earlier = pp_scene_recall(scene, PP_SCENE_MEMORY - 1)->pixels;
    int width = scene->coarse.width, end = width * (scene->coarse.height - 1) - 1;
    int16_t faint = (int16_t)(6 + scene->paper / 14), strong = (int16_t)(scene->paper / 4);
    for (int i = width + 1; i < end; i++) {
        int16_t here = slope(now[i - 1], now[i + 1], now[i - width], now[i + width]);
        int16_t first = slope_of_change(now, recent, i, width),
                second = slope_of_change(now, earlier, i, width);
        int16_t moved = (int16_t)(3 * PP_MIN(first, second) - here / 2),
                edge = (int16_t)(PP_MIN(here, moved) - faint);
        edges[i] = (uint8_t)PP_CLAMP(edge, (int16_t)0, strong);
    }
    memset(edges, 0, (size_t)width + 1);
    memset(edges + end, 0, (size_t)width + 1);
}

typedef struct {
    float mass;
    pp_spot pull; /* the mean of the unit vectors to the edges: long if they all lie to one side */
} bundle;

/* The edges within `radius`, on every `skip`th row. */
PP_INLINE bundle gather(const pp_image *edges, int x, int y, int radius, int skip)
{
    float mass = 0, pull_x = 0, pull_y = 0;
    int first = PP_MAX(-radius, 1 - x), last = PP_MIN(radius, edges->width - 2 - x);
    for (int dy = PP_MAX(-radius, -y); dy <= PP_MIN(radius, edges->height - 1 - y); dy += skip) {
        const uint8_t *row = pp_image_row(edges, y + dy) + x;
#pragma omp simd reduction(+ : mass, pull_x, pull_y)
        for (int dx = first; dx <= last; dx++) {
            int square = dx * dx + dy * dy;
            float weight = (float)(row[dx] * (square > 4 && square <= radius * radius));
            float inverse = weight / sqrtf((float)square + 0.01F);
            mass += weight;
            pull_x += inverse * (float)dx;
            pull_y += inverse * (float)dy;
        }
    }
    return (bundle){mass * (float)skip, {pull_x / (mass + 1), pull_y / (mass + 1)}};
}

static pp_spot ray(int index)
{
    float angle = (float)(2 * PP_PI * index / RAYS);
    return (pp_spot){cosf(angle), sinf(angle)};
}

/* The mean light at a distance in coarse pixels, over a fan of directions round the pose's axis. */
static float light_in_fan(const pp_scene *scene, pp_placement pose, float distance, int half_rays)
{
    float sum = 0;
    for (int i = -half_rays; i <= half_rays; i++)
        sum += pp_scene_light(scene, pp_place(pose, pp_spot_scale(ray(i), distance * (float)scene->factor)));
    return sum / (float)(2 * half_rays + 1);
}

static float ramp(float value, float zero, float one)
{
    return fminf(1, fmaxf(0, (value - zero) / (one - zero)));
}

PP_WIDE static pp_candidate judge(const pp_scene *scene, const pp_image *edges, int x, int y)
{
    pp_candidate candidate = {{pp_from_shrunk((pp_spot){(float)x, (float)y}, scene->factor), {1, 0}}, 0};
    bundle near = gather(edges, x, y, NEAR, 1);
    float narrow = pp_spot_length(near.pull), full_edge = (float)scene->paper / 4;
    if (narrow < 0.5F && near.mass > 3 * full_edge)
        return candidate;
    bundle far = gather(edges, x, y, FAR, 2);
    candidate.pose.axis =
        pp_spot_unit(pp_spot_add(pp_spot_scale(near.pull, ramp(near.mass, 0, 10 * full_edge)), far.pull));
    /* A pale pen shows only its nib, and has no edges near it. */
    narrow += (0.8F - narrow) * ramp(near.mass, 8 * full_edge, 2 * full_edge);

    float ahead = light_in_fan(scene, candidate.pose, -NEAR, 3);
    float behind = fminf(light_in_fan(scene, candidate.pose, FAR, 2),
                         light_in_fan(scene, candidate.pose, 1.7F * FAR, 2));
    float point =
        pp_sample_at(&scene->coarse, pp_spot_add((pp_spot){(float)x, (float)y}, candidate.pose.axis)) /
        (float)scene->paper;
    candidate.likeness = ramp(narrow, 0.45F, 0.95F) * ramp(pp_spot_length(far.pull), 0.35F, 0.95F) *
                         ramp(far.mass, 0, 40 * full_edge) * ramp(ahead, 0.4F, 0.8F) *
                         ramp(ahead - behind, -0.1F, 0.3F) * ramp(ahead - point, -0.15F, 0.25F) *
                         ramp(pp_image_row(edges, y)[x], -0.5F * full_edge, 0.5F * full_edge);
    return candidate;
}

/* A cheap first test: some half of a ring round the pixel has no edge. */
static bool is_exposed(const pp_image *edges, int x, int y)
{
    static const int8_t ring[RAYS][2] = {{4, 0},  {4, 2},  {3, 3},  {2, 4},   {0, 4},   {-2, 4},
                                         {-3, 3}, {-4, 2}, {-4, 0}, {-4, -2}, {-3, -3}, {-2, -4},
                                         {0, -4}, {2, -4}, {3, -3}, {4, -2}};
    const uint8_t *centre = pp_image_row(edges, y) + x;
    unsigned empty = 0;
    for (int i = 0; i < RAYS; i++)
        empty |= (unsigned)(centre[ring[i][1] * edges->stride + ring[i][0]] < *centre / 2) << i;
    empty |= empty << RAYS;
    empty &= empty >> 1;
    empty &= empty >> 2;
    empty &= empty >> 4;
    return empty & empty >> 1;
}

static int insert(pp_candidate *candidates, int count, int wanted, pp_candidate added, float apart)
{
    for (int i = 0; i < count; i++)
        if (candidates[i].likeness >= added.likeness &&
            pp_spot_distance(candidates[i].pose.origin, added.pose.origin) < apart)
            return count;
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (pp_spot_distance(candidates[i].pose.origin, added.pose.origin) >= apart)
            candidates[kept++] = candidates[i];
    if (kept == wanted && candidates[kept - 1].likeness >= added.likeness)
        return kept;
    int place = kept < wanted ? kept++ : kept - 1;
    for (; place > 0 && candidates[place - 1].likeness < added.likeness; place--)
        candidates[place] = candidates[place - 1];
    candidates[place] = added;
    return kept;
}

int pp_find_tips(pp_scene *scene, pp_candidate *candidates, int wanted)
{
    pp_image *edges = &scene->spare;
    find_moving_edges(scene, edges->pixels);
    int count = 0, least = scene->paper / 20;
    for (int y = 4; y < edges->height - 4; y++) {
        const uint8_t *row = pp_image_row(edges, y);
        for (int x = 4; x < edges->width - 4; x++) {
            if (row[x] <= least || !is_exposed(edges, x, y))
                continue;
            pp_candidate candidate = judge(scene, edges, x, y);
            if (candidate.likeness > 0.08F)
                count = insert(candidates, count, wanted, candidate, (float)(APART * scene->factor));
        }
    }
    return count;
}

pp_spot pp_guess_pen_axis(const pp_scene *scene, pp_spot tip)
{
    pp_spot toward_dark = {0, 0}, centre = pp_to_shrunk(tip, scene->factor);
    for (int i = 0; i < RAYS; i++)
        for (int distance = 2; distance <= FAR; distance++)
            toward_dark = pp_spot_sub(
                toward_dark,
                pp_spot_scale(ray(i),
                              pp_sample_at(&scene->coarse,
                                           pp_spot_add(centre, pp_spot_scale(ray(i), (float)distance)))));
    return pp_spot_unit(toward_dark);
}
