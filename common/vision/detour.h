/* When frames are missing, the pen may draw a whole stem or bar between two that are not. Such ink hangs
 * on the path, appears when the pen passes, and nothing else accounts for it. */
#ifndef PP_VISION_DETOUR_H
#define PP_VISION_DETOUR_H

#include "vision/retrace.h"

enum { PP_LONGEST_DETOUR = 32 };

typedef struct {
    const pp_page *page;
    const pp_node *nodes;
    size_t count;
    const pp_drawn_ink *drawn;
    float unit, darkness;
} pp_inked_path;

/* The way out along such ink from a node that is down. Returns the number of spots, which is mostly 0. */
size_t pp_find_detour(const pp_inked_path *path, const pp_node *from, pp_spot spots[PP_LONGEST_DETOUR]);

#endif
