#include "synth/camera.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "base/number.h"

static const double FLICKER_BEAT = 3.3;  /* hertz, between the mains and the frame rate */
static const double FLICKER_BANDS = 1.7; /* down the frame, from the rolling shutter */
static const float EDGE_SHADOW = 0.25F;

/* A picture of the page where it lies in this frame. */
typedef struct {
    const pp_frame *picture;
    int margin;
    bool still, has_edges;
    double complex turn, shift; /* from the frame to the picture */
    float edges[4][3];          /* a x + b y + c is the way inside, in widths of a soft edge */
} ground_layer;

typedef struct {
    ground_layer layers[3];
    int count;
} ground;

/* The light is uneven, and falls off towards the sides. `place` runs from 0 to 1. */
static double lighting(const pp_synth_scene *scene, int strand, double place)
{
    double off_centre = 2 * place - 1;
    return 1 + 0.09 * pp_synth_scene_wander(scene, strand, 0) * off_centre - 0.04 * off_centre * off_centre;
}

bool pp_synth_camera_init(pp_synth_camera *camera, const pp_synth_scene *scene, gsl_rng *random,
                          pp_error *error)
{
    camera->scene = scene;
    camera->random = random;
    for (size_t i = 0; i < PP_COUNT(camera->noise); i++)
        camera->noise[i] = (float)gsl_ran_gaussian_ziggurat(random, 1);
    for (int step = 1; step <= 2; step++) {
        float *row = camera->lighting[step - 1] = pp_alloc((size_t)scene->width, sizeof *row, error);
        if (!row)
            return false;
        for (int x = 0; x < scene->width; x++)
            row[x] = (float)lighting(scene, 3, (double)x * step / scene->width);
    }
    return pp_frame_alloc(&camera->frame, scene->width, scene->height, !scene->grey, error);
}

void pp_synth_camera_free(pp_synth_camera *camera)
{
    free(camera->lighting[0]);
    free(camera->lighting[1]);
    pp_frame_free(&camera->frame);
}

static void add_layer(ground *below, const pp_synth_page *page, const pp_frame *picture, pp_synth_drift drift)
{
    ground_layer *layer = &below->layers[below->count];
    *layer = (ground_layer){.picture = picture,
                            .margin = page->margin,
                            .still = drift.turn == 1 && drift.shift == 0,
                            .has_edges = below->count++ > 0,
                            .turn = 1 / drift.turn,
                            .shift = (1 + I) * page->margin - drift.shift / drift.turn};
    for (int i = 0; i < 4; i++) {
        double complex from = pp_synth_drift_apply(drift, page->corners[i]);
        double complex side = pp_synth_drift_apply(drift, page->corners[(i + 1) % 4]) - from;
        double complex inward = I * side / (cabs(side) * PP_EDGE_WIDTH * page->scene->defocus);
        layer->edges[i][0] = (float)creal(inward);
        layer->edges[i][1] = (float)cimag(inward);
        layer->edges[i][2] = (float)-creal(conj(inward) * from);
    }
}

static ground ground_of(const pp_synth_shot *shot)
{
    const pp_synth_page *page = shot->page;
    ground below = {0};
    if (page->scene->desk)
        add_layer(&below, page, &page->desk, shot->desk);
    if (shot->pull != 0)
        add_layer(&below, page, &page->clean, shot->sheet);
    add_layer(&below, page, &page->inked, (pp_synth_drift){shot->sheet.turn, shot->sheet.shift + shot->pull});
    return below;
}

/* Bilinear, along a slightly slanted row. */
PP_INLINE void sample_drifted(float *values, const pp_image *image, const ground_layer *layer,
                              const pp_synth_strip *strip, float zero)
{
    double complex start =
        ((strip->x + I * strip->y) * layer->turn + layer->shift - (1 + I) * (strip->step - 1) / 2) /
        strip->step;
    float x0 = (float)creal(start), y0 = (float)cimag(start);
    float dx = (float)creal(layer->turn), dy = (float)cimag(layer->turn);
    float last_x = (float)image->width - 2, last_y = (float)image->height - 2;
    int stride = (int)image->stride, length = strip->length, offsets[PP_STRIP_LENGTH];
    float across[PP_STRIP_LENGTH], down[PP_STRIP_LENGTH];
    uint32_t squares[PP_STRIP_LENGTH];
#pragma omp simd
    for (int i = 0; i < length; i++) {
        float x = PP_MAX(x0 + dx * (float)i, 0), y = PP_MAX(y0 + dy * (float)i, 0);
        x = PP_MIN(x, last_x);
        y = PP_MIN(y, last_y);
        offsets[i] = (int)y * stride + (int)x;
        across[i] = x - (float)(int)x;
        down[i] = y - (float)(int)y;
    }
    for (int i = 0; i < length; i++) {
        const uint8_t *upper = image->pixels + offsets[i], *lower = upper + stride;
        squares[i] = (uint32_t)(upper[0] | upper[1] << 8) | (uint32_t)(lower[0] | lower[1] << 8) << 16;
    }
#pragma omp simd
    for (int i = 0; i < length; i++) {
        float a = (float)(int)(squares[i] & 255), b = (float)(int)(squares[i] >> 8 & 255);
        float c = (float)(int)(squares[i] >> 16 & 255), d = (float)(int)(squares[i] >> 24);
        float upper = a + across[i] * (b - a), lower = c + across[i] * (d - c);
        values[i] = upper + down[i] * (lower - upper) - zero;
    }
}

