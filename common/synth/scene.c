#include "synth/scene.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#include "base/memory.h"

pp_synth_scene pp_synth_scene_default(void)
{
    pp_synth_scene scene = {.seed = 1, .width = 640, .height = 480, .rate = 30};
    scene.pen = scene.hand = scene.start = scene.end = -1;
    scene.paper = scene.desk = scene.second_hand = scene.idle_pens = -1;
    scene.writing_width = scene.pen_angle = scene.skin = scene.sway = NAN;
    scene.ink_colour[0] = scene.ink_colour[1] = scene.ink_colour[2] = scene.ink_width = NAN;
    scene.brightness = scene.shadow = scene.shadow_angle = scene.scale = scene.turn = scene.tilt = NAN;
    scene.shutter = scene.defocus = scene.noise = scene.flicker = scene.auto_exposure = NAN;
    scene.sheet_drift = scene.camera_drift = scene.repeat = scene.drop = NAN;
    return scene;
}

typedef struct {
    gsl_rng *random;
    bool hard;
} chooser;

/* Hard footage has some of the difficulties, not all at once. */
static bool is_difficult(const chooser *dice)
{
    return gsl_rng_uniform(dice->random) < 0.35 && dice->hard;
}

static double between(const chooser *dice, double low, double high)
{
    return gsl_ran_flat(dice->random, low, high);
}

static void settle(double *setting, double value)
{
    if (isnan(*setting))
        *setting = value;
}

static void choose_real(const chooser *dice, double *setting, double low, double high, double hard_low,
                        double hard_high)
{
    bool difficult = is_difficult(dice);
    settle(setting, between(dice, difficult ? hard_low : low, difficult ? hard_high : high));
}

/* One of the `ordinary` first choices, or in difficult footage one of the others, below `count`. */
static void choose_one(const chooser *dice, int *setting, int ordinary, int count)
{
    bool difficult = is_difficult(dice);
    int choice = (int)between(dice, difficult ? ordinary : 0, difficult ? count : ordinary);
    if (*setting < 0)
        *setting = choice;
}

static void choose_colour(const chooser *dice, double colour[3], const double choices[][3], size_t count)
{
    const double *choice = choices[(size_t)between(dice, 0, (double)count)];
    double strength = between(dice, 0.85, 1);
    for (int i = 0; i < 3; i++)
        colour[i] = choice[i] * strength;
}

static void choose_pen(const chooser *dice, pp_synth_scene *scene)
{
    static const double barrels[][3] = {
        {28, 28, 32}, {60, 62, 66}, {25, 45, 125}, {125, 25, 30}, {25, 70, 55}};
    static const double inks[][3] = {{30, 30, 36}, {35, 45, 135}, {45, 42, 50}, {25, 35, 100}};
    static const double faint_inks[][3] = {{205, 50, 55}, {45, 145, 85}, {95, 115, 200}};
    static const double graphite[3] = {112, 112, 116};
    choose_one(dice, &scene->pen, 1, PP_NO_PEN);
    choose_colour(dice, scene->pen_colour, barrels, PP_COUNT(barrels));
    double ink[3];
    bool faint = is_difficult(dice);
    choose_colour(dice, ink, faint ? faint_inks : inks, faint ? PP_COUNT(faint_inks) : PP_COUNT(inks));
    for (int i = 0; i < 3; i++)
        settle(&scene->ink_colour[i], scene->pen == PP_PENCIL ? graphite[i] : ink[i]);
    double breadth = scene->pen == PP_MARKER ? 3 : 1;
    choose_real(dice, &scene->ink_width, 0.4 * breadth, 0.6 * breadth, 0.25 * breadth, 0.4 * breadth);
}

