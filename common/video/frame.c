#include "video/frame.h"

#include <string.h>

#include "base/memory.h"

bool pp_check_frame_size(long width, long height, pp_error *error)
{
    if (width < 1 || height < 1)
        return pp_fail(error, "a picture of %ldx%ld has no pixels; check the source", width, height);
    if (width > PP_MAX_FRAME_SIDE || height > PP_MAX_FRAME_SIDE || width * height > PP_MAX_FRAME_PIXELS)
        return pp_fail(error,
                       "a picture of %ldx%ld is past the limit of %d a side and %d pixels; scale it down",
                       width, height, PP_MAX_FRAME_SIDE, PP_MAX_FRAME_PIXELS);
    return true;
}

bool pp_image_alloc(pp_image *image, int width, int height, pp_error *error)
{
    if (!pp_check_frame_size(width, height, error))
        return false;
    *image = (pp_image){pp_alloc((size_t)width * (size_t)height + 64, 1, error), width, height, width};
    return image->pixels;
}

void pp_image_free(pp_image *image)
{
    free(image->pixels);
    *image = (pp_image){0};
}

bool pp_frame_alloc(pp_frame *frame, int width, int height, bool colour, pp_error *error)
{
    *frame = (pp_frame){0};
    if (pp_image_alloc(&frame->luma, width, height, error) &&
        (!colour || (pp_image_alloc(&frame->blue, (width + 1) / 2, (height + 1) / 2, error) &&
                     pp_image_alloc(&frame->red, (width + 1) / 2, (height + 1) / 2, error))))
        return true;
    pp_frame_free(frame);
    return false;
}

void pp_frame_free(pp_frame *frame)
{
    pp_image_free(&frame->luma);
    pp_image_free(&frame->blue);
    pp_image_free(&frame->red);
}

void pp_frame_copy(pp_frame *to, const pp_frame *from)
{
    for (int plane = 0; plane < 3; plane++) {
        const pp_image *source = pp_frame_plane(from, plane), *target = pp_frame_plane(to, plane);
        for (int y = 0; y < target->height; y++)
            memcpy(pp_image_row(target, y), pp_image_row(source, y), (size_t)target->width);
    }
    to->time = from->time;
}
