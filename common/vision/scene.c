#include "vision/scene.h"

#include <string.h>

#include "base/memory.h"

enum { LARGEST_FINE_SIZE = 1700, COARSE_SIZE = 240, CHANGE = 16, SKIN_REDNESS = 7 };
/* In coarse pixels. */
enum { LINE_RADIUS = 2, MARGIN = 2, BLUR_RADIUS = 6, DETAIL_RIM = BLUR_RADIUS + 2, ROWS_APART = 4 };

static const float tick_seconds = 0.06;
static const double longest_repeat = 0.09;

static size_t area(const pp_image *image)
{
    return (size_t)image->width * (size_t)image->height;
}

bool pp_scene_init(pp_scene *scene, int width, int height, pp_error *error)
{
    *scene = (pp_scene){.reduction = (int)ceil(sqrt((double)width * height) / LARGEST_FINE_SIZE),
                        .paper = 1,
                        .coarse_time = NAN};
    width /= scene->reduction;
    height /= scene->reduction;
    scene->fine = (pp_image){.width = width, .height = height};
    scene->size = sqrtf((float)width * (float)height);
    scene->unit = fmaxf(1, scene->size / 720);
    scene->factor = PP_MAX(1, pp_nearest(scene->size / COARSE_SIZE));
    scene->detail = pp_alloc(1, sizeof *scene->detail, error);
    if (!scene->detail || (scene->reduction > 1 && !pp_image_alloc(&scene->reduced, width, height, error)) ||
        !pp_image_alloc(&scene->sampled_rows, width, height / (ROWS_APART * scene->factor), error))
        return false;
    scene->detail->time = NAN;

    pp_image *coarse[] = {&scene->coarse,  &scene->past[0], &scene->past[1],      &scene->past[2],
                          &scene->bare,    &scene->unrest,  &scene->steadied[0],  &scene->steadied[1],
                          &scene->redness, &scene->spare,   &scene->detail->image};
    _Static_assert(PP_SCENE_MEMORY == 3, "each past picture is listed");
    pp_image shape = {NULL, width / scene->factor, height / scene->factor, width / scene->factor};
    scene->memory = pp_alloc(PP_COUNT(coarse), area(&shape), error);
    for (size_t i = 0; scene->memory && i < PP_COUNT(coarse); i++) {
        *coarse[i] = shape;
        coarse[i]->pixels = scene->memory + i * area(&shape);
    }
    return scene->memory;
}

void pp_scene_free(pp_scene *scene)
{
    pp_image_free(&scene->reduced);
    pp_image_free(&scene->sampled_rows);
    free(scene->memory);
    free(scene->detail);
}

PP_WIDE static float measure_change(pp_scene *scene)
{
    int changes = 0, width = scene->sampled_rows.width;
    for (int y = 0; y < scene->sampled_rows.height; y++) {
        const uint8_t *restrict now = pp_image_row(&scene->fine, y * ROWS_APART * scene->factor);
        uint8_t *restrict before = pp_image_row(&scene->sampled_rows, y);
        uint16_t in_row = 0;
        for (int x = 0; x < width; x++) {
            uint8_t high = PP_MAX(now[x], before[x]), low = PP_MIN(now[x], before[x]);
            in_row += (uint8_t)(high - low) > CHANGE;
        }
        memcpy(before, now, (size_t)width);
        changes += in_row;
    }
    return scene->ticks ? (float)changes / (float)area(&scene->sampled_rows) : 0;
}

static void make_coarse(const pp_scene *scene, int left, int top, pp_image *part)
{
    pp_image from = scene->fine;
    from.pixels = pp_image_row(&from, top * scene->factor) + left * scene->factor;
    pp_shrink(&from, scene->factor, part);
    pp_dilate(part, 1, scene->spare.pixels);
    pp_erode(part, 1, scene->spare.pixels);
}

void pp_scene_survey(pp_scene *scene)
{
    if (scene->coarse_time != scene->time)
        make_coarse(scene, 0, 0, &scene->coarse);
    scene->coarse_time = scene->time;
}

PP_WIDE static void subtract_blur(pp_image *part, uint8_t *blur, uint8_t *spare)
{
    size_t count = area(part);
    pp_soften(&(pp_image){memcpy(blur, part->pixels, count), part->width, part->height, part->stride},
              BLUR_RADIUS, spare);
    uint8_t *restrict pixels = part->pixels;
    for (size_t i = 0; i < count; i++) {
        int16_t detail = (int16_t)(128 + pixels[i] - blur[i]);
        pixels[i] = (uint8_t)PP_CLAMP(detail, (int16_t)0, (int16_t)255);
    }
}

const pp_detail *pp_scene_detail(const pp_scene *scene, int left, int top, int side)
{
    pp_detail *detail = scene->detail;
    pp_image *part = &detail->image;
    /* A whole number of vectors wide, where there is room. */
    int width = PP_MIN((side + 2 * DETAIL_RIM + 31) / 32 * 32, scene->coarse.width),
        height = PP_MIN(side + 2 * DETAIL_RIM, scene->coarse.height);
    int first_x = PP_MAX(left - DETAIL_RIM, 0), end_x = PP_MIN(left + side + DETAIL_RIM, scene->coarse.width);
    int first_y = PP_MAX(top - DETAIL_RIM, 0), end_y = PP_MIN(top + side + DETAIL_RIM, scene->coarse.height);
    if (detail->time == scene->time && first_x >= detail->left && first_y >= detail->top &&
        end_x <= detail->left + part->width && end_y <= detail->top + part->height)
        return detail;
    *detail = (pp_detail){{part->pixels, width, height, width},
                          PP_CLAMP(left + (side - width) / 2, 0, scene->coarse.width - width),
                          PP_CLAMP(top - DETAIL_RIM, 0, scene->coarse.height - height),
                          scene->time};
    if (scene->coarse_time == scene->time)
        pp_sample_image(&scene->coarse, (pp_placement){{(float)detail->left, (float)detail->top}, {1, 0}},
                        part);
    else
        make_coarse(scene, detail->left, detail->top, part);
    subtract_blur(part, scene->redness.pixels, scene->spare.pixels);
    return detail;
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
        for (int x = 0; x < width; x += 2, from += span)
            to[x] = to[x + 1] = *from;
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
    /* A shadow that a hand has tinted is only a little redder. */
    uint8_t tinted = (uint8_t)PP_MIN(255, count ? sum / count + SKIN_REDNESS : 255),
            skin = (uint8_t)PP_MIN(255, tinted + 2 * SKIN_REDNESS);
    for (size_t i = 0; i < size; i++)
        bare[i] = reds[i] > skin     ? bare[i] / 4
                  : reds[i] > tinted ? (uint8_t)(bare[i] / 2 + bare[i] / 8)
                                     : bare[i];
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
    pp_scene_survey(scene);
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
    scene->changed = measure_change(scene);
    scene->repeated = scene->movement > 0.003F && scene->changed < scene->movement / 200 &&
                      scene->time - scene->movement_time < longest_repeat;
    if (!scene->repeated) {
        scene->interval = scene->time - scene->movement_time;
        scene->movement = scene->changed;
        scene->movement_time = scene->time;
    }
    scene->tick = !scene->repeated && (!scene->ticks || scene->time - scene->tick_time >=
                                                            tick_seconds * (scene->relaxed ? 2 : 1));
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
