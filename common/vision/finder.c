#include "vision/finder.h"

#include <pthread.h>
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

/* A disc round a pixel, on every `skip`th row: 1 inside, and the unit vectors, in units of ONE. */
enum { DISC_WIDTH = 48, DISC_ROWS = FAR + 1, ONE = 64 };
typedef struct {
    int radius, skip;
    int16_t inside[DISC_ROWS][DISC_WIDTH], x[DISC_ROWS][DISC_WIDTH], y[DISC_ROWS][DISC_WIDTH];
} disc;

typedef struct {
    disc near, far;
    pp_spot rays[RAYS];
} shapes;

static void lay_disc(disc *d, int radius, int skip)
{
    *d = (disc){.radius = radius, .skip = skip};
    for (int row = 0; row * skip <= 2 * radius; row++) {
        for (int column = 0; column <= 2 * radius; column++) {
            pp_spot at = {(float)(column - radius), (float)(row * skip - radius)};
            float length = pp_spot_length(at),
                  scale = length > 2 && length <= (float)radius ? ONE / length : 0;
            d->inside[row][column] = scale > 0;
            d->x[row][column] = (int16_t)(at.x * scale);
            d->y[row][column] = (int16_t)(at.y * scale);
        }
    }
}

static shapes laid;

static void lay_shapes(void)
{
    lay_disc(&laid.near, NEAR, 1);
    lay_disc(&laid.far, FAR, 2);
    for (int i = 0; i < RAYS; i++)
        laid.rays[i] = (pp_spot){(float)cos(2 * PP_PI * i / RAYS), (float)sin(2 * PP_PI * i / RAYS)};
}

static void prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, lay_shapes);
}

/* At the sides of the picture the disc wraps round, where it seldom meets another moving thing. */
PP_INLINE bundle gather(const pp_image *edges, int x, int y, const disc *d, int width)
{
    int mass = 0, pull_x = 0, pull_y = 0;
    for (int row = 0; row * d->skip <= 2 * d->radius; row++) {
        int at = y + row * d->skip - d->radius;
        if (at < 1 || at > edges->height - 3)
            continue;
        const uint8_t *pixels = pp_image_row(edges, at) + x - d->radius;
#pragma GCC unroll 1
        for (int i = 0; i < width; i++) {
            mass += (int16_t)pixels[i] * d->inside[row][i];
            pull_x += (int16_t)pixels[i] * d->x[row][i];
            pull_y += (int16_t)pixels[i] * d->y[row][i];
        }
    }
    return (bundle){(float)(mass * d->skip),
                    pp_spot_scale((pp_spot){(float)pull_x, (float)pull_y}, 1 / (float)(ONE * (mass + 1)))};
}

static pp_spot ray(int index)
{
    return laid.rays[(index + RAYS) % RAYS];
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
    float share = (value - zero) / (one - zero);
    return PP_CLAMP(share, 0.0F, 1.0F);
}

PP_WIDE static pp_candidate judge(const pp_scene *scene, const pp_image *edges, int x, int y)
{
    pp_candidate candidate = {{pp_from_shrunk((pp_spot){(float)x, (float)y}, scene->factor), {1, 0}}, 0};
    bundle near = gather(edges, x, y, &laid.near, 16);
    float narrow = pp_spot_length(near.pull), full_edge = (float)scene->paper / 4;
    if (narrow < 0.5F && near.mass > 3 * full_edge)
        return candidate;
    bundle far = gather(edges, x, y, &laid.far, DISC_WIDTH);
    if (pp_spot_length(far.pull) < 0.4F)
        return candidate;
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
    prepare();
    pp_scene_survey(scene);
    pp_image *edges = &scene->spare;
    find_moving_edges(scene, edges->pixels);
    int count = 0, least = scene->paper / 20;
    for (int y = 4; y < edges->height - 4; y++) {
        const uint8_t *row = pp_image_row(edges, y);
        for (int x = 4; x < edges->width - 4; x++) {
            uint64_t eight;
            memcpy(&eight, row + x, sizeof eight);
            x += eight ? 0 : 7;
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
    prepare();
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
