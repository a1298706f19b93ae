/* Ink or paper, for each pixel of a scan or a photograph.
 *
 * The paper's own shade is the morphological closing of the picture, and darkness is measured as a share
 * of it, so uneven light and shadows cancel. A stroke's edge lies at half of its own darkness, so faint
 * and heavy strokes both keep their true width. */
#ifndef PP_SCAN_BINARISE_H
#define PP_SCAN_BINARISE_H

#include "video/frame.h"

typedef struct {
    pp_image mask;       /* 1 is ink. The outermost pixels are an added border of paper. */
    double reduction;    /* a pixel of the mask covers this many of the picture, each way */
    double stroke_width; /* in pixels of the mask */
    double coverage;     /* the share of the picture that is ink */
} pp_ink_mask;

/* The caller frees ink->mask, whatever the result. */
bool pp_binarise(const pp_image *picture, pp_ink_mask *ink, pp_error *error);

/* From a coordinate in the mask to one in the picture. */
static inline double pp_ink_mask_to_picture(const pp_ink_mask *ink, double at)
{
    return (at - 0.5) * ink->reduction - 0.5;
}

#endif
