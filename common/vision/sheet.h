/* Rectification: the perspective map from the picture of a sheet to millimetres on it. */
#ifndef PP_VISION_SHEET_H
#define PP_VISION_SHEET_H

#include "vision/scene.h"

typedef struct {
    double map[8];
} pp_sheet;

/* The corners go clockwise from the top left; that one becomes 0, 0 and the next `size`.x, 0. */
bool pp_sheet_from_corners(pp_sheet *sheet, const pp_spot corners[4], pp_spot size, pp_error *error);

pp_spot pp_sheet_locate(const pp_sheet *sheet, pp_spot p);

/* On a tick: looks for a bright sheet with four straight edges in view, which a hand may partly cover.
 * The corners are in the scene's fine picture, clockwise from the one nearest the top left. */
bool pp_find_sheet(pp_scene *scene, pp_spot corners[4]);

/* Whether the first edge is the longer one on the sheet itself. */
bool pp_sheet_lies_across(const pp_spot corners[4]);

#endif