PP_INLINE void sample(float *values, const ground_layer *layer, const pp_synth_strip *strip, int plane)
{
    const pp_image *image = pp_frame_plane(layer->picture, plane);
    float zero = plane ? 128 : 0;
    if (!layer->still) {
        sample_drifted(values, image, layer, strip, zero);
        return;
    }
    int margin = plane ? layer->margin / 2 : layer->margin, length = strip->length;
    const uint8_t *pixels = pp_image_row(image, strip->row + margin) + strip->column + margin;
#pragma omp simd
    for (int i = 0; i < length; i++)
        values[i] = (float)pixels[i] - zero;
}

PP_INLINE void lay_sheet(float *values, const float *sheet, const ground_layer *layer,
                         const pp_synth_strip *strip)
{
    float start[4], slope[4];
    for (int side = 0; side < 4; side++) {
        start[side] =
            layer->edges[side][0] * strip->x + layer->edges[side][1] * strip->y + layer->edges[side][2];
        slope[side] = layer->edges[side][0] * strip->step;
    }
    int length = strip->length;
#pragma omp simd
    for (int i = 0; i < length; i++) {
        float top = start[0] + slope[0] * (float)i, right = start[1] + slope[1] * (float)i;
        float bottom = start[2] + slope[2] * (float)i, left = start[3] + slope[3] * (float)i;
        float upright = PP_MIN(top, bottom), sideways = PP_MIN(left, right),
              inside = PP_MIN(upright, sideways);
        float beneath = values[i] * (1 - EDGE_SHADOW * pp_synth_soft_edge(0.4F * inside + 0.1F));
        values[i] = beneath + pp_synth_soft_edge(inside) * (sheet[i] - beneath);
    }
}

PP_INLINE void paint_ground(pp_synth_strip *strip, const ground *below)
{
    float sheet[PP_STRIP_LENGTH];
    for (const ground_layer *layer = below->layers; layer < below->layers + below->count; layer++) {
        for (int plane = 0; plane < strip->planes; plane++) {
            sample(layer->has_edges ? sheet : strip->values[plane], layer, strip, strip->first_plane + plane);
            if (layer->has_edges)
                lay_sheet(strip->values[plane], sheet, layer, strip);
        }
    }
}

PP_INLINE void develop(pp_synth_camera *camera, const pp_synth_strip *strip, float gain)
{
    bool chroma = strip->first_plane > 0;
    const float *light = camera->lighting[chroma] + strip->column;
    float zero = chroma ? 128.5F : 16.5F, noise = (float)camera->scene->noise / strip->step;
    gain *= chroma ? 224 / 255.0F : 219 / 255.0F;
    for (int plane = 0; plane < strip->planes; plane++) {
        const pp_image *image = pp_frame_plane(&camera->frame, strip->first_plane + plane);
        const float *values = strip->values[plane];
        const float *specks = camera->noise + gsl_rng_get(camera->random) % PP_NOISE_SIZE;
        uint8_t *pixels = pp_image_row(image, strip->row) + strip->column;
        int length = PP_MIN(strip->length, image->width - strip->column);
#pragma omp simd
        for (int i = 0; i < length; i++) {
            int level = (int)(zero + gain * light[i] * values[i] + noise * specks[i]);
            pixels[i] = (uint8_t)PP_CLAMP(level, 0, 255);
        }
    }
}

static float row_gain(const pp_synth_scene *scene, const pp_synth_shot *shot, double y)
{
    double place = y / scene->height, mains = 2 * PP_PI * (FLICKER_BEAT * shot->time + FLICKER_BANDS * place);
    double flicker = scene->flicker > 0 ? 1 + scene->flicker * sin(mains) : 1;
    return (float)(shot->gain * scene->brightness * lighting(scene, 4, place) * flicker);
}

PP_INLINE void shoot(pp_synth_camera *camera, const pp_synth_shot *shot, bool vector)
{
    ground below = ground_of(shot);
    pp_synth_strip strip = {0};
    for (int step = 1; step <= (camera->scene->grey ? 1 : 2); step++) {
        const pp_image *image = pp_frame_plane(&camera->frame, step - 1);
        strip.first_plane = step - 1;
        strip.planes = step;
        strip.step = (float)step;
        for (strip.row = 0; strip.row < image->height; strip.row++) {
            strip.y = (float)(step * strip.row) + (strip.step - 1) / 2;
            float gain = row_gain(camera->scene, shot, strip.y);
            for (strip.column = 0; strip.column < image->width; strip.column += PP_STRIP_LENGTH) {
                strip.x = (float)(step * strip.column) + (strip.step - 1) / 2;
                strip.length = PP_MIN(PP_STRIP_LENGTH,
                                      (image->width - strip.column + PP_STRIP_GROUP - 1) & -PP_STRIP_GROUP);
                paint_ground(&strip, &below);
                for (int i = 0; i < shot->cast->count; i++)
                    pp_synth_body_paint(&shot->cast->bodies[i], &strip, vector);
                develop(camera, &strip, gain);
            }
        }
    }
}

static PP_AVX2 void shoot_avx2(pp_synth_camera *camera, const pp_synth_shot *shot)
{
    shoot(camera, shot, true);
}

void pp_synth_camera_shoot(pp_synth_camera *camera, const pp_synth_shot *shot)
{
    if (pp_cpu_has_avx2())
        shoot_avx2(camera, shot);
    else
        shoot(camera, shot, false);
}
