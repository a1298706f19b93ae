#include "synth/film.h"

#include <math.h>

#include "base/memory.h"
#include "base/random.h"
#include "synth/camera.h"
#include "synth/path.h"

/* In seconds. A take is a pause, the approach, the writing, the exit and a pause; then the sheet is pulled.
 */
static const double PAUSE = 0.2, TRAVEL = 0.6, PULL = 0.5;
static const double INK_STEP = 0.003, WRIST_MEMORY = 0.25, EXPOSURE_DELAY = 0.3;
/* In millimetres. */
static const double CLEARANCE = 55, TRAVEL_HEIGHT = 16, LONGEST_LAG = 10, FOREARM = 450;
/* The writing takes at most this much of the frame, unless the scale is given. */
static const double FULLEST = 0.7;

struct pp_synth_film {
    pp_synth_scene scene;
    gsl_rng *random;
    pp_synth_path *paths;
    size_t path_count;
    pp_synth_page page;
    pp_synth_camera camera;
    pp_synth_cast cast;

    size_t take;
    double first_touch; /* the time at which this take's path starts */
    double inked;       /* up to this time of the path */
    long frame_number;
    pp_synth_truth truth;
};

static double lead_time(const pp_synth_film *film, size_t take)
{
    return take == 0 && film->scene.start == PP_WRITING ? 0 : PAUSE + TRAVEL;
}

static double take_end(const pp_synth_film *film)
{
    bool last = film->take + 1 == film->path_count;
    double after = !last ? TRAVEL + PAUSE + PULL : film->scene.end == PP_AWAY ? TRAVEL + PAUSE : 0;
    return film->first_touch + film->paths[film->take].duration + after;
}

/* Steps back until the writing fits. */
static void frame_writing(pp_synth_scene *scene, double complex size)
{
    double complex turn = pp_synth_direction(scene->turn);
    double width = fabs(creal(turn)) * creal(size) + fabs(cimag(turn)) * cimag(size);
    double height = fabs(cimag(turn)) * creal(size) + fabs(creal(turn)) * cimag(size);
    scene->scale = fmin(scene->scale, FULLEST * fmin(scene->width / width, scene->height / height));
}

static bool set_up(pp_synth_film *film, const pp_record *records, pp_error *error)
{
    pp_synth_scene *scene = &film->scene;
    bool free_scale = isnan(scene->scale) && !scene->exact;
    pp_synth_scene_choose(scene, film->random);
    double complex size = 0;
    for (pp_synth_path *path = film->paths; path < film->paths + film->path_count; path++) {
        if (!pp_synth_path_from_record(path, records++, scene, error))
            return false;
        size = fmax(creal(size), creal(path->size)) + I * fmax(cimag(size), cimag(path->size));
    }
    if (free_scale)
        frame_writing(scene, size);
    film->first_touch = lead_time(film, 0);
    pp_synth_cast_init(&film->cast, scene);
    return pp_synth_camera_init(&film->camera, scene, film->random, error) &&
           pp_synth_page_init(&film->page, scene, size, film->random, error);
}

pp_synth_film *pp_synth_film_open(const pp_synth_scene *scene, const pp_record *records, size_t count,
                                  pp_error *error)
{
    pp_synth_film *film = pp_alloc(1, sizeof *film, error);
    if (!film)
        return NULL;
    film->scene = *scene;
    film->paths = pp_alloc(count, sizeof *film->paths, error);
    film->path_count = film->paths ? count : 0;
    film->random = pp_random_new(gsl_rng_mt19937, 0, error);
    if (film->paths && film->random && set_up(film, records, error))
        return film;
    pp_synth_film_close(film);
    return NULL;
}

void pp_synth_film_close(pp_synth_film *film)
{
    if (!film)
        return;
    for (size_t i = 0; i < film->path_count; i++)
        pp_synth_path_free(&film->paths[i]);
    free(film->paths);
    pp_synth_page_free(&film->page);
    pp_synth_camera_free(&film->camera);
    gsl_rng_free(film->random);
    free(film);
}

