/* From a skeleton to strokes. At each junction the branches are paired so that the pen turns least. A
 * branch that two strokes share, as in a shallow crossing or a retraced stem, is travelled twice. */
#ifndef PP_SCAN_FOLLOW_H
#define PP_SCAN_FOLLOW_H

#include "scan/skeleton.h"

typedef struct {
    const pp_pixel *pixels; /* neighbours, except across a junction or a gap in the ink */
    size_t count;
} pp_scan_stroke;

typedef struct {
    pp_scan_stroke *items; /* from left to right, each starting at its upper left end */
    size_t count;
    pp_pixel *pixels;
} pp_scan_strokes;

/* The caller frees the strokes, which must be zeroed, whatever the result. */
bool pp_follow_strokes(const pp_skeleton *skeleton, double stroke_width, pp_scan_strokes *strokes,
                       pp_error *error);
void pp_scan_strokes_free(pp_scan_strokes *strokes);

#endif
