/* The ballpoint from the pen's outline: Munich, 2.2.1 (steps 9 to 13) and 2.2.5. The tip is a cone, so its
 * picture has two straight edges; its axis lies between them, and the ballpoint is the edge on the axis. */
#ifndef PP_VISION_CONE_H
#define PP_VISION_CONE_H

#include "vision/pixels.h"

/* Improves a rough pose, whose unit axis points up the pen, for a cone about `length` pixels long.
 * Returns false, and changes nothing, if no cone is there. */
bool pp_fit_cone(const pp_image *image, float length, pp_placement *pose);

/* Where the picture brightens most sharply along a line, from `first` to `last` steps (at most 13 either way)
 * from `middle`; NAN if it nowhere does. */
float pp_find_edge(const pp_image *image, pp_spot middle, pp_spot step, int first, int last);

#endif