static void choose_writer(const chooser *dice, pp_synth_scene *scene)
{
    static const double sleeves[][3] = {
        {40, 45, 70}, {215, 215, 220}, {130, 40, 45}, {70, 95, 75}, {35, 35, 35}};
    choose_one(dice, &scene->hand, 1, PP_NO_HAND);
    choose_one(dice, &scene->start, 1, 2);
    choose_one(dice, &scene->end, 1, 1);
    choose_real(dice, &scene->pen_angle, -30, 45, -75, 90);
    choose_real(dice, &scene->skin, 0, 1, 0, 1);
    choose_real(dice, &scene->sway, 0.6, 1.2, 1.2, 2);
    choose_colour(dice, scene->sleeve_colour, sleeves, PP_COUNT(sleeves));
    scene->grip = between(dice, 15, 25);
    scene->hand_size = between(dice, 0.88, 1.05);
    scene->lift = between(dice, 2, 5);
}

static void choose_setting(const chooser *dice, pp_synth_scene *scene)
{
    static const double desks[][3] = {
        {150, 95, 50}, {205, 190, 150}, {70, 50, 40}, {120, 125, 130}, {225, 225, 220}};
    static const double papers[][3] = {{250, 252, 250}, {255, 250, 236}, {242, 247, 255}};
    choose_one(dice, &scene->paper, 2, PP_USED + 1);
    choose_one(dice, &scene->desk, 1, 2);
    choose_one(dice, &scene->second_hand, 1, 2);
    choose_one(dice, &scene->idle_pens, 1, 3);
    choose_colour(dice, scene->desk_colour, desks, PP_COUNT(desks));
    choose_colour(dice, scene->paper_colour, papers, PP_COUNT(papers));
    choose_real(dice, &scene->brightness, 0.72, 0.95, 0.35, 0.7);
    choose_real(dice, &scene->shadow, 0.3, 0.55, 0.55, 0.8);
    choose_real(dice, &scene->shadow_angle, 60, 125, -180, 180);
    scene->shadow_length = between(dice, 0.5, 0.9);
}

static void choose_camera(const chooser *dice, pp_synth_scene *scene)
{
    double short_side = PP_MIN(scene->width, scene->height) / (scene->desk ? 1.4 : 1);
    choose_real(dice, &scene->scale, short_side / 140, short_side / 100, short_side / 200, short_side / 140);
    choose_real(dice, &scene->turn, -5, 5, -180, 180);
    choose_real(dice, &scene->tilt, 0, 15, 15, 45);
    choose_real(dice, &scene->shutter, 0.15, 0.45, 0.5, 1);
    choose_real(dice, &scene->defocus, 0.6, 0.85, 0.9, 1.6);
    choose_real(dice, &scene->noise, 0.8, 2, 2.5, 6);
    choose_real(dice, &scene->flicker, 0, 0, 0.02, 0.08);
    choose_real(dice, &scene->auto_exposure, 0, 0.02, 0.08, 0.25);
    choose_real(dice, &scene->sheet_drift, 0, 0, 1, 6);
    choose_real(dice, &scene->camera_drift, 0, 0, 0.5, 4);
    choose_real(dice, &scene->repeat, 0, 0, 0.03, 0.2);
    choose_real(dice, &scene->drop, 0, 0, 0.02, 0.1);
}

void pp_synth_scene_choose(pp_synth_scene *scene, gsl_rng *random)
{
    gsl_rng_set(random, (unsigned long)scene->seed);
    chooser dice = {random, scene->hard};
    scene->phase = between(&dice, 0, 1000);
    choose_pen(&dice, scene);
    choose_writer(&dice, scene);
    choose_setting(&dice, scene);
    choose_camera(&dice, scene);
    if (scene->exact)
        scene->turn = scene->tilt = 0;
}

double pp_synth_scene_wander(const pp_synth_scene *scene, int strand, double at)
{
    double phase = scene->phase + 17.3 * strand;
    return 0.5 * sin(3.1 * at + phase) + 0.3 * sin(5.93 * at + 2.7 * phase) +
           0.2 * sin(10.71 * at + 4.9 * phase);
}
