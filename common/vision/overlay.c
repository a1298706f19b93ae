#include "vision/overlay.h"

#include "base/memory.h"
#include "base/number.h"

typedef struct {
    uint8_t luma, blue, red;
} colour;

static const colour settled_ink = {70, 220, 110}, waiting_path = {175, 40, 180}, proven_tip = {150, 50, 30};
static const colour rival_tip = {90, 95, 235}, start_box = {230, 128, 128};

typedef struct {
    const pp_scene *scene;
    pp_frame *frame;
} canvas;

/* Two pixels square, which is one pixel of the colour planes. */
static void draw_dot(canvas on, pp_spot p, colour paint)
{
    pp_frame *frame = on.frame;
    if (!pp_is_inside(&frame->luma, p, 1))
        return;
    int x = (int)p.x, y = (int)p.y;
    for (int i = 0; i < 4; i++)
        pp_image_row(&frame->luma, y + i / 2)[x + i % 2] = paint.luma;
    if (frame->blue.pixels) {
        pp_image_row(&frame->blue, y / 2)[x / 2] = paint.blue;
        pp_image_row(&frame->red, y / 2)[x / 2] = paint.red;
    }
}

static void draw_line(canvas on, pp_spot from, pp_spot to, colour paint)
{
    from = pp_from_shrunk(from, on.scene->reduction);
    to = pp_from_shrunk(to, on.scene->reduction);
    int dots = 1 + (int)fminf(pp_spot_distance(from, to), PP_MAX_FRAME_SIDE);
    for (int i = 0; i <= dots; i++)
        draw_dot(on, pp_spot_mix(from, to, (float)i / (float)dots), paint);
}

/* A ring round the tip, with a stalk up the pen. */
static void draw_tip(canvas on, const pp_track *track, float radius, colour paint)
{
    enum { SIDES = 16 };
    pp_spot centre = pp_spot_add(track->pursuit->pose.origin, track->offset);
    pp_spot arm = pp_spot_scale(pp_spot_unit(track->pursuit->pose.axis), radius);
    draw_line(on, pp_spot_add(centre, arm), pp_spot_add(centre, pp_spot_scale(arm, 2.5F)), paint);
    for (int i = 0; i < SIDES; i++) {
        pp_spot next =
            pp_spot_turn(arm, (pp_spot){(float)cos(2 * PP_PI / SIDES), (float)sin(2 * PP_PI / SIDES)});
        draw_line(on, pp_spot_add(centre, arm), pp_spot_add(centre, next), paint);
        arm = next;
    }
}

void pp_overlay_remember(pp_overlay *overlay, const pp_ink_row *row)
{
    bool inked = row->ink > 0.5F;
    if (inked) {
        overlay->points[overlay->count % PP_OVERLAY_ROWS].spot = row->on_page;
        overlay->points[overlay->count++ % PP_OVERLAY_ROWS].joined = overlay->in_stroke;
    }
    overlay->in_stroke = inked;
}

static void draw_waiting_path(canvas on, const pp_page *page, const pp_track *track, double waiting_time)
{
    for (size_t i = pp_track_find(track, waiting_time); i < track->count; i++) {
        const pp_step *step = &track->steps[i];
        pp_spot end = pp_spot_add(step->spot, track->offset);
        if (!step->voted || step->credit > 0)
            draw_line(on, pp_place(page->to_frame, pp_spot_sub(end, step->stride)),
                      pp_place(page->to_frame, end), waiting_path);
    }
}

void pp_overlay_draw(const pp_overlay *overlay, const pp_scene *scene, const pp_page *page,
                     const pp_pool *pool, double waiting_time, pp_frame *frame)
{
    canvas on = {scene, frame};
    for (size_t i = overlay->count - PP_MIN(overlay->count, (size_t)PP_OVERLAY_ROWS) + 1; i < overlay->count;
         i++)
        if (overlay->points[i % PP_OVERLAY_ROWS].joined)
            draw_line(on, pp_place(page->to_frame, overlay->points[(i - 1) % PP_OVERLAY_ROWS].spot),
                      pp_place(page->to_frame, overlay->points[i % PP_OVERLAY_ROWS].spot), settled_ink);
    if (pool->leader)
        draw_waiting_path(on, page, pool->leader, waiting_time);
    for (const pp_track *track = pool->tracks; track < pool->tracks + PP_MAX_TRACKS; track++) {
        bool leads = track == pool->leader;
        if (pp_track_is_seen(track, scene))
            draw_tip(on, track, scene->size / (leads ? 60 : 150),
                     !leads          ? rival_tip
                     : track->writes ? proven_tip
                                     : waiting_path);
    }
    pp_spot first = pool->box_first, last = pool->box_last;
    const pp_spot corners[5] = {first, {last.x, first.y}, last, {first.x, last.y}, first};
    for (int i = 0; i < 4 && pool->has_box && !pool->has_written; i++)
        draw_line(on, corners[i], corners[i + 1], start_box);
}
