/* Draws on a frame what the tracker makes of it. */
#ifndef PP_VISION_OVERLAY_H
#define PP_VISION_OVERLAY_H

#include "vision/route.h"

enum { PP_OVERLAY_ROWS = 1 << 15 };

/* Starts zeroed. It remembers the newest of the settled ink. */
typedef struct {
    struct {
        pp_spot spot; /* on the page */
        bool joined;  /* to the one before */
    } points[PP_OVERLAY_ROWS];
    size_t count;
    bool in_stroke;
} pp_overlay;

void pp_overlay_remember(pp_overlay *overlay, const pp_ink_row *row);

/* `waiting_time` is when the path that has no evidence yet begins. */
void pp_overlay_draw(const pp_overlay *overlay, const pp_scene *scene, const pp_page *page,
                     const pp_pool *pool, double waiting_time, pp_frame *frame);

#endif
