/* A frame of video to draw over. */
#ifndef PP_DRAW_BACKDROP_H
#define PP_DRAW_BACKDROP_H

#include <cairo.h>

#include "base/error.h"

/* Reads a PNG picture, or the frame of a Y4M stream that is nearest to `time` (the last one for NAN).
 * The caller destroys the surface. */
cairo_surface_t *pp_backdrop_read(const char *path, double time, pp_error *error);

#endif
