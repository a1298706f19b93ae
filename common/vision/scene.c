#include "vision/scene.h"

#include <string.h>

#include "base/memory.h"

enum {
    LARGEST_FINE_SIZE = 1700,
    COARSE_SIZE = 240,
    CHANGE = 8,
    SKIN_REDNESS = 7,
    LINE_RADIUS = 2,
    MARGIN = 2
};

static const double tick_seconds = 0.06, longest_repeat = 0.09;

bool pp_scene_init(pp_scene *scene, int width, int height, pp_error *error)
{
    *scene = (pp_scene){.reduction = (int)ceil(sqrt((double)width * height) / LARGEST_FINE_SIZE), .paper = 1};
    width /= scene->reduction;
    height /= scene->reduction;
    scene->fine = (pp_image){.width = width, .height = height};
    scene->size = sqrtf((float)width * (float)height);
    scene->unit = fmaxf(1, scene->size / 720);
    scene->factor = PP_MAX(1, pp_nearest(scene->size / COARSE_SIZE));
    if (scene->reduction > 1 && !pp_image_alloc(&scene->reduced, width, height, error))
        return false;
    pp_image *small[PP_SCENE_MEMORY + 9] = {&scene->steadied[0], &scene->steadied[1], &scene->unrest,
                                            &scene->detail,      &scene->coarse,      &scene->bare,
                                            &scene->previous,    &scene->redness,     &scene->spare};
    for (int i = 0; i < PP_SCENE_MEMORY; i++)
        small[9 + i] = &scene->past[i];
    for (size_t i = 0; i < PP_COUNT(small); i++)
        if (!pp_image_alloc(small[i], width / scene->factor, height / scene->factor, error))
            return false;
    return true;
}

void pp_scene_free(pp_scene *scene)
{
    pp_image *owned[] = {&scene->steadied[0], &scene->steadied[1], &scene->unrest, &scene->detail,
                         &scene->reduced,     &scene->coarse,      &scene->bare,   &scene->previous,
                         &scene->redness,     &scene->spare};
    for (size_t i = 0; i < PP_COUNT(owned); i++)
        pp_image_free(owned[i]);
    for (int i = 0; i < PP_SCENE_MEMORY; i++)
        pp_image_free(&scene->past[i]);
}

static size_t area(const pp_image *image)
{
    return (size_t)image->width * (size_t)image->height;
}

PP_WIDE static int count_changes(const uint8_t *now, const uint8_t *before, size_t count)
{
    int changes = 0;
    for (size_t i = 0; i < count; i++)
        changes += (uint8_t)(PP_MAX(now[i], before[i]) - PP_MIN(now[i], before[i])) > CHANGE;
    return changes;
}

PP_WIDE static void find_detail(pp_scene *scene)
{
    size_t count = area(&scene->coarse);
    const uint8_t *restrict coarse = scene->coarse.pixels;
    uint8_t *detail = memcpy(scene->detail.pixels, coarse, count);
    pp_soften(&scene->detail, 6, scene->spare.pixels);
    int k = 8;
    for (size_t i = 0; i < count; i++)
        detail[i] = (uint8_t)PP_CLAMP(128 + coarse[i] - detail[i] * k / 8, 0, 255);
}

/* The brightness that a twelfth of the picture exceeds. */
static int paper_level(const pp_image *bare)
{
    enum { SKIP = 23 };
    int histogram[256] = {0}, level = 255;
    for (size_t i = 0; i < area(bare); i += SKIP)
        histogram[bare->pixels[i]]++;
    for (int left = (int)(area(bare) / SKIP / 12); level > 1 && (left -= histogram[level]) >= 0;)
        level--;
    return level;
}

/* Pale skin can be as bright as paper, but skin of every tone is redder. */
PP_WIDE static void darken_skin(pp_scene *scene, const pp_image *red)
{
    pp_image *redness = &scene->redness;
    int span = scene->reduction * scene->factor, width = redness->width, sum = 0, count = 0;
    for (int y = 0; y < redness->height; y += 2) {
        const uint8_t *restrict from = pp_image_row(red, y * span / 2);
        uint8_t *restrict to = pp_image_row(redness, y);
        for (int x = 0; x < width; x += 2)
            to[x] = to[x + 1] = from[x / 2 * span];
        if (y + 1 < redness->height)
            memcpy(to + width, to, (size_t)width);
    }
    pp_erode(redness, LINE_RADIUS, scene->spare.pixels);
    uint8_t *restrict bare = scene->bare.pixels, *restrict reds = redness->pixels;
    size_t size = area(redness);
    for (size_t i = 0; i < size; i += 23) {
        if (bare[i] >= scene->paper) {
            sum += reds[i];
            count++;
        }
    }
    uint8_t limit = (uint8_t)PP_MIN(255, count ? sum / count + SKIN_REDNESS : 255);
    for (size_t i = 0; i < size; i++)
        bare[i] = reds[i] > limit ? (uint8_t)(bare[i] / 2 + bare[i] / 8) : bare[i];
}

