/* A pen often hovers along a line before it lands or after it lifts, and the page cannot tell that from
 * writing. But the line needs drawing only once: a stroke gives up the ends that other strokes account for.
 * What it goes over again in its middle stays down, as in the stem of a "d". */
#ifndef PP_VISION_RETRACE_H
#define PP_VISION_RETRACE_H

#include "vision/inkpath.h"

/* The newest of the ink that is settled. Starts zeroed. */
typedef struct {
    pp_spot spots[1024];
    size_t count;
} pp_drawn_ink;

void pp_drawn_ink_add(pp_drawn_ink *drawn, const pp_node *node);

bool pp_drawn_ink_is_near(const pp_drawn_ink *drawn, pp_spot spot, float distance);

/* Lifts the nodes that add no ink. With `continued` the first is settled; with `open_end` more may follow. */
bool pp_lift_retraces(pp_node *nodes, size_t count, bool continued, bool open_end, const pp_drawn_ink *drawn,
                      const pp_scene *scene, pp_error *error);

#endif
