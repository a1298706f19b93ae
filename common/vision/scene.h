/* The current frame at the scales that the tracker works at, and where it shows bare paper.
 * All lengths in the tracker are shares of `size`, which is why nobody tunes it for a resolution. */
#ifndef PP_VISION_SCENE_H
#define PP_VISION_SCENE_H

#include "vision/pixels.h"

enum { PP_SCENE_MEMORY = 3, PP_MIN_SCENE_SIDE = 48 };

/* A part of the coarse picture less its blur, round 128. Soft shadows have no such detail. */
typedef struct {
    pp_image image;
    int left, top;
    double time;
} pp_detail;

typedef struct {
    int reduction; /* frame pixels to a pixel of `fine`; above 1 only past 1080p */
    int factor;    /* pixels of `fine` to a pixel of `coarse` */
    float size;    /* the square root of the area of `fine` */
    float unit;    /* about half the width of a ballpoint's line, and at least 1 */

    double time, interval; /* the second, since the last frame that was no repeat */
    pp_image fine;
    bool repeated; /* a copy of the frame before, in the midst of movement */
    float changed; /* the share of the picture that differs from the frame before */

    /* The slower work is done on ticks, some 15 a second, and what follows dates from the last one. */
    bool tick;
    bool relaxed; /* the caller may set this while all goes well, for fewer ticks */
    long ticks;
    double tick_time, coarse_time;
    pp_image coarse; /* with thin lines closed over, so that ink and print do not hold a template back */
    pp_image past[PP_SCENE_MEMORY];                  /* `coarse` at the last ticks, newest first */
    pp_placement sheet, past_sheet[PP_SCENE_MEMORY]; /* where the page lies, now and in `past` */
    pp_image bare;   /* `coarse` with all lines closed over, dark things widened, and skin darkened */
    pp_image unrest; /* the greatest change nearby since the tick before */
    int paper;       /* the brightness of well-lit paper */

    pp_image reduced, sampled_rows, steadied[2], redness, spare;
    uint8_t *memory;   /* of all the coarse pictures */
    pp_detail *detail; /* the last that was asked for */
    double movement_time;
    float movement;
} pp_scene;

bool pp_scene_init(pp_scene *scene, int width, int height, pp_error *error);
void pp_scene_free(pp_scene *scene);

/* The frame must last until the next call. */
void pp_scene_update(pp_scene *scene, const pp_frame *frame);

/* Brings `coarse` up to date between ticks. */
void pp_scene_survey(pp_scene *scene);

/* Covers a square of the coarse picture, as far as that lies in view. It lasts until the next call. */
const pp_detail *pp_scene_detail(const pp_scene *scene, int left, int top, int side);

/* Says where the page lies in this frame. */
void pp_scene_place_sheet(pp_scene *scene, pp_placement to_frame);

/* `past[age]`, for an age above 0, moved to where the sheet now is. The last two results stay valid. */
const pp_image *pp_scene_recall(pp_scene *scene, int age);

/* A pixel of a coarse picture as a share of the paper's brightness; 0 outside the picture. */
static inline float pp_scene_share(const pp_scene *scene, const pp_image *coarse, pp_spot p)
{
    if (!pp_is_inside(&scene->fine, p, 0))
        return 0;
    int x = (int)(p.x / (float)scene->factor), y = (int)(p.y / (float)scene->factor);
    return (float)pp_image_row(coarse, y - (y >= coarse->height))[x - (x >= coarse->width)] /
           (float)scene->paper;
}

/* Near 1 on well-lit paper, less in shadow or on a hand. */
static inline float pp_scene_light(const pp_scene *scene, pp_spot p)
{
    return pp_scene_share(scene, &scene->bare, p);
}

#endif
