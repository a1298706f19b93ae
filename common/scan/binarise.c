#include "scan/binarise.h"

#include <math.h>
#include <string.h>

#include "base/cpu.h"
#include "base/memory.h"

enum {
    INK = 1,
    CANDIDATE = 2,
    LEAST_DARKNESS = 8,   /* of 255; less is the paper's texture or print from its other side */
    NOISE_MARGIN = 4,     /* standard deviations */
    LEAST_CONTRAST = 2,   /* ink is this many times darker than the noise reaches, or the sheet is blank */
    WORKING_WIDTH = 4,    /* a picture is reduced until its strokes are about this wide */
    WINDOW_PER_WIDTH = 8, /* anything dark and wider than this many strokes is not ink */
    LARGEST_ENLARGED = 2048,
};
static const double LEAST_WIDTH = 3.2;

/* Darkness runs from 0 (the paper's brightest) to 255. */
typedef struct {
    int paper, floor, ink;
} levels;

/* Planes of one size, each with stride equal to width. */
typedef struct {
    pp_image grey, darkness, spare;
} planes;

static size_t area_of(const pp_image *image)
{
    return (size_t)image->width * image->height;
}

static void planes_free(planes *work)
{
    pp_image_free(&work->grey);
    pp_image_free(&work->darkness);
    pp_image_free(&work->spare);
}

static void reduce(const pp_image *picture, int factor, pp_image *to)
{
    uint32_t columns[PP_MAX_FRAME_SIDE];
    int width = to->width * factor;
    float share = 1 / (float)(factor * factor);
    for (int y = 0; y < to->height; y++) {
        memset(columns, 0, width * sizeof *columns);
        for (int down = 0; down < factor; down++)
            for (int x = 0; x < width; x++)
                columns[x] += pp_image_row(picture, y * factor + down)[x];
        for (int x = 0; x < to->width; x++) {
            uint32_t sum = 0;
            for (int across = 0; across < factor; across++)
                sum += columns[x * factor + across];
            pp_image_row(to, y)[x] = (uint8_t)((float)sum * share);
        }
    }
}

/* The blur that follows makes this a bilinear enlargement. */
static void enlarge(const pp_image *picture, pp_image *to)
{
    for (int y = 0; y < to->height; y++)
        for (int x = 0; x < to->width; x++)
            pp_image_row(to, y)[x] = pp_image_row(picture, y / 2)[x / 2];
}

static void blend(uint8_t *restrict to, const uint8_t *before, const uint8_t *at, const uint8_t *after,
                  int count)
{
    for (int i = 0; i < count; i++)
        to[i] = (before[i] + 2 * at[i] + after[i] + 2) / 4;
}

static void blur(pp_image *image, pp_image *spare)
{
    int width = image->width, last = image->height - 1;
    for (int y = 0; y <= last; y++)
        blend(pp_image_row(spare, y), pp_image_row(image, PP_MAX(y - 1, 0)), pp_image_row(image, y),
              pp_image_row(image, PP_MIN(y + 1, last)), width);
    for (int y = 0; y <= last; y++) {
        const uint8_t *from = pp_image_row(spare, y);
        uint8_t *to = pp_image_row(image, y);
        to[0] = from[0];
        to[width - 1] = from[width - 1];
        blend(to + 1, from, from + 1, from + 2, width - 2);
    }
}

static void extreme_of(uint8_t *restrict to, const uint8_t *a, const uint8_t *b, const uint8_t *c, int count,
                       bool greatest)
{
    if (greatest)
        for (int i = 0; i < count; i++) {
            uint8_t most = PP_MAX(a[i], b[i]);
            to[i] = PP_MAX(most, c[i]);
        }
    else
        for (int i = 0; i < count; i++) {
            uint8_t least = PP_MIN(a[i], b[i]);
            to[i] = PP_MIN(least, c[i]);
        }
}

/* Each pixel becomes the extreme of the square of that radius; a pass triples the side covered so far. Within
 * the radius of the edge, the square has gaps. */
