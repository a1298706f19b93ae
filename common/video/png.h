/* PNG pictures of any depth and colour type. */
#ifndef PP_VIDEO_PNG_H
#define PP_VIDEO_PNG_H

#include "base/input.h"
#include "video/frame.h"

/* Reads one picture and no byte more, into a new frame that the caller frees: full-range BT.601 Y'CbCr, or
 * luma alone unless `colour`. Transparent parts lie on white. `dpi`, if not NULL, gets the resolution that
 * the file states, or 0. The input stays the caller's; after a failure the frame is empty. */
bool pp_png_read(pp_input *input, bool colour, pp_frame *frame, double *dpi, pp_error *error);

#endif
