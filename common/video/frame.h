/* Pictures in memory. A zeroed struct is an empty one. */
#ifndef PP_VIDEO_FRAME_H
#define PP_VIDEO_FRAME_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum { PP_MAX_FRAME_SIDE = 16384, PP_MAX_FRAME_PIXELS = 64 << 20 };

/* One 8-bit plane. */
typedef struct {
    uint8_t *pixels;
    int width, height;
    ptrdiff_t stride;
} pp_image;

/* Y'CbCr 4:2:0. A grey frame has no chroma pixels. */
typedef struct {
    pp_image luma, blue, red;
    double time; /* seconds from the first frame */
} pp_frame;

bool pp_check_frame_size(long width, long height, pp_error *error);

/* Black, with stride equal to width, and 64 spare bytes after the last row for vector loads. */
bool pp_image_alloc(pp_image *image, int width, int height, pp_error *error);
void pp_image_free(pp_image *image);

bool pp_frame_alloc(pp_frame *frame, int width, int height, bool colour, pp_error *error);
void pp_frame_free(pp_frame *frame);

/* Copies the pixels and the time into a frame of the same size. If `to` has colour, `from` must. */
void pp_frame_copy(pp_frame *to, const pp_frame *from);

/* 0 is luma, 1 blue and 2 red. */
static inline const pp_image *pp_frame_plane(const pp_frame *frame, int plane)
{
    return plane == 0 ? &frame->luma : plane == 1 ? &frame->blue : &frame->red;
}

static inline uint8_t *pp_image_row(const pp_image *image, int y)
{
    return image->pixels + y * image->stride;
}

#endif
