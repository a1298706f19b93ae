#include "synth/page.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"

enum { GRAIN_SIZE = 4096, WAVE_STEPS = 64 };

static const double LINE_PITCH = 8, SQUARE_PITCH = 5, PRINT_PITCH = 17; /* millimetres */
static const double LONGEST_PIECE = 24;                                 /* pixels */

typedef struct {
    pp_synth_colour colour;
    double width, opacity;
} line_style;

static uint8_t stored(pp_synth_colour colour, int plane)
{
    return (uint8_t)PP_CLAMP(colour.plane[plane] + (plane ? 128.5F : 0.5F), 0, 255);
}

/* In the plane's pixels. A pixel keeps the strongest mark made on it, so the joints of a line do not show. */
static void mark_plane(const pp_image *image, const pp_image *clean, double complex from, double complex to,
                       float radius, float softness, float colour, float opacity)
{
    float x0 = (float)creal(from), y0 = (float)cimag(from), dx = (float)creal(to) - x0,
          dy = (float)cimag(to) - y0;
    float reach = radius + softness / 2, per_length = 1 / (dx * dx + dy * dy + 1e-9F),
          sharpness = 1 / softness;
    int left = (int)PP_CLAMP(ceilf(x0 + PP_MIN(dx, 0) - reach), 0, (float)image->width);
    int right = (int)PP_CLAMP(ceilf(x0 + PP_MAX(dx, 0) + reach), 0, (float)image->width);
    int top = (int)PP_CLAMP(ceilf(y0 + PP_MIN(dy, 0) - reach), 0, (float)image->height);
    int bottom = (int)PP_CLAMP(ceilf(y0 + PP_MAX(dy, 0) + reach), 0, (float)image->height);
    for (int y = top; y < bottom; y++) {
        uint8_t *row = pp_image_row(image, y);
        const uint8_t *paper = pp_image_row(clean, y);
        for (int x = left; x < right; x++) {
            float px = (float)x - x0, py = (float)y - y0,
                  along = PP_CLAMP((px * dx + py * dy) * per_length, 0, 1);
            float ox = px - along * dx, oy = py - along * dy, distance = sqrtf(ox * ox + oy * oy);
            float cover = pp_synth_soft_edge((radius - distance) * sharpness) -
                          pp_synth_soft_edge((-radius - distance) * sharpness);
            int value = (int)(paper[x] + opacity * cover * (colour - paper[x]) + 0.5F);
            if (abs(value - paper[x]) > abs(row[x] - paper[x]))
                row[x] = (uint8_t)value;
        }
    }
}

static void mark(pp_synth_page *page, double complex from, double complex to, const line_style *style)
{
    const pp_synth_scene *scene = page->scene;
    double complex start = pp_synth_view_project(scene, from), end = pp_synth_view_project(scene, to);
    double radius = style->width / 2 * pp_synth_view_scale(scene, from),
           softness = PP_EDGE_WIDTH * scene->defocus;
    for (int plane = 0; plane < (scene->grey ? 1 : 3); plane++) {
        double step = plane ? 2 : 1;
        double complex origin = (1 + I) * ((step - 1) / 2 - page->margin);
        mark_plane(pp_frame_plane(&page->inked, plane), pp_frame_plane(&page->clean, plane),
                   (start - origin) / step, (end - origin) / step, (float)(radius / step),
                   (float)fmax(softness / step, 2), stored(style->colour, plane), (float)style->opacity);
    }
}

static void rule(pp_synth_page *page, double complex from, double complex to, const line_style *style)
{
    int pieces = 1 + (int)(cabs(to - from) * page->scene->scale / LONGEST_PIECE);
    for (int i = 0; i < pieces; i++)
        mark(page, from + (to - from) * i / pieces, from + (to - from) * (i + 1) / pieces, style);
}

