#include "vision/capture.h"

#include "base/memory.h"
#include "vision/diagnosis.h"
#include "vision/drift.h"
#include "vision/overlay.h"
#include "vision/take.h"

/* Seconds. Ink stays fresh a little after its rows have left, for the path that goes on from it. */
static const double freshness = 1, lock_delay = 0.3;

struct pp_capture {
    pp_capture_settings settings;
    pp_capture_state state;
    pp_scene scene;
    pp_page page;
    pp_drift drift;
    pp_pool pool;
    pp_route route;
    pp_take take;
    pp_diagnosis diagnosis;
    pp_overlay *overlay;
    pp_sheet sheet;
    bool has_sheet;
    pp_spot focus; /* on the page: where the pen is or last was */
    double first_time, locked_time, ended_writing;
};

/* Page coordinates, as users get them, are those of the first frame. */
static pp_spot in_first_frame(const pp_capture *capture, pp_spot on_page)
{
    return pp_from_shrunk(pp_spot_sub(on_page, capture->page.margin), capture->scene.reduction);
}

static bool take_row(void *context, const pp_ink_row *row, pp_error *error)
{
    pp_capture *capture = context;
    if (capture->settings.rectifies && !capture->has_sheet)
        return true;
    if (capture->overlay)
        pp_overlay_remember(capture->overlay, row);
    pp_capture_state *state = &capture->state;
    state->rows++;
    state->inked_rows += row->ink > 0.5F;
    state->unjudged_rows += isnan(row->ink) && !row->lifted;
    state->confidence_sum += row->confidence;

    pp_ink_row in_pixels = *row;
    in_pixels.time -= capture->first_time;
    in_pixels.in_frame = pp_from_shrunk(row->in_frame, capture->scene.reduction);
    in_pixels.on_page = in_first_frame(capture, row->on_page);
    return pp_take_row(&capture->take, &in_pixels, capture->has_sheet ? &capture->sheet : NULL, error);
}

static pp_spot spot_of(const double *pair)
{
    return (pp_spot){(float)pair[0], (float)pair[1]};
}

static bool apply_settings(pp_capture *capture, const pp_video_format *format, pp_error *error)
{
    const pp_capture_settings *settings = &capture->settings;
    const pp_image frame = {.width = format->width, .height = format->height};
    if (!isnan(settings->tip[0]) && !pp_is_inside(&frame, spot_of(settings->tip), 0))
        return pp_fail(error, "the tip lies outside the picture of %dx%d; give its place in pixels",
                       frame.width, frame.height);
    if (!isnan(settings->box[0])) {
        pp_spot first = spot_of(settings->box), last = pp_spot_add(first, spot_of(settings->box + 2));
        if (!pp_is_inside(&frame, first, 0) || last.x <= first.x || last.y <= first.y)
            return pp_fail(error, "the box is empty or outside the picture of %dx%d; give X,Y,W,H in pixels",
                           frame.width, frame.height);
        capture->pool.has_box = true;
        capture->pool.box_first = pp_to_shrunk(first, capture->scene.reduction);
        capture->pool.box_last = pp_to_shrunk(last, capture->scene.reduction);
    }
    if (!isnan(settings->corners[0])) {
        const double *c = settings->corners;
        capture->has_sheet = pp_sheet_from_corners(
            &capture->sheet, (pp_spot[]){spot_of(c), spot_of(c + 2), spot_of(c + 4), spot_of(c + 6)},
            spot_of(settings->sheet_size), error);
        if (!capture->has_sheet)
            return false;
    }
    if (settings->annotates)
        capture->overlay = pp_alloc(1, sizeof *capture->overlay, error);
    return capture->overlay || !settings->annotates;
}

pp_capture *pp_capture_open(const pp_capture_settings *settings, const pp_video_format *format,
                            pp_writer *writer, pp_error *error)
{
    pp_capture *capture = pp_alloc(1, sizeof *capture, error);
    if (!capture)
        return NULL;
    capture->settings = *settings;
    capture->take = (pp_take){.writer = writer, .name = format->name};
    capture->route =
        (pp_route){.evidence = (pp_evidence)settings->evidence, .sink = take_row, .context = capture};
    capture->locked_time = capture->ended_writing = -INFINITY;
    if (PP_MIN(format->width, format->height) < PP_MIN_SCENE_SIDE ||
        PP_MAX(format->width, format->height) > 16 * PP_MIN(format->width, format->height)) {
        capture->state.unusable =
            "no pen found: the picture is too small or too narrow; use 480 lines or more";
        return capture;
    }
    if (pp_scene_init(&capture->scene, format->width, format->height, error) &&
        pp_page_create(&capture->page, &capture->scene, error) && apply_settings(capture, format, error))
        return capture;
    pp_capture_close(capture);
    return NULL;
}

