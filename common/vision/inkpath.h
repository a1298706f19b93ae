/* Lays the tracked path onto the fresh ink. Between frames the tracker only guesses where the pen went, but
 * the ink shows it. The ink also shows how far off the tracker is, and so how closely a path must follow a
 * line to count as writing. */
#ifndef PP_VISION_INKPATH_H
#define PP_VISION_INKPATH_H

#include "vision/page.h"

typedef struct {
    double time;
    pp_spot spot; /* on the page: the guess */
    float haste;  /* by what share speed and a poor match widen the usual scatter */
    float wander; /* how much further, in pixels, the pen may have strayed between frames */
    size_t frame; /* the caller's index of the frame at or before it */
    bool at_frame;

    pp_spot bias;       /* the part of the tracker's error that changes slowly, which holds in the air too */
    pp_spot shift;      /* the rest of the way to the ink */
    pp_spot correction; /* of the guess, in the end */
    bool down;
    float ink; /* the evidence, from 0 to 1; NAN if the spot was never seen */
} pp_node;

static inline pp_spot pp_node_place(const pp_node *node)
{
    return pp_spot_add(pp_spot_add(node->spot, node->bias), node->shift);
}

typedef struct {
    float darkness; /* of the pen's line; the caller sets it */
    float scatter;  /* of the tracker about the ink, in pixels */
    float frames;   /* that the scatter rests on; 0 at the start */
} pp_pen_habits;

/* Sets each node's `down`, `bias` and `shift`; with `continued`, those of the first are given. */
bool pp_lay_on_ink(const pp_page *page, const pp_scene *scene, pp_node *nodes, size_t count, bool continued,
                   pp_pen_habits *habits, pp_error *error);

/* Sets the corrections. The tracker is finer than the ink, so small ones are left out, and they change only
 * while the pen moves. */
void pp_correct_path(pp_node *nodes, size_t count, bool continued, float unit);

/* From 0 to 1, or NAN if the spot was never seen. */
float pp_change_evidence(const pp_page *page, const pp_node *node, const pp_pen_habits *habits);

/* Munich's evidence (2.3.1), as a baseline: how surely the spot is darker than a ring round it. */
float pp_ring_evidence(const pp_page *page, const pp_scene *scene, const pp_node *node);

#endif
