/* Where the points of the sheet appear in the frame. */
#ifndef PP_SYNTH_VIEW_H
#define PP_SYNTH_VIEW_H

#include <complex.h>

#include "synth/scene.h"

/* From millimetres off the middle of the writing to pixels, through a tilted pinhole, before any drift. */
double complex pp_synth_view_project(const pp_synth_scene *scene, double complex point);
/* Pixels a millimetre at that point. */
double pp_synth_view_scale(const pp_synth_scene *scene, double complex point);

double complex pp_synth_view_centre(const pp_synth_scene *scene);
/* The direction of an angle in degrees. */
double complex pp_synth_direction(double degrees);

/* A drift within the frame: a pixel at p moves to p * turn + shift. */
typedef struct {
    double complex turn, shift;
} pp_synth_drift;

static inline double complex pp_synth_drift_apply(pp_synth_drift drift, double complex pixel)
{
    return pixel * drift.turn + drift.shift;
}

/* The desk drifts with the camera, and the sheet slides besides. Neither has moved at time 0. */
pp_synth_drift pp_synth_desk_drift(const pp_synth_scene *scene, double time);
pp_synth_drift pp_synth_sheet_drift(const pp_synth_scene *scene, double time);
/* No pixel of the frame drifts farther than this. */
double pp_synth_drift_reach(const pp_synth_scene *scene);

#endif