PP_WIDE static void find_unrest(pp_scene *scene)
{
    const uint8_t *now = scene->past[0].pixels, *before = scene->past[1].pixels;
    uint8_t *restrict unrest = scene->unrest.pixels;
    size_t count = area(&scene->unrest);
    for (size_t i = 0; i < count; i++)
        unrest[i] = (uint8_t)(PP_MAX(now[i], before[i]) - PP_MIN(now[i], before[i]));
    pp_dilate(&scene->unrest, MARGIN, scene->spare.pixels);
}

static void tick(pp_scene *scene, const pp_frame *frame)
{
    size_t size = area(&scene->coarse);
    pp_image oldest = scene->past[PP_SCENE_MEMORY - 1];
    memmove(scene->past + 1, scene->past, (PP_SCENE_MEMORY - 1) * sizeof oldest);
    scene->past[0] = oldest;
    for (int i = 0; i < (scene->ticks ? 1 : PP_SCENE_MEMORY); i++)
        memcpy(scene->past[i].pixels, scene->coarse.pixels, size);
    scene->ticks++;
    scene->tick_time = scene->time;

    memcpy(scene->bare.pixels, scene->coarse.pixels, size);
    pp_dilate(&scene->bare, LINE_RADIUS, scene->spare.pixels);
    pp_erode(&scene->bare, LINE_RADIUS + MARGIN, scene->spare.pixels);
    scene->paper = paper_level(&scene->bare);
    if (frame->red.pixels)
        darken_skin(scene, &frame->red);
    find_unrest(scene);
}

void pp_scene_update(pp_scene *scene, const pp_frame *frame)
{
    scene->time = frame->time;
    if (scene->reduction > 1)
        pp_shrink(&frame->luma, scene->reduction, &scene->reduced);
    scene->fine = scene->reduction > 1 ? scene->reduced : frame->luma;
    pp_image older = scene->previous;
    scene->previous = scene->coarse;
    scene->coarse = older;
    pp_shrink(&scene->fine, scene->factor, &scene->coarse);
    pp_dilate(&scene->coarse, 1, scene->spare.pixels);
    pp_erode(&scene->coarse, 1, scene->spare.pixels);

    find_detail(scene);

    scene->changed =
        scene->ticks ? count_changes(scene->coarse.pixels, scene->previous.pixels, area(&older)) : 0;
    scene->repeated =
        scene->changed < scene->movement / 200 && scene->time - scene->movement_time < longest_repeat;
    if (!scene->repeated) {
        scene->interval = scene->time - scene->movement_time;
        scene->movement = scene->changed;
        scene->movement_time = scene->time;
    }
    scene->tick = !scene->repeated && (!scene->ticks || scene->time - scene->tick_time >= tick_seconds);
    if (scene->tick)
        tick(scene, frame);
}

void pp_scene_place_sheet(pp_scene *scene, pp_placement to_frame)
{
    scene->sheet = to_frame;
    for (int i = PP_SCENE_MEMORY - 1; scene->tick && i >= 0; i--)
        scene->past_sheet[i] = i && scene->ticks > 1 ? scene->past_sheet[i - 1] : to_frame;
}

static pp_spot where_it_was(const pp_scene *scene, int age, pp_spot coarse)
{
    pp_spot on_page = pp_unplace(scene->sheet, pp_from_shrunk(coarse, scene->factor));
    return pp_to_shrunk(pp_place(scene->past_sheet[age], on_page), scene->factor);
}

const pp_image *pp_scene_recall(pp_scene *scene, int age)
{
    pp_spot middle = {(float)scene->coarse.width / 2, (float)scene->coarse.height / 2};
    if (pp_spot_distance(where_it_was(scene, age, middle), middle) < 0.3F)
        return &scene->past[age];
    pp_spot origin = where_it_was(scene, age, (pp_spot){0, 0});
    pp_spot axis = pp_spot_scale(pp_spot_sub(where_it_was(scene, age, (pp_spot){100, 0}), origin), 0.01F);
    pp_image *steadied = &scene->steadied[age > 1];
    pp_sample_image(&scene->past[age], (pp_placement){origin, axis}, steadied);
    return steadied;
}
