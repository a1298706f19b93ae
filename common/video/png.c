#include "video/png.h"

#include <png.h>

#include "base/cpu.h"
#include "base/memory.h"

typedef struct {
    pp_input *input;
    pp_error *error;
    png_structp png;
    png_infop info;
    uint8_t *samples; /* grey or RGB, 8 bits */
    int width, height, channels;
} png_job;

static void on_error(png_structp png, const char *message)
{
    png_job *job = png_get_error_ptr(png);
    pp_error_set(job->error, "%s: the PNG is damaged (%s); get a whole copy", pp_input_name(job->input),
                 message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message)
{
    (void)png;
    (void)message;
}

static void read_bytes(png_structp png, png_bytep bytes, size_t size)
{
    png_job *job = png_get_io_ptr(png);
    ssize_t count = pp_input_read(job->input, bytes, size, job->error);
    if (count < 0)
        png_longjmp(png, 1);
    if ((size_t)count < size)
        png_error(png, "it is cut short");
}

static bool decode(png_job *job)
{
    png_structp png = job->png;
    png_set_read_fn(png, job, read_bytes);
#ifdef PNG_IGNORE_ADLER32
    png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON); /* each chunk has a checksum of its own */
#endif
    png_read_info(png, job->info);
    job->width = (int)png_get_image_width(png, job->info);
    job->height = (int)png_get_image_height(png, job->info);
    if (!pp_check_frame_size(job->width, job->height, job->error))
        return pp_fail(job->error, "%s: %s", pp_input_name(job->input), job->error->message);

    png_set_expand(png);
    png_set_scale_16(png);
    png_color_16 white = {.red = 255, .green = 255, .blue = 255, .gray = 255};
    png_set_background(png, &white, PNG_BACKGROUND_GAMMA_SCREEN, 0, 1);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, job->info);
    job->channels = png_get_channels(png, job->info);
    size_t row_size = png_get_rowbytes(png, job->info);
    job->samples = pp_alloc((size_t)job->height, row_size, job->error);
    if (!job->samples)
        return false;
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < job->height; y++)
            png_read_row(png, job->samples + (size_t)y * row_size, NULL);
    png_read_end(png, NULL);
    return true;
}

static bool try_to_decode(png_job *job)
{
    if (setjmp(png_jmpbuf(job->png)))
        return false;
    return decode(job);
}

PP_WIDE static void fill_luma(const png_job *job, pp_image *luma)
{
    size_t count = (size_t)job->width * (size_t)job->height;
    const uint8_t *restrict from = job->samples;
    uint8_t *restrict to = luma->pixels;
    if (job->channels == 1)
        for (size_t i = 0; i < count; i++)
            to[i] = from[i];
    else
        for (size_t i = 0; i < count; i++)
            to[i] = (uint8_t)((77 * from[3 * i] + 150 * from[3 * i + 1] + 29 * from[3 * i + 2] + 128) >> 8);
}

/* From the mean of two opposite corners of each block of four pixels. */
static void fill_chroma(const png_job *job, pp_frame *frame)
{
    int step = job->channels, green_at = step / 3, blue_at = 2 * green_at;
    for (int y = 0; y < frame->blue.height; y++) {
        const uint8_t *upper = job->samples + (size_t)(2 * y) * (size_t)(job->width * step),
                      *lower = 2 * y + 1 < job->height ? upper + job->width * step : upper;
        uint8_t *blue_row = pp_image_row(&frame->blue, y), *red_row = pp_image_row(&frame->red, y);
        for (int x = 0, width = frame->blue.width; x < width; x++) {
            const uint8_t *a = upper + 2 * x * step, *b = lower + PP_MIN(2 * x + 1, job->width - 1) * step;
            int red = a[0] + b[0], green = a[green_at] + b[green_at], blue = a[blue_at] + b[blue_at];
            blue_row[x] = (uint8_t)((128 * blue - 43 * red - 85 * green + (128 << 9) + 255) >> 9);
            red_row[x] = (uint8_t)((128 * red - 107 * green - 21 * blue + (128 << 9) + 255) >> 9);
        }
    }
}

static bool check_signature(pp_input *input, pp_error *error)
{
    const unsigned char *bytes;
    ssize_t size = pp_input_peek(input, 8, &bytes, error);
    if (size == 0)
        return pp_fail(error, "%s: the input is empty; give a PNG picture", pp_input_name(input));
    if (size > 0 && png_sig_cmp(bytes, 0, (size_t)size) != 0)
        return pp_fail(error, "%s: this is not a PNG picture; convert it to one", pp_input_name(input));
    return size > 0;
}

bool pp_png_read(pp_input *input, bool colour, pp_frame *frame, double *dpi, pp_error *error)
{
    *frame = (pp_frame){0};
    if (!check_signature(input, error))
        return false;
    png_job job = {.input = input, .error = error};
    job.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &job, on_error, on_warning);
    job.info = png_create_info_struct(job.png);
    bool good = (job.info || pp_fail(error, "%s: out of memory", pp_input_name(input))) &&
                try_to_decode(&job) && pp_frame_alloc(frame, job.width, job.height, colour, error);
    if (good) {
        fill_luma(&job, &frame->luma);
        fill_chroma(&job, frame);
        if (dpi)
            *dpi = png_get_x_pixels_per_inch(job.png, job.info);
    }
    png_destroy_read_struct(&job.png, &job.info, NULL);
    free(job.samples);
    return good;
}