void pp_capture_close(pp_capture *capture)
{
    if (!capture)
        return;
    pp_scene_free(&capture->scene);
    pp_page_destroy(&capture->page);
    pp_pool_free(&capture->pool);
    pp_route_free(&capture->route);
    pp_take_free(&capture->take);
    free(capture->overlay);
    free(capture);
}

static bool begin(pp_capture *capture, pp_error *error)
{
    const pp_capture_settings *settings = &capture->settings;
    const pp_scene *scene = &capture->scene;
    capture->first_time = scene->time;
    capture->page.start = scene->time - 1;
    capture->focus = pp_spot_add(capture->page.margin,
                                 (pp_spot){(float)scene->fine.width / 2, (float)scene->fine.height / 2});
    return (isnan(settings->tip[0]) ||
            pp_pool_start_at(&capture->pool, scene, pp_to_shrunk(spot_of(settings->tip), scene->reduction),
                             error)) &&
           (!settings->pen || pp_pool_start_with(&capture->pool, scene, settings->pen, error));
}

static void look_for_sheet(pp_capture *capture)
{
    pp_spot corners[4], size = spot_of(capture->settings.sheet_size);
    if (!pp_find_sheet(&capture->scene, corners))
        return;
    if (pp_sheet_lies_across(corners) != (size.x > size.y))
        size = (pp_spot){size.y, size.x};
    for (int i = 0; i < 4; i++)
        corners[i] = in_first_frame(capture, pp_unplace(capture->page.to_frame, corners[i]));
    pp_error ignored;
    capture->has_sheet = pp_sheet_from_corners(&capture->sheet, corners, size, &ignored);
}

static bool settle(pp_capture *capture, double due_time, pp_error *error)
{
    const pp_scene *scene = &capture->scene;
    /* Steps vote before their rows are due, so that the rows have the ballpoint's offset. */
    double vote_time = fmax(due_time, scene->time - 0.8 * capture->settings.wait);
    if ((scene->tick || isinf(due_time)) && !capture->diagnosis.is_murky)
        pp_pool_vote(&capture->pool, scene, &capture->page,
                     capture->settings.evidence == PP_EVIDENCE_NONE ? scene->time - freshness : vote_time);
    if (!pp_route_settle(&capture->route, &capture->pool, scene, &capture->page, due_time, error))
        return false;
    pp_pool_forget(&capture->pool, pp_route_waiting_time(&capture->route, scene) - 2 * freshness);
    return true;
}

bool pp_capture_drain(pp_capture *capture, pp_error *error)
{
    return settle(capture, INFINITY, error);
}

/* What was seen of the sheet no longer holds. */
static bool renew_page(pp_capture *capture, pp_error *error)
{
    bool is_new = capture->drift.state == PP_SHEET_NEW;
    if ((capture->pool.has_written && !pp_capture_drain(capture, error)) ||
        (is_new && capture->take.has_ink && !pp_take_close(&capture->take, NULL, error)))
        return false;
    pp_page_clear(&capture->page);
    capture->drift = (pp_drift){.time = capture->scene.time, .start = capture->scene.time};
    if (is_new) {
        capture->page.to_frame = (pp_placement){pp_spot_scale(capture->page.margin, -1), {1, 0}};
        capture->route.drawn.count = 0;
        capture->has_sheet &= !isnan(capture->settings.corners[0]);
        capture->state.done = capture->settings.once && capture->take.records;
        if (capture->overlay)
            capture->overlay->count = 0;
    }
    return true;
}