const pp_synth_scene *pp_synth_film_scene(const pp_synth_film *film)
{
    return &film->scene;
}

void pp_synth_film_sheet(const pp_synth_film *film, double corners[8], double size[2])
{
    for (int i = 0; i < 4; i++) {
        corners[2 * i] = creal(film->page.corners[i]);
        corners[2 * i + 1] = cimag(film->page.corners[i]);
    }
    size[0] = creal(film->page.size);
    size[1] = cimag(film->page.size);
}

/* 0 while the pen writes, and 1 once it has left. */
static double absence(const pp_synth_film *film, double time)
{
    double along = time - film->first_touch;
    double before = lead_time(film, film->take) > 0 ? -along : 0,
           after = along - film->paths[film->take].duration;
    return PP_CLAMP(fmax(before, after) / TRAVEL, 0, 1);
}

/* How far it is from a pixel to the edge of the frame. */
static double way_out(const pp_synth_scene *scene, double complex from, double complex direction)
{
    double across = creal(direction) > 0 ? scene->width - creal(from) : creal(from);
    double down = cimag(direction) > 0 ? scene->height - cimag(from) : cimag(from);
    return fmax(0, fmin(across / fabs(creal(direction)), down / fabs(cimag(direction))));
}

static double complex tip_pixel(const pp_synth_film *film, double time)
{
    const pp_synth_scene *scene = &film->scene;
    double complex point = pp_synth_path_at(&film->paths[film->take], time - film->first_touch).at;
    double complex pixel =
        pp_synth_drift_apply(pp_synth_sheet_drift(scene, time), pp_synth_view_project(scene, point));
    double complex outward = pp_synth_exit_direction(scene);
    double away = absence(film, time), way = way_out(scene, pixel, outward) + CLEARANCE * scene->scale;
    return pixel + outward * way * away * away * (0.3 + 0.7 * away);
}

/* The fingers make the letters, while the wrist follows the line. */
static double complex wrist_lag(const pp_synth_path *path, double along)
{
    enum { SAMPLES = 8 };
    double complex lag = -pp_synth_path_at(path, along).at;
    for (int i = -SAMPLES; i <= SAMPLES; i++)
        lag += pp_synth_path_at(path, along + WRIST_MEMORY * i / SAMPLES).at / (2 * SAMPLES + 1);
    return lag / hypot(1, cabs(lag) / LONGEST_LAG);
}

static pp_synth_stance stance_at(const pp_synth_film *film, double time, pp_synth_tip tip)
{
    const pp_synth_scene *scene = &film->scene;
    double exposure = scene->shutter / scene->rate;
    double pivot = creal(tip.at) / FOREARM + 0.025 * pp_synth_scene_wander(scene, 5, 0.4 * time);
    double complex lag = wrist_lag(&film->paths[film->take], time - film->first_touch);
    return (pp_synth_stance){
        .tip = tip_pixel(film, time),
        .smear = tip_pixel(film, time + exposure / 2) - tip_pixel(film, time - exposure / 2),
        .axis = pp_synth_pen_axis(scene) * cexp(I * scene->sway * pivot),
        .scale = pp_synth_view_scale(scene, tip.at),
        .height = tip.height + TRAVEL_HEIGHT * sqrt(absence(film, time)) * fmin(1, 3 * absence(film, time)),
        .lag = 0.6 * scene->sway * lag * pp_synth_direction(scene->turn),
    };
}