static void spread_extreme(pp_image *image, pp_image *spare, int radius, bool greatest)
{
    int width = image->width, last = image->height - 1;
    for (int covered = 0, step; covered < radius; covered += step) {
        step = PP_MIN(2 * covered + 1, radius - covered);
        for (int y = 0; y <= last; y++)
            extreme_of(pp_image_row(spare, y), pp_image_row(image, PP_MAX(y - step, 0)),
                       pp_image_row(image, y), pp_image_row(image, PP_MIN(y + step, last)), width, greatest);
        int edge = PP_MIN(step, width / 2);
        for (int y = 0; y <= last; y++) {
            uint8_t *row = pp_image_row(image, y);
            const uint8_t *from = pp_image_row(spare, y), *end = from + width - edge;
            extreme_of(row, from, from, from + edge, edge, greatest);
            extreme_of(row + edge, from, from + edge, from + 2 * edge, width - 2 * edge, greatest);
            extreme_of(row + width - edge, end - edge, end, end, edge, greatest);
        }
    }
}

/* The closing, with a margin of `radius`. The edge is continued into the margin, so that a strip of desk or
 * shadow along it counts as wide. */
static bool find_paper(const pp_image *grey, int radius, pp_image *paper, pp_error *error)
{
    pp_image spare = *paper =
        (pp_image){.width = grey->width + 2 * radius, .height = grey->height + 2 * radius};
    paper->stride = spare.stride = paper->width;
    paper->pixels = pp_alloc(area_of(paper), 2, error);
    if (!paper->pixels)
        return false;
    spare.pixels = paper->pixels + area_of(paper);
    for (int y = 0; y < paper->height; y++) {
        const uint8_t *from = pp_image_row(grey, PP_CLAMP(y - radius, 0, grey->height - 1));
        uint8_t *row = pp_image_row(paper, y);
        memset(row, from[0], radius);
        memcpy(row + radius, from, grey->width);
        memset(row + radius + grey->width, from[grey->width - 1], radius);
    }
    spread_extreme(paper, &spare, radius, true);
    spread_extreme(paper, &spare, radius, false);
    return true;
}

static bool measure_darkness(planes *work, int radius, pp_error *error)
{
    int width = work->grey.width, height = work->grey.height;
    radius = PP_MIN(radius, PP_MIN(width, height));
    pp_image paper;
    if (!find_paper(&work->grey, radius, &paper, error))
        return false;
    /* Dividing by a dark desk would turn its noise into ink. */
    uint8_t brightest = 0;
    for (size_t i = 0; i < area_of(&paper); i++)
        brightest = PP_MAX(brightest, paper.pixels[i]);
    uint8_t dimmest = brightest / 3 + 1;
    for (int y = 0; y < height; y++) {
        const uint8_t *shade = pp_image_row(&paper, y + radius) + radius,
                      *grey = pp_image_row(&work->grey, y);
        uint8_t *darkness = pp_image_row(&work->darkness, y);
        for (int x = 0; x < width; x++)
            darkness[x] =
                (uint8_t)(int)(255.0F * (float)(shade[x] - grey[x]) / (float)PP_MAX(shade[x], dimmest));
    }
    free(paper.pixels);
    return true;
}

static int level_at_share(const double *weights, int from, double share)
{
    double total = 0, sum = 0;
    for (int level = from; level < 256; level++)
        total += weights[level];
    for (int level = from; level < 256; level++)
        if ((sum += weights[level]) >= share * total)
            return level;
    return 255;
}

static levels find_levels(const pp_image *darkness)
{
    uint32_t counts[4][256] = {{0}}; /* neighbours use different tables, so as not to wait for each other */
    for (int y = 0; y < darkness->height; y += 2)
        for (int x = y / 2 % 3; x < darkness->width; x += 3)
            counts[x & 3][pp_image_row(darkness, y)[x]]++;
    double weights[256];
    for (int level = 0; level < 256; level++)
        weights[level] = counts[0][level] + counts[1][level] + counts[2][level] + counts[3][level];
    /* Ink only darkens, so the noise is read from the bright side of the median. */
    levels found = {.paper = level_at_share(weights, 0, 0.5)};
    int noise = found.paper - level_at_share(weights, 0, 0.16);
    found.floor = PP_MIN(found.paper + PP_MAX(NOISE_MARGIN * noise, LEAST_DARKNESS), 254);
    for (int level = found.floor; level < 256; level++)
        weights[level] *= (level - found.floor) * (level - found.floor);
    found.ink = level_at_share(weights, found.floor, 0.5);
    return found;
}

