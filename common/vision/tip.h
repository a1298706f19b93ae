/* The template of a pen's tip (Munich, 2.2.1), which here keeps learning. It is the running mean of the tip's
 * pictures, so ink and print average out, and each pixel counts by how steady it has been. Alignment is
 * Lucas and Kanade's (1981), over position, turn and scale, with outliers weighted down. */
#ifndef PP_VISION_TIP_H
#define PP_VISION_TIP_H

#include "vision/correlate.h"
#include "vision/scene.h"

enum { PP_TIP_SIDE = 40, PP_TIP_AREA = PP_TIP_SIDE * PP_TIP_SIDE, PP_GLANCE_SIDE = 24 };

/* A tip's pose has its origin at the ballpoint, and an axis one template pixel long that points up the pen.
 */
typedef struct {
    float mean[PP_TIP_AREA], variance[PP_TIP_AREA];
    float weight[PP_TIP_AREA];
    float views;  /* how much it has learnt from */
    float ground; /* how bright the paper before the tip is, as a share of well-lit paper */

    /* The tip and the fingers in the coarse picture, for the search: as of late, and over the long run. */
    float recent[PP_GLANCE_SIDE * PP_GLANCE_SIDE], lasting[PP_GLANCE_SIDE * PP_GLANCE_SIDE];
    pp_spot glance_corner; /* from the ballpoint, in coarse pixels */
    pp_spot usual_axis;
} pp_tip;

/* A tip as found in one frame. */
typedef struct {
    pp_placement pose;
    float ground;
    float match; /* weighted correlation with the template */
    float picture[PP_TIP_AREA];
} pp_sighting;

/* The length in the picture of one template pixel. */
float pp_tip_step(const pp_scene *scene);

void pp_tip_start(pp_tip *tip, const pp_scene *scene, pp_placement pose);
/* Derives the weights from the variances. */
void pp_tip_weigh(pp_tip *tip);

void pp_tip_align(const pp_tip *tip, const pp_scene *scene, pp_placement guess, pp_sighting *sighting);

/* `worth`, from 0 to 1, is how much the sighting is to count. */
void pp_tip_learn(pp_tip *tip, const pp_scene *scene, const pp_sighting *sighting, float worth);

/* The tip as it looks when it moves by `blur`, in pixels of the picture, while the shutter is open. */
void pp_tip_smear(const pp_tip *tip, const pp_scene *scene, pp_placement pose, pp_spot blur, pp_tip *smeared);

/* The ballpoint has turned out to lie at `shift`, in pixels of the picture, from where `pose` has it. */
void pp_tip_recentre(pp_tip *tip, const pp_scene *scene, pp_placement pose, pp_spot shift);

#endif
