/* Follows one tip from frame to frame (Munich, 2.2.2): the Kalman filter says where to look and how widely,
 * correlation in the coarse picture offers places, and the template picks one and refines it. */
#ifndef PP_VISION_PURSUIT_H
#define PP_VISION_PURSUIT_H

#include "vision/kalman.h"
#include "vision/tip.h"

typedef struct {
    pp_tip tip;
    pp_kalman filter;
    pp_placement pose;               /* where it was last seen */
    float match, usual_match, score; /* the last counts the coarse picture too */
    float surprise;                  /* how far the last prediction was off, in template pixels */
    double seen_time, sure_time;
    double return_time; /* when it was last found after an absence */
    pp_spot sure_spot;  /* where it was last seen clearly */
    pp_pattern hand;    /* the wider surroundings there */
    pp_spot hand_axis;
    pp_spot learnt_at;
} pp_pursuit;

/* `pose` has a unit axis. */
void pp_pursuit_start(pp_pursuit *pursuit, const pp_scene *scene, pp_placement pose);

/* Looks near the prediction, and if `keenly` then as far off as need be. These return whether the tip was
 * seen, and then update the pursuit. */
bool pp_pursuit_follow(pp_pursuit *pursuit, pp_scene *scene, bool keenly);
/* Looks round a place where a tip may be that was lost, or that something else was taken for. */
bool pp_pursuit_regain(pp_pursuit *pursuit, const pp_scene *scene, pp_spot place);

void pp_pursuit_recentre(pp_pursuit *pursuit, const pp_scene *scene, pp_spot shift);

#endif
