/* The shapes of pens, hands and their shadows. */
#ifndef PP_SYNTH_ACTORS_H
#define PP_SYNTH_ACTORS_H

#include <complex.h>

#include "synth/body.h"
#include "synth/view.h"

enum { PP_MAX_BODIES = 64 };

/* What lies on the sheet and the desk in one frame, from the lowest to the highest. */
typedef struct {
    pp_synth_body bodies[PP_MAX_BODIES];
    int count;
    float mottling[PP_MOTTLE_PERIOD + PP_STRIP_LENGTH];
} pp_synth_cast;

/* In pixels, but for the height and the lag. */
typedef struct {
    double complex tip, smear;
    double complex axis; /* the direction from the tip up the pen */
    double scale;        /* pixels a millimetre */
    double height;       /* of the tip */
    double complex lag;  /* of the wrist behind the fingers, in the frame's directions */
} pp_synth_stance;

void pp_synth_cast_init(pp_synth_cast *cast, const pp_synth_scene *scene);

/* The stance's axis before the hand pivots, and the way in which the arm leaves the frame. */
double complex pp_synth_pen_axis(const pp_synth_scene *scene);
double complex pp_synth_exit_direction(const pp_synth_scene *scene);

void pp_synth_cast_add_idle_pens(pp_synth_cast *cast, const pp_synth_scene *scene, pp_synth_drift drift);
void pp_synth_cast_add_second_hand(pp_synth_cast *cast, const pp_synth_scene *scene, pp_synth_drift drift,
                                   double time);
void pp_synth_cast_add_writer(pp_synth_cast *cast, const pp_synth_scene *scene,
                              const pp_synth_stance *stance);

#endif
