/* The motion of the pen's tip over one sheet, at any instant. */
#ifndef PP_SYNTH_PATH_H
#define PP_SYNTH_PATH_H

#include <complex.h>

#include "curve/curve.h"
#include "synth/scene.h"

/* Points of the sheet and of the frame are complex numbers: x + iy, with y downwards. */
typedef struct {
    pp_curve curve; /* x and y in millimetres from the middle of the writing, and the height; in even steps */
    double duration;
    double complex size;
} pp_synth_path;

typedef struct {
    double complex at;
    double height;
    bool down;
} pp_synth_tip;

/* Starts at the first touch and ends at the last. Moves through the air are invented where the record has
 * only the one row that marks a lift. The caller frees the path whatever the result. */
bool pp_synth_path_from_record(pp_synth_path *path, const pp_record *record, const pp_synth_scene *scene,
                               pp_error *error);
void pp_synth_path_free(pp_synth_path *path);

/* Before time 0 and after the end, the tip hovers there. */
pp_synth_tip pp_synth_path_at(const pp_synth_path *path, double time);

#endif
