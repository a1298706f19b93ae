/* Lays the tracked path onto the fresh ink. Between frames the tracker only guesses where the pen went, but
 * the ink shows it. A Viterbi search picks, for each small step, either "in the air" or a place on the page
 * close to the guess. Ink that merely crosses the path is too short to pay for putting the pen down. */
#ifndef PP_VISION_INKPATH_H
#define PP_VISION_INKPATH_H

#include "vision/page.h"

typedef struct {
    double time;
    pp_spot spot;    /* on the page: the guess */
    float deviation; /* of the guess, in pixels */
    size_t frame;    /* the caller's index of the frame at or before it */
    bool at_frame;

    pp_spot shift; /* from the guess to the ink */
    bool down;
    float ink; /* the evidence, from 0 to 1; NAN if the spot was never seen */
} pp_node;

/* Fills in the nodes' results; with `continued`, those of the first are given. `usual_ink`, the darkness of
 * this pen's line, starts at 0 and is updated. */
bool pp_lay_on_ink(const pp_page *page, const pp_scene *scene, pp_node *nodes, size_t count, bool continued,
                   float *usual_ink, pp_error *error);

/* Munich's evidence (2.3.1), as a baseline: how surely the spot is darker than a ring round it. */
float pp_ring_evidence(const pp_page *page, const pp_scene *scene, pp_spot spot);

#endif
