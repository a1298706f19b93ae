/* The bytes of a camera's buffer as a frame. A zeroed decoder is ready for use. */
#ifndef PP_VIDEO_PAYLOAD_H
#define PP_VIDEO_PAYLOAD_H

#include "video/convert.h"
#include "video/device.h"

typedef struct {
    struct AVCodecContext *jpeg;
    struct AVFrame *decoded;
    pp_converter converter;
} pp_payload_decoder;

void pp_payload_decoder_free(pp_payload_decoder *decoder);

/* The place of a V4L2 pixel format among those that are decoded, the most welcome first, or -1. */
int pp_payload_rank(uint32_t format);

/* PP_END means a corrupt picture. The frame lasts as long as the bytes do, and until the next call. */
pp_next pp_payload_decode(pp_payload_decoder *decoder, const struct v4l2_pix_format *format,
                          const uint8_t *bytes, size_t size, pp_frame *frame, bool *full_range,
                          pp_error *error);

#endif
