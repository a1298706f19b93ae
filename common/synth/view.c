#include "synth/view.h"

#include <math.h>

#include "base/number.h"

static const double FOCAL_LENGTH = 1.1; /* in diagonals of the frame */
static const double TWIST = 0.4;        /* how far a drift's turn moves a corner, against its shift */

double complex pp_synth_view_centre(const pp_synth_scene *scene)
{
    return (scene->width - 1 + I * (scene->height - 1)) / 2;
}

double complex pp_synth_direction(double degrees)
{
    return cexp(I * degrees * PP_PI / 180);
}

/* Against the depth of the middle. The top of the frame is the far side. */
static double depth(const pp_synth_scene *scene, double complex flat)
{
    double focal_length = FOCAL_LENGTH * hypot(scene->width, scene->height);
    return fmax(0.2, 1 - cimag(flat) * sin(scene->tilt * PP_PI / 180) / focal_length);
}

static double complex seen_from_above(const pp_synth_scene *scene, double complex point)
{
    return point * pp_synth_direction(scene->turn) * scene->scale;
}

double complex pp_synth_view_project(const pp_synth_scene *scene, double complex point)
{
    double complex flat = seen_from_above(scene, point);
    return pp_synth_view_centre(scene) +
           (creal(flat) + I * cimag(flat) * cos(scene->tilt * PP_PI / 180)) / depth(scene, flat);
}

double pp_synth_view_scale(const pp_synth_scene *scene, double complex point)
{
    return scene->scale / depth(scene, seen_from_above(scene, point));
}

static double departure(const pp_synth_scene *scene, int strand, double at)
{
    return (pp_synth_scene_wander(scene, strand, at) - pp_synth_scene_wander(scene, strand, 0)) / 2;
}

static pp_synth_drift drift_by(const pp_synth_scene *scene, double millimetres, int strand, double at)
{
    double complex centre = pp_synth_view_centre(scene);
    double pixels = millimetres * scene->scale;
    double complex turn = cexp(I * TWIST * pixels / cabs(centre) * departure(scene, strand, at));
    double complex shift = pixels * (departure(scene, strand + 1, at) + I * departure(scene, strand + 2, at));
    return (pp_synth_drift){turn, centre * (1 - turn) + shift};
}

pp_synth_drift pp_synth_desk_drift(const pp_synth_scene *scene, double time)
{
    return drift_by(scene, scene->camera_drift, 10, 0.5 * time);
}

pp_synth_drift pp_synth_sheet_drift(const pp_synth_scene *scene, double time)
{
    pp_synth_drift slide = drift_by(scene, scene->sheet_drift, 20, 0.15 * time),
                   desk = pp_synth_desk_drift(scene, time);
    return (pp_synth_drift){slide.turn * desk.turn, pp_synth_drift_apply(desk, slide.shift)};
}

double pp_synth_drift_reach(const pp_synth_scene *scene)
{
    return (1 + TWIST) * (scene->camera_drift + scene->sheet_drift) * scene->scale;
}
