#include "video/convert.h"

#include <libavutil/frame.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
#include <string.h>

#include "video/geometry.h"

void pp_converter_free(pp_converter *converter)
{
    sws_freeContext(converter->context);
    pp_frame_free(&converter->buffer);
    converter->context = NULL;
}

/* The deprecated JPEG layouts differ from these only in range, which libswscale would otherwise squeeze. */
static enum AVPixelFormat without_range(enum AVPixelFormat layout)
{
    switch (layout) {
    case AV_PIX_FMT_YUVJ420P:
        return AV_PIX_FMT_YUV420P;
    case AV_PIX_FMT_YUVJ422P:
        return AV_PIX_FMT_YUV422P;
    case AV_PIX_FMT_YUVJ444P:
        return AV_PIX_FMT_YUV444P;
    case AV_PIX_FMT_YUVJ440P:
        return AV_PIX_FMT_YUV440P;
    case AV_PIX_FMT_YUVJ411P:
        return AV_PIX_FMT_YUV411P;
    default:
        return layout;
    }
}

static bool run_scaler(pp_converter *converter, const AVFrame *from, const pp_frame *to, pp_error *error)
{
    enum AVPixelFormat layout = to->blue.pixels ? AV_PIX_FMT_YUV420P : AV_PIX_FMT_GRAY8;
    int method = to->luma.width < from->width ? SWS_AREA : SWS_BILINEAR;
    converter->context =
        sws_getCachedContext(converter->context, from->width, from->height, without_range(from->format),
                             to->luma.width, to->luma.height, layout, method, NULL, NULL, NULL);
    uint8_t *planes[4] = {to->luma.pixels, to->blue.pixels, to->red.pixels};
    int strides[4] = {(int)to->luma.stride, (int)to->blue.stride, (int)to->red.stride};
    return (converter->context && sws_scale(converter->context, (const uint8_t *const *)from->data,
                                            from->linesize, 0, from->height, planes, strides) > 0) ||
           pp_fail(error, "cannot make %dx%d frames of %dx%d %s pictures; choose a nearer size",
                   to->luma.width, to->luma.height, from->width, from->height,
                   av_get_pix_fmt_name(from->format));
}

static pp_image plane_of(const AVFrame *decoded, int plane)
{
    int shift = plane > 0;
    return (pp_image){decoded->data[plane], (decoded->width + shift) >> shift,
                      (decoded->height + shift) >> shift, decoded->linesize[plane]};
}

/* For the 10-bit video of phones. libswscale would dither, which is slower and only adds noise. */
static void drop_two_bits(const AVFrame *decoded, const pp_frame *to)
{
    for (int plane = 0; plane < 3; plane++) {
        pp_image image = *pp_frame_plane(to, plane);
        for (int y = 0; y < image.height; y++) {
            const uint16_t *restrict from =
                (const void *)(decoded->data[plane] + y * decoded->linesize[plane]);
            uint8_t *restrict row = pp_image_row(&image, y);
            for (int x = 0; x < image.width; x++) {
                int16_t rounded = (int16_t)((uint16_t)(from[x] + 2) >> 2);
                row[x] = (uint8_t)(rounded > 255 ? 255 : rounded);
            }
        }
    }
}

bool pp_convert_decoded(pp_converter *converter, const AVFrame *decoded, pp_frame *view, bool *full_range,
                        pp_error *error)
{
    enum AVPixelFormat layout = without_range(decoded->format);
    const AVPixFmtDescriptor *traits = av_pix_fmt_desc_get(layout);
    bool rgb = traits->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL),
         colour = rgb || traits->nb_components > 2;
    *full_range = !rgb && (layout != decoded->format || decoded->color_range == AVCOL_RANGE_JPEG ||
                           (!colour && decoded->color_range != AVCOL_RANGE_MPEG));
    if (layout == AV_PIX_FMT_GRAY8) {
        *view = (pp_frame){.luma = plane_of(decoded, 0)};
    } else if (layout == AV_PIX_FMT_YUV420P) {
        *view = (pp_frame){plane_of(decoded, 0), plane_of(decoded, 1), plane_of(decoded, 2), 0};
    } else {
        if (!pp_frame_reshape(&converter->buffer, decoded->width, decoded->height, colour, error))
            return false;
        *view = converter->buffer;
        if (layout != AV_PIX_FMT_YUV420P10)
            return run_scaler(converter, decoded, view, error);
        drop_two_bits(decoded, view);
    }
    return true;
}

static void fill_with_grey(const pp_image *plane)
{
    if (plane->pixels)
        memset(plane->pixels, 128, (size_t)plane->width * (size_t)plane->height);
}

bool pp_convert_size(pp_converter *converter, pp_frame *frame, int width, int height, int canvas_width,
                     int canvas_height, pp_error *error)
{
    pp_frame *canvas = &converter->buffer;
    if (!pp_frame_reshape(canvas, canvas_width, canvas_height, frame->blue.pixels, error))
        return false;
    if (width < canvas_width || height < canvas_height) {
        fill_with_grey(&canvas->luma);
        fill_with_grey(&canvas->blue);
        fill_with_grey(&canvas->red);
    }
    AVFrame from = {.data = {frame->luma.pixels, frame->blue.pixels, frame->red.pixels},
                    .linesize = {(int)frame->luma.stride, (int)frame->blue.stride, (int)frame->red.stride},
                    .width = frame->luma.width,
                    .height = frame->luma.height,
                    .format = frame->blue.pixels ? AV_PIX_FMT_YUV420P : AV_PIX_FMT_GRAY8};
    pp_frame middle = pp_frame_region(
        canvas, (pp_region){(canvas_width - width) / 2, (canvas_height - height) / 2, width, height});
    if (!run_scaler(converter, &from, &middle, error))
        return false;
    canvas->time = frame->time;
    *frame = *canvas;
    return true;
}