/* Twice the area over the outline. Counting pixel sides overstates an outline by 4 / pi. */
static double stroke_width(const pp_image *darkness, levels level)
{
    uint8_t threshold = PP_MAX((level.paper + level.ink) / 2, level.floor);
    size_t area = 0, sides = 0;
    for (int y = 1; y < darkness->height; y++) {
        const uint8_t *row = pp_image_row(darkness, y), *above = pp_image_row(darkness, y - 1);
        unsigned row_area = 0, row_sides = 0;
        for (int x = 1; x < darkness->width; x++) {
            bool ink = row[x] > threshold;
            row_area += ink;
            row_sides += (ink != (row[x - 1] > threshold)) + (ink != (above[x] > threshold));
        }
        area += row_area;
        sides += row_sides;
    }
    return sides ? fmax(2.55 * (double)area / (double)sides, 1) : 1;
}

static bool prepare(planes *work, const pp_image *picture, double reduction, pp_error *error)
{
    int width = (int)(picture->width / reduction), height = (int)(picture->height / reduction);
    planes_free(work);
    if (!pp_image_alloc(&work->grey, width, height, error) ||
        !pp_image_alloc(&work->darkness, width, height, error) ||
        !pp_image_alloc(&work->spare, width, height, error))
        return false;
    if (reduction < 1)
        enlarge(picture, &work->grey);
    else if (reduction > 1)
        reduce(picture, (int)reduction, &work->grey);
    else
        for (int y = 0; y < height; y++)
            memcpy(pp_image_row(&work->grey, y), pp_image_row(picture, y), width);
    blur(&work->grey, &work->spare);
    return true;
}

/* Overwrites work->grey with the darkness of the nearest stroke's middle. */
static void mark_candidates(planes *work, levels level, pp_ink_mask *ink)
{
    memcpy(work->grey.pixels, work->darkness.pixels, area_of(&work->grey));
    spread_extreme(&work->grey, &work->spare, (int)ceil(ink->stroke_width * 0.5), true);
    int width = work->grey.width;
    for (int y = 0; y < work->grey.height; y++) {
        const uint8_t *darkness = pp_image_row(&work->darkness, y), *peak = pp_image_row(&work->grey, y);
        uint8_t *row = pp_image_row(&ink->mask, y + 1) + 1;
        for (int x = 0; x < width; x++) {
            int own = darkness[x] - level.paper, middle = peak[x] - level.paper;
            row[x] = ((darkness[x] > level.floor) & (5 * own >= 3 * middle)) * CANDIDATE;
        }
    }
}

typedef struct {
    uint32_t *at;
    size_t count, capacity;
} blot;

/* Turns the candidates that are connected with `seed` into ink, and lists them. */
static bool flood(pp_image *mask, size_t seed, blot *found, pp_error *error)
{
    if (!pp_reserve(&found->at, &found->capacity, 1, sizeof *found->at, error))
        return false;
    found->at[0] = seed;
    found->count = 1;
    mask->pixels[seed] = INK;
    for (size_t next = 0; next < found->count; next++) {
        if (found->count + 8 > found->capacity &&
            !pp_reserve(&found->at, &found->capacity, found->count + 8, sizeof *found->at, error))
            return false;
        for (int down = -1; down <= 1; down++)
            for (int across = -1; across <= 1; across++) {
                size_t at = found->at[next] + down * mask->stride + across;
                if (mask->pixels[at] == CANDIDATE) {
                    mask->pixels[at] = INK;
                    found->at[found->count++] = at;
                }
            }
    }
    return true;
}