/* In fixed steps, so that no stroke falls between two frames. */
static void write_until(pp_synth_film *film, double along)
{
    const pp_synth_path *path = &film->paths[film->take];
    double end = fmin(along, path->duration), unevenness = film->scene.pen == PP_PENCIL ? 0.25 : 0.12;
    while (film->inked < end && film->scene.pen != PP_NO_PEN) {
        double next = fmin(film->inked + INK_STEP, end);
        pp_synth_tip from = pp_synth_path_at(path, film->inked), to = pp_synth_path_at(path, next);
        if (from.down && to.down)
            pp_synth_page_write(&film->page, from.at, to.at,
                                1 + unevenness * pp_synth_scene_wander(&film->scene, 6, 3 * next));
        film->inked = next;
    }
}

static double complex pull_at(const pp_synth_film *film, double time)
{
    double part = 1 - (take_end(film) - time) / PULL;
    if (film->take + 1 == film->path_count || part <= 0)
        return 0;
    double way = hypot(film->scene.width, film->scene.height) + 2 * film->page.margin;
    return -pp_synth_exit_direction(&film->scene) * way * part * part;
}

static pp_synth_truth truth_of(const pp_synth_film *film, double complex pixel, bool down,
                               pp_synth_drift sheet)
{
    const pp_synth_scene *scene = &film->scene;
    double complex on_page = (pixel - sheet.shift) / sheet.turn,
                   off_centre = pixel - pp_synth_view_centre(scene);
    bool inside =
        fabs(creal(off_centre)) <= scene->width / 2.0 && fabs(cimag(off_centre)) <= scene->height / 2.0;
    return (pp_synth_truth){
        film->take,    inside && scene->pen != PP_NO_PEN, down, creal(pixel), cimag(pixel), creal(on_page),
        cimag(on_page)};
}

static void shoot(pp_synth_film *film, double time)
{
    const pp_synth_scene *scene = &film->scene;
    write_until(film, time - film->first_touch);
    /* A camera opens up when the dark hand comes in, a little late. */
    double hunting =
        1 - absence(film, time - EXPOSURE_DELAY) + 0.5 * pp_synth_scene_wander(scene, 7, 0.3 * time);
    pp_synth_shot shot = {.page = &film->page,
                          .cast = &film->cast,
                          .desk = pp_synth_desk_drift(scene, time),
                          .sheet = pp_synth_sheet_drift(scene, time),
                          .pull = pull_at(film, time),
                          .time = time,
                          .gain = 1 + scene->auto_exposure * (hunting - 0.5)};
    pp_synth_tip tip = pp_synth_path_at(&film->paths[film->take], time - film->first_touch);
    pp_synth_stance stance = stance_at(film, time, tip);
    film->cast.count = 0;
    pp_synth_cast_add_idle_pens(&film->cast, scene, scene->desk ? shot.desk : shot.sheet);
    if (scene->second_hand)
        pp_synth_cast_add_second_hand(&film->cast, scene, shot.sheet, time);
    if (absence(film, time) < 1)
        pp_synth_cast_add_writer(&film->cast, scene, &stance);
    for (int i = 0; i < film->cast.count; i++)
        pp_synth_body_prepare(&film->cast.bodies[i]);
    pp_synth_camera_shoot(&film->camera, &shot);
    film->truth = truth_of(film, stance.tip, tip.down, shot.sheet);
}

/* The first frame is always taken. */
static bool happens(pp_synth_film *film, double chance)
{
    return gsl_rng_uniform(film->random) < chance && film->frame_number > 0;
}

bool pp_synth_film_next(pp_synth_film *film, const pp_frame **frame, pp_synth_truth *truth)
{
    while (happens(film, film->scene.drop))
        film->frame_number++;
    double time = (double)film->frame_number / film->scene.rate;
    while (time > take_end(film)) {
        if (film->take + 1 == film->path_count)
            return false;
        film->first_touch = take_end(film) + lead_time(film, film->take + 1);
        film->take++;
        film->inked = 0;
        pp_synth_page_wipe(&film->page);
    }
    if (!happens(film, film->scene.repeat))
        shoot(film, time);
    film->frame_number++;
    film->camera.frame.time = time;
    *frame = &film->camera.frame;
    *truth = film->truth;
    return true;
}
