/* Finds what may be a pen's tip with no help from the user, which Munich (2.2.1) left as future work.
 * A tip is the far end of a narrow bundle of sharp, moving edges, with paper before it and a hand behind.
 * Fingers and the pen's other end pass this test too; only ink settles which is the pen. */
#ifndef PP_VISION_FINDER_H
#define PP_VISION_FINDER_H

#include "vision/scene.h"

typedef struct {
    pp_placement pose; /* at the tip, with a unit axis that points up the pen */
    float likeness;
} pp_candidate;

/* The likeliest tips, best first. Returns how many. Uses the scene's spare picture. */
int pp_find_tips(pp_scene *scene, pp_candidate *candidates, int wanted);

/* The direction in which a pen whose tip is at `tip` most likely runs, from one frame. */
pp_spot pp_guess_pen_axis(const pp_scene *scene, pp_spot tip);

#endif
