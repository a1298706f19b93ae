/* Changes of pixel layout and of size, by libswscale. A zeroed converter is ready for use. */
#ifndef PP_VIDEO_CONVERT_H
#define PP_VIDEO_CONVERT_H

#include "video/frame.h"

struct AVFrame;

typedef struct {
    struct SwsContext *context;
    pp_frame buffer;
} pp_converter;

void pp_converter_free(pp_converter *converter);

/* Shows a decoded picture as 8-bit 4:2:0 or grey, without a copy if it is that already. The view lasts
 * as long as the picture does, and until the converter's next use. */
bool pp_convert_decoded(pp_converter *converter, const struct AVFrame *decoded, pp_frame *view,
                        bool *full_range, pp_error *error);

/* Scales `frame` to `width` by `height` in the middle of a grey canvas, and makes it a view of the canvas. */
bool pp_convert_size(pp_converter *converter, pp_frame *frame, int width, int height, int canvas_width,
                     int canvas_height, pp_error *error);

#endif
