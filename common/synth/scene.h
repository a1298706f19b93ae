/* What a clip shows and how it is filmed. pensynth(1) describes each setting. */
#ifndef PP_SYNTH_SCENE_H
#define PP_SYNTH_SCENE_H

#include <gsl/gsl_rng.h>
#include <stdbool.h>

enum { PP_BALLPOINT, PP_PALE_PEN, PP_METAL_TIP, PP_PENCIL, PP_MARKER, PP_NO_PEN };
enum { PP_RIGHT_HAND, PP_LEFT_HAND, PP_NO_HAND };
enum { PP_BLANK, PP_RULED, PP_GRIDDED, PP_PRINTED, PP_USED };
enum { PP_AWAY, PP_WRITING };
enum { PP_MAX_IDLE_PENS = 4 };

/* Lengths are millimetres, and angles are degrees clockwise. NAN and -1 leave a setting to the seed. */
typedef struct {
    int seed, width, height;
    double rate;
    bool hard, grey;
    bool exact;           /* x and y are the frame's pixels */
    double writing_width; /* NAN: as the record's unit says */

    int pen, hand, start, end;
    double pen_angle, skin, sway;
    double ink_colour[3], ink_width;

    int paper, desk, second_hand, idle_pens;
    double brightness, shadow, shadow_angle;

    double scale, turn, tilt; /* the scale in pixels a millimetre */
    double shutter, defocus, noise, flicker, auto_exposure;
    double sheet_drift, camera_drift, repeat, drop;

    /* Always from the seed: */
    double pen_colour[3], sleeve_colour[3], desk_colour[3], paper_colour[3];
    double grip, hand_size, lift, shadow_length, phase;
} pp_synth_scene;

/* 640x480 at 30 frames a second, with all else left to seed 1. */
pp_synth_scene pp_synth_scene_default(void);

/* Settles what is open. Giving one setting does not change what the seed chooses for unrelated ones. */
void pp_synth_scene_choose(pp_synth_scene *scene, gsl_rng *random);

/* Wanders smoothly between -1 and 1, about once in each unit of `at`, and differently for each `strand`. */
double pp_synth_scene_wander(const pp_synth_scene *scene, int strand, double at);

#endif