static void rule_sheet(pp_synth_page *page, double pitch, bool upright, double offset)
{
    static const double blue[3] = {105, 125, 185};
    line_style style = {pp_synth_colour_of(blue), 0.25, 0.7};
    double across = (upright ? creal(page->size) : cimag(page->size)) / 2;
    double complex half = upright ? I * cimag(page->size) / 2 : creal(page->size) / 2;
    for (int line = 0; line < (int)(2 * across / pitch); line++) {
        double complex middle = ((line + offset) * pitch - across) * (upright ? 1 : I);
        rule(page, middle - half, middle + half, &style);
    }
}

/* Three or four of the bars that small letters are made of. */
static void print_letter(pp_synth_page *page, double complex at, gsl_rng *random)
{
    static const double black[3] = {35, 35, 38};
    static const double bars[][4] = {{0, 0, 0, -1.8},   {1.2, 0, 1.2, -1.8},  {0, -1.8, 1.2, -1.8},
                                     {0, 0, 1.2, 0},    {0, -0.9, 1.2, -0.9}, {0, 0, 0, -2.8},
                                     {0, -1.8, 1.2, 0}, {1.2, 0.8, 1.2, -1.8}};
    line_style style = {pp_synth_colour_of(black), 0.28, 1};
    for (int i = 0; i < 4; i++) {
        const double *bar = bars[gsl_rng_uniform_int(random, PP_COUNT(bars))];
        mark(page, at + bar[0] + I * bar[1], at + bar[2] + I * bar[3], &style);
    }
}

static void print_form(pp_synth_page *page, gsl_rng *random)
{
    double complex start = -page->size / 2 + 6 + I * gsl_ran_flat(random, 4, PRINT_PITCH);
    for (int line = 0; line < (int)(cimag(page->size) / PRINT_PITCH); line++)
        for (int letter = 0; letter < (int)((creal(page->size) - 12) / 2); letter++)
            if (gsl_rng_uniform(random) < 0.82)
                print_letter(page, start + 2 * letter + I * line * PRINT_PITCH, random);
}

/* Lines of loops in the writer's own ink. */
static void scribble(pp_synth_page *page)
{
    const pp_synth_scene *scene = page->scene;
    for (int line = 1; line < (int)(cimag(page->size) / (1.5 * PRINT_PITCH)); line++) {
        double complex start = -page->size / 2 + 10 + I * line * 1.5 * PRINT_PITCH, last = start;
        for (int step = 0; step < (int)(4 * (creal(page->size) - 20)); step++) {
            double x = step / 4.0, swing = 2.6 + 2 * pp_synth_scene_wander(scene, 40 + line, x / 9);
            double turn = 1.6 * x + 2 * pp_synth_scene_wander(scene, 41 + line, x / 14);
            double complex next = start + x + 1.2 * cos(turn) - I * swing * sin(turn);
            if (step % 110 > 20)
                pp_synth_page_write(page, last, next, 1);
            last = next;
        }
    }
}

/* One colour with a fine grain, and waves of `wavelength` pixels that run along the rows. */
static void fill(pp_frame *frame, const pp_synth_scene *scene, const double rgb[3], double waviness,
                 double wavelength, gsl_rng *random)
{
    pp_synth_colour colour = pp_synth_colour_of(rgb);
    float grain[2 * GRAIN_SIZE], waves[GRAIN_SIZE];
    for (int i = 0; i < GRAIN_SIZE; i++) {
        grain[i] = grain[GRAIN_SIZE + i] = (float)gsl_ran_flat(random, -1, 2);
        waves[i] = (float)(colour.plane[0] *
                           (1 + waviness * pp_synth_scene_wander(scene, 2, (double)i / WAVE_STEPS)));
    }
    for (int y = 0; y < frame->luma.height; y++) {
        uint8_t *row = pp_image_row(&frame->luma, y);
        const float *specks = grain + gsl_rng_uniform_int(random, GRAIN_SIZE);
        float phase = (float)(y * WAVE_STEPS / wavelength);
        float slant = (float)((0.15 + 0.05 * sin(y / (9 * wavelength))) * WAVE_STEPS / wavelength);
        for (int x = 0; x < frame->luma.width; x++) {
            float value = waves[(int)(phase + slant * (float)x) % GRAIN_SIZE] + specks[x % GRAIN_SIZE];
            row[x] = (uint8_t)PP_CLAMP(value, 0, 255);
        }
    }
    for (int plane = 1; plane < 3 && !scene->grey; plane++) {
        const pp_image *image = pp_frame_plane(frame, plane);
        memset(image->pixels, stored(colour, plane), (size_t)image->stride * image->height);
    }
}

