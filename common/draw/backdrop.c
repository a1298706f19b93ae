#include "draw/backdrop.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "video/png.h"
#include "video/y4m.h"

static uint32_t to_byte(float value)
{
    return (uint32_t)PP_CLAMP(value + 0.5F, 0, 255);
}

/* By the matrix of BT.601. */
static cairo_surface_t *to_surface(const pp_frame *frame, bool full_range, pp_error *error)
{
    int width = frame->luma.width, height = frame->luma.height;
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    unsigned char *bytes = cairo_image_surface_get_data(surface);
    if (!bytes) {
        pp_error_set(error, "cannot hold the frame: %s",
                     cairo_status_to_string(cairo_surface_status(surface)));
        cairo_surface_destroy(surface);
        return NULL;
    }
    float black = full_range ? 0 : 16, contrast = full_range ? 1 : 255 / 219.0F;
    float saturation = full_range ? 1 : 255 / 224.0F;
    for (int y = 0; y < height; y++) {
        uint32_t *row = (uint32_t *)(bytes + (size_t)y * cairo_image_surface_get_stride(surface));
        for (int x = 0; x < width; x++) {
            float luma = contrast * (pp_image_row(&frame->luma, y)[x] - black), blue = 0, red = 0;
            if (frame->blue.pixels) {
                int pair = x / 2, row_pair = y / 2;
                blue = saturation * (pp_image_row(&frame->blue, row_pair)[pair] - 128);
                red = saturation * (pp_image_row(&frame->red, row_pair)[pair] - 128);
            }
            row[x] = to_byte(luma + 1.402F * red) << 16 | to_byte(luma - 0.344F * blue - 0.714F * red) << 8 |
                     to_byte(luma + 1.772F * blue);
        }
    }
    cairo_surface_mark_dirty(surface);
    return surface;
}

/* Reads to the end, so that a writer is never cut off, and a stream that was cut short is noticed. */
static bool choose_frame(pp_y4m_reader *reader, double time, pp_frame *chosen, pp_error *error)
{
    const pp_video_format *format = pp_y4m_format(reader);
    if (!pp_frame_alloc(chosen, format->width, format->height, format->colour, error))
        return false;
    chosen->time = INFINITY;
    pp_frame *frame;
    pp_next next;
    while ((next = pp_y4m_read(reader, &frame, error)) == PP_ITEM)
        if (isnan(time) || fabs(frame->time - time) < fabs(chosen->time - time))
            pp_frame_copy(chosen, frame);
    return next == PP_END;
}

cairo_surface_t *pp_backdrop_read(const char *path, double time, pp_error *error)
{
    pp_input *input = pp_input_open(path, error);
    const unsigned char *start;
    ssize_t count = input ? pp_input_peek(input, 4, &start, error) : -1;
    pp_frame frame = {0};
    bool ok = false, full_range = true;
    if (count < 0) {
        pp_input_close(input);
    } else if (count >= 4 && memcmp(start, "\x89PNG", 4) == 0) {
        ok = pp_png_read(input, true, &frame, NULL, error);
        pp_input_close(input);
    } else {
        pp_y4m_reader *reader = pp_y4m_reader_open(input, error);
        ok = reader && choose_frame(reader, time, &frame, error);
        full_range = ok && pp_y4m_format(reader)->full_range;
        pp_y4m_reader_close(reader);
    }
    cairo_surface_t *surface = ok ? to_surface(&frame, full_range, error) : NULL;
    pp_frame_free(&frame);
    return surface;
}
