/* Keeps the page on the sheet when the sheet or the camera moves. The anchors are the lines on the sheet
 * itself (print, ruling, ink), and those nearest the pen count most; hands and shadows have none. */
#ifndef PP_VISION_DRIFT_H
#define PP_VISION_DRIFT_H

#include "vision/page.h"

typedef enum {
    PP_SHEET_KNOWN,
    PP_SHEET_DOUBTFUL, /* the anchors do not match just now */
    PP_SHEET_LOST,     /* nor have they for a while */
    PP_SHEET_NEW,      /* the ink has gone */
} pp_sheet_state;

/* Starts zeroed. */
typedef struct {
    pp_sheet_state state;
    pp_spot velocity; /* of the sheet in the frame, in pixels a second */
    double time;
    float ink_in_view; /* the most of late */
    int doubtful_ticks, inkless_ticks;
    double start;
    bool is_written; /* since the start; until then, what looks like ink is a shadow or a crease */
} pp_drift;

/* Updates page->to_frame. `focus` is the spot of the page that matters most. */
void pp_drift_follow(pp_drift *drift, pp_page *page, const pp_scene *scene, const pp_pens *pens,
                     pp_spot focus);

#endif