/* Without a desk, the sheet's edges lie just out of sight, where they show when it is pulled away. */
static void cut_sheet(pp_synth_page *page, double complex writing_size)
{
    static const double complex corners[] = {-1 - I, 1 - I, 1 + I, -1 + I};
    const pp_synth_scene *scene = page->scene;
    double complex view = (scene->width + I * scene->height) / scene->scale;
    if (scene->desk) {
        if (fabs(cimag(pp_synth_direction(scene->turn))) > sqrt(0.5))
            view = cimag(view) + I * creal(view);
        page->size = fmax(0.72 * creal(view), creal(writing_size) + 20) +
                     I * fmax(0.72 * cimag(view), cimag(writing_size) + 20);
    } else {
        double reach = cabs(view) + 3 * page->margin / scene->scale;
        page->size = (1 + I) * reach * (1 + scene->tilt / 45);
    }
    double complex half = scene->desk ? page->size / 2 : pp_synth_view_centre(scene) + (1 + I) * page->margin;
    for (int i = 0; i < 4; i++) {
        double complex corner = creal(corners[i]) * creal(half) + I * cimag(corners[i]) * cimag(half);
        page->corners[i] =
            scene->desk ? pp_synth_view_project(scene, corner) : pp_synth_view_centre(scene) + corner;
    }
}

bool pp_synth_page_init(pp_synth_page *page, const pp_synth_scene *scene, double complex writing_size,
                        gsl_rng *random, pp_error *error)
{
    *page = (pp_synth_page){.scene = scene,
                            .margin = 2 * (int)ceil(pp_synth_drift_reach(scene) / 2) + 4 * PP_STRIP_GROUP};
    int width = scene->width + 2 * page->margin, height = scene->height + 2 * page->margin;
    if (!pp_frame_alloc(&page->clean, width, height, !scene->grey, error) ||
        !pp_frame_alloc(&page->inked, width, height, !scene->grey, error) ||
        (scene->desk && !pp_frame_alloc(&page->desk, width, height, !scene->grey, error)))
        return false;
    cut_sheet(page, writing_size);
    if (scene->desk)
        fill(&page->desk, scene, scene->desk_colour, 0.1, 9 * scene->scale, random);
    fill(&page->clean, scene, scene->paper_colour, 0.008, 90 * scene->scale, random);
    pp_synth_page_wipe(page);

    double offset = gsl_rng_uniform(random);
    if (scene->paper == PP_RULED || scene->paper == PP_GRIDDED)
        rule_sheet(page, scene->paper == PP_RULED ? LINE_PITCH : SQUARE_PITCH, false, offset);
    if (scene->paper == PP_GRIDDED)
        rule_sheet(page, SQUARE_PITCH, true, offset);
    if (scene->paper == PP_PRINTED)
        print_form(page, random);
    if (scene->paper == PP_USED)
        scribble(page);
    pp_frame_copy(&page->clean, &page->inked);
    return true;
}

void pp_synth_page_free(pp_synth_page *page)
{
    pp_frame_free(&page->clean);
    pp_frame_free(&page->inked);
    pp_frame_free(&page->desk);
}

void pp_synth_page_write(pp_synth_page *page, double complex from, double complex to, double flow)
{
    line_style style = {pp_synth_colour_of(page->scene->ink_colour), page->scene->ink_width * flow,
                        fmin(1, flow)};
    rule(page, from, to, &style);
}

void pp_synth_page_wipe(pp_synth_page *page)
{
    pp_frame_copy(&page->inked, &page->clean);
}