/* Dust is small and smudges are pale; the longer a blot, the paler it may be. */
static bool is_writing(const blot *found, const pp_image *darkness, levels level, const pp_ink_mask *ink)
{
    int darkest = 0;
    for (size_t i = 0; i < found->count; i++) {
        uint32_t y = found->at[i] / (uint32_t)ink->mask.stride, x = found->at[i] % (uint32_t)ink->mask.stride;
        darkest = PP_MAX(darkest, pp_image_row(darkness, (int)y - 1)[x - 1]);
    }
    double dots = (double)found->count / (ink->stroke_width * ink->stroke_width);
    double strength = (double)(darkest - level.paper) / (level.ink - level.paper);
    return dots >= 0.6 && strength >= (dots < 4 ? 0.5 : 0.2) &&
           darkest - level.paper >= 1.5 * (level.floor - level.paper);
}

static bool keep_writing(const pp_image *darkness, levels level, pp_ink_mask *ink, pp_error *error)
{
    uint8_t *pixels = ink->mask.pixels, *end = pixels + area_of(&ink->mask);
    blot found = {0};
    size_t kept = 0;
    bool ok = true;
    for (uint8_t *seed = pixels; ok && (seed = memchr(seed, CANDIDATE, end - seed));) {
        ok = flood(&ink->mask, seed - pixels, &found, error);
        if (is_writing(&found, darkness, level, ink))
            kept += found.count;
        else
            for (size_t i = 0; i < found.count; i++)
                pixels[found.at[i]] = 0;
    }
    free(found.at);
    ink->coverage = (double)kept / (double)area_of(darkness);
    return ok;
}

/* Strokes of a pixel or two are enlarged, or the blur would merge them. */
static double choose_reduction(const pp_image *picture, double stroke_width)
{
    if (stroke_width < LEAST_WIDTH && PP_MAX(picture->width, picture->height) <= LARGEST_ENLARGED)
        return 0.5;
    return PP_CLAMP(floor(stroke_width / WORKING_WIDTH), 1, PP_MIN(picture->width, picture->height));
}

static bool look(planes *work, int radius, levels *level, pp_ink_mask *ink, pp_error *error)
{
    if (!measure_darkness(work, radius, error))
        return false;
    *level = find_levels(&work->darkness);
    ink->stroke_width = stroke_width(&work->darkness, *level);
    return true;
}

static bool binarise_with(planes *work, const pp_image *picture, pp_ink_mask *ink, pp_error *error)
{
    /* A first look, through a window that is wider than any pen, finds the width of this one. */
    levels level;
    int radius = PP_MAX(picture->width, picture->height) / 32 + 4;
    if (!prepare(work, picture, 1, error) || !look(work, radius, &level, ink, error))
        return false;
    ink->reduction = choose_reduction(picture, ink->stroke_width);
    int wanted = (int)(ink->stroke_width / ink->reduction * WINDOW_PER_WIDTH / 2);
    bool suits = ink->reduction == 1 && 3 * radius >= 2 * wanted && radius <= 2 * wanted;
    if (ink->reduction != 1 && !prepare(work, picture, ink->reduction, error))
        return false;
    if (!suits && !look(work, wanted, &level, ink, error))
        return false;

    /* With its border, the mask may be past pp_image_alloc()'s limit. */
    ink->mask = (pp_image){NULL, work->grey.width + 2, work->grey.height + 2, work->grey.width + 2};
    ink->mask.pixels = pp_alloc(area_of(&ink->mask), 1, error);
    if (!ink->mask.pixels)
        return false;
    if (level.ink - level.paper < LEAST_CONTRAST * (level.floor - level.paper))
        return true;
    mark_candidates(work, level, ink);
    return keep_writing(&work->darkness, level, ink, error);
}

/* Flattening compiles all the loops above a second time, with wide vectors. */
PP_AVX2 __attribute__((flatten)) static bool binarise_avx2(planes *work, const pp_image *picture,
                                                           pp_ink_mask *ink, pp_error *error)
{
    return binarise_with(work, picture, ink, error);
}

bool pp_binarise(const pp_image *picture, pp_ink_mask *ink, pp_error *error)
{
    planes work = {0};
    *ink = (pp_ink_mask){0};
    bool ok = (pp_cpu_has_avx2() ? binarise_avx2 : binarise_with)(&work, picture, ink, error);
    planes_free(&work);
    return ok;
}