static bool watch(pp_capture *capture, pp_error *error)
{
    pp_scene *scene = &capture->scene;
    pp_page *page = &capture->page;
    pp_pens pens = pp_pool_pens(&capture->pool, scene);
    pp_drift_follow(&capture->drift, page, scene, &pens, capture->focus);
    pp_scene_place_sheet(scene, page->to_frame);
    if (!pp_pool_follow(&capture->pool, scene, error))
        return false;
    const pp_track *leader = capture->pool.leader;
    if (leader && pp_track_is_seen(leader, scene)) {
        capture->state.tracked_frames++;
        capture->focus = pp_unplace(page->to_frame, leader->pursuit->pose.origin);
        if (leader->writes || leader->likeness > 0.3F)
            capture->locked_time = scene->time;
    }
    pens = pp_pool_pens(&capture->pool, scene);
    float drift =
        pp_spot_distance(pp_place(page->to_frame, capture->focus), pp_spot_sub(capture->focus, page->margin));
    capture->state.drift = fmax(capture->state.drift, drift * (float)scene->reduction);
    if ((capture->drift.state >= PP_SHEET_LOST && !renew_page(capture, error)) ||
        !pp_pool_add_steps(&capture->pool, scene, page, error))
        return false;
    if (scene->tick && capture->drift.state == PP_SHEET_KNOWN) {
        pp_page_observe(page, scene, &pens, pp_route_waiting_time(&capture->route, scene) - freshness);
        if (capture->settings.rectifies && !capture->has_sheet)
            look_for_sheet(capture);
    }
    return true;
}

/* Ends a signature, or the wait for one. */
static bool mind_the_clock(pp_capture *capture, pp_error *error)
{
    const pp_capture_settings *settings = &capture->settings;
    pp_capture_state *state = &capture->state;
    double now = capture->scene.time;
    if (!capture->pool.has_written && state->seconds >= settings->timeout) {
        state->done = true;
        state->unusable = "nobody wrote before the timeout; write in view of the camera, or allow more time";
    }
    if (!capture->pool.has_written || !(settings->once || settings->split))
        return true;
    double last_writing = pp_pool_last_writing(&capture->pool, &capture->scene);
    if (last_writing <= capture->ended_writing || now - last_writing < settings->pause)
        return true;
    capture->ended_writing = now;
    if (!pp_capture_drain(capture, error))
        return false;
    bool has_writing = capture->take.has_ink || settings->evidence == PP_EVIDENCE_NONE;
    state->done = settings->once && has_writing;
    return settings->once || !has_writing || pp_take_close(&capture->take, NULL, error);
}

bool pp_capture_frame(pp_capture *capture, pp_frame *frame, pp_error *error)
{
    pp_capture_state *state = &capture->state;
    pp_scene *scene = &capture->scene;
    if (state->unusable)
        return true;
    pp_scene_update(scene, frame);
    if (state->frames++ == 0 && !begin(capture, error))
        return false;
    state->seconds = scene->time - capture->first_time;
    state->repeated_frames += scene->repeated;
    double due_time =
        scene->time - (capture->settings.evidence == PP_EVIDENCE_NONE ? 0 : capture->settings.wait);
    if ((!scene->repeated && !watch(capture, error)) ||
        !pp_route_add_frame(&capture->route, scene, &capture->page, error) ||
        ((scene->tick || pp_route_waiting_time(&capture->route, scene) <= due_time) &&
         !settle(capture, due_time, error)) ||
        !mind_the_clock(capture, error))
        return false;
    if (!capture->pool.has_written)
        pp_diagnosis_watch(&capture->diagnosis, scene, &capture->pool);
    state->locked = scene->time - capture->locked_time < lock_delay;
    if (capture->overlay)
        pp_overlay_draw(capture->overlay, scene, &capture->page, &capture->pool,
                        pp_route_waiting_time(&capture->route, scene), frame);
    return true;
}

bool pp_capture_finish(pp_capture *capture, pp_error *error)
{
    pp_capture_state *state = &capture->state;
    if (state->frames && !pp_capture_drain(capture, error))
        return false;
    bool has_result = capture->settings.evidence == PP_EVIDENCE_NONE ? state->rows : state->inked_rows;
    if (has_result)
        state->unusable = NULL;
    else if (capture->settings.rectifies && !capture->has_sheet && capture->pool.has_written)
        state->unusable =
            "the sheet's four edges were not found; lay it on a darker desk, or give its corners";
    else if (!state->unusable)
        state->unusable = pp_diagnosis_cause(&capture->diagnosis);
    bool closed = pp_take_close(&capture->take, state->unusable, error);
    state->records = capture->take.records;
    return closed;
}

const pp_capture_state *pp_capture_state_of(const pp_capture *capture)
{
    return &capture->state;
}

const pp_tip *pp_capture_pen(const pp_capture *capture)
{
    const pp_track *best = NULL;
    for (const pp_track *track = capture->pool.tracks; track < capture->pool.tracks + PP_MAX_TRACKS; track++)
        if (track->pursuit && track->writes && (!best || track->merit > best->merit))
            best = track;
    return best ? &best->pursuit->tip : NULL;
}
