#include "video/payload.h"

#include <libavcodec/avcodec.h>
#include <libavutil/imgutils.h>
#include <string.h>

#include "base/memory.h"

static const struct {
    uint32_t format;
    enum AVPixelFormat layout; /* none for JPEG */
} known[] = {
    {V4L2_PIX_FMT_YUV420, AV_PIX_FMT_YUV420P}, {V4L2_PIX_FMT_NV12, AV_PIX_FMT_NV12},
    {V4L2_PIX_FMT_YUYV, AV_PIX_FMT_YUYV422},   {V4L2_PIX_FMT_UYVY, AV_PIX_FMT_UYVY422},
    {V4L2_PIX_FMT_MJPEG, AV_PIX_FMT_NONE},     {V4L2_PIX_FMT_JPEG, AV_PIX_FMT_NONE},
    {V4L2_PIX_FMT_GREY, AV_PIX_FMT_GRAY8},
};

void pp_payload_decoder_free(pp_payload_decoder *decoder)
{
    avcodec_free_context(&decoder->jpeg);
    av_frame_free(&decoder->decoded);
    pp_converter_free(&decoder->converter);
}

int pp_payload_rank(uint32_t format)
{
    for (size_t i = 0; i < PP_COUNT(known); i++)
        if (known[i].format == format)
            return (int)i;
    return -1;
}

static bool open_jpeg(pp_payload_decoder *decoder)
{
    const AVCodec *codec = avcodec_find_decoder(AV_CODEC_ID_MJPEG);
    decoder->jpeg = avcodec_alloc_context3(codec);
    if (!decoder->jpeg)
        return false;
    av_log_set_level(AV_LOG_QUIET);
    decoder->jpeg->err_recognition |= AV_EF_EXPLODE;
    decoder->jpeg->max_pixels = PP_MAX_FRAME_PIXELS;
    return avcodec_open2(decoder->jpeg, codec, NULL) == 0;
}

/* The decoder supplies the standard Huffman tables, which webcams leave out. */
static pp_next decode_jpeg(pp_payload_decoder *decoder, const uint8_t *bytes, size_t size, pp_error *error)
{
    AVPacket *packet = av_packet_alloc();
    pp_next next = PP_END;
    if ((!decoder->jpeg && !open_jpeg(decoder)) || !packet || av_new_packet(packet, (int)size) < 0) {
        next = pp_fail_next(error, "cannot start the JPEG decoder; free some memory");
    } else {
        memcpy(packet->data, bytes, size);
        if (avcodec_send_packet(decoder->jpeg, packet) == 0 &&
            avcodec_receive_frame(decoder->jpeg, decoder->decoded) == 0)
            next = PP_ITEM;
    }
    av_packet_free(&packet);
    return next;
}

static bool wrap_pixels(AVFrame *frame, enum AVPixelFormat layout, const struct v4l2_pix_format *format,
                        const uint8_t *bytes, size_t size)
{
    frame->format = layout;
    frame->width = (int)format->width;
    frame->height = (int)format->height;
    frame->color_range = format->quantization == V4L2_QUANTIZATION_FULL_RANGE ||
                                 (format->quantization == V4L2_QUANTIZATION_DEFAULT &&
                                  format->colorspace == V4L2_COLORSPACE_JPEG)
                             ? AVCOL_RANGE_JPEG
                             : AVCOL_RANGE_MPEG;
    /* The planes are laid out as if the padding after each row were pixels. */
    int padded_width =
        PP_MAX(frame->width, (int)format->bytesperline / (av_image_get_linesize(layout, 2, 0) / 2));
    int needed =
        av_image_fill_arrays(frame->data, frame->linesize, bytes, layout, padded_width, frame->height, 1);
    return needed > 0 && (size_t)needed <= size;
}

pp_next pp_payload_decode(pp_payload_decoder *decoder, const struct v4l2_pix_format *format,
                          const uint8_t *bytes, size_t size, pp_frame *frame, bool *full_range,
                          pp_error *error)
{
    if (!decoder->decoded)
        decoder->decoded = av_frame_alloc();
    if (!decoder->decoded)
        return pp_fail_next(error, "out of memory");
    int rank = pp_payload_rank(format->pixelformat);
    if (rank < 0)
        return pp_fail_next(error, "the camera chose a format that is not known; try another --mode");
    if (!size)
        return PP_END;
    pp_next next = known[rank].layout == AV_PIX_FMT_NONE ? decode_jpeg(decoder, bytes, size, error)
                   : wrap_pixels(decoder->decoded, known[rank].layout, format, bytes, size) ? PP_ITEM
                                                                                            : PP_END;
    if (next == PP_ITEM &&
        !pp_convert_decoded(&decoder->converter, decoder->decoded, frame, full_range, error))
        return PP_FAILED;
    return next;
}
