#include "vision/pixels.h"

#include <string.h>

#include "base/memory.h"

PP_INLINE void average_groups(const uint16_t *restrict sums, int factor, int count, uint8_t *restrict means)
{
    for (int x = 0; x < count; x++) {
        uint16_t sum = (uint16_t)(factor * factor / 2);
        for (int i = 0; i < factor; i++)
            sum += sums[x * factor + i];
        means[x] = (uint8_t)(sum / (factor * factor));
    }
}

PP_INLINE void shrink_by(const pp_image *from, int factor, pp_image *to)
{
    uint16_t sums[PP_MAX_FRAME_SIDE];
    int count = to->width, width = count * factor;
    memset(sums, 0, (size_t)width * sizeof *sums);
    ptrdiff_t stride = from->stride;
    for (int y = 0; y < to->height; y++) {
        const uint8_t *restrict rows = pp_image_row(from, y * factor);
        for (int x = 0; x < width; x++) {
            uint16_t sum = 0;
            for (int i = 0; i < factor; i++)
                sum += rows[i * stride + x];
            sums[x] = sum;
        }
        average_groups(sums, factor, count, pp_image_row(to, y));
    }
}

PP_WIDE void pp_shrink(const pp_image *from, int factor, pp_image *to)
{
    /* A constant factor lets the loops vectorise. */
    if (factor == 2)
        shrink_by(from, 2, to);
    else if (factor == 3)
        shrink_by(from, 3, to);
    else if (factor == 4)
        shrink_by(from, 4, to);
    else if (factor == 6)
        shrink_by(from, 6, to);
    else
        shrink_by(from, factor, to);
}

enum { RUN = 64 };

/* In three loops, since only the middle one cannot be vectorised. */
PP_INLINE void sample_run(const pp_image *image, pp_spot start, pp_spot step, int count,
                          float *restrict samples)
{
    float last_x = (float)image->width - 1.001F, last_y = (float)image->height - 1.001F, right[RUN],
          down[RUN];
    int at[RUN], stride = (int)image->stride;
    uint16_t upper[RUN], lower[RUN];
    for (int i = 0; i < count; i++) {
        float x = start.x + step.x * (float)i, y = start.y + step.y * (float)i;
        x = PP_CLAMP(x, 0.0F, last_x);
        y = PP_CLAMP(y, 0.0F, last_y);
        right[i] = x - (float)(int)x;
        down[i] = y - (float)(int)y;
        at[i] = (int)y * stride + (int)x;
    }
    for (int i = 0; i < count; i++) {
        const uint8_t *pixel = image->pixels + at[i], *below = pixel + stride;
        upper[i] = (uint16_t)(pixel[0] | pixel[1] << 8);
        lower[i] = (uint16_t)(below[0] | below[1] << 8);
    }
    for (int i = 0; i < count; i++) {
        float top = (float)(upper[i] & 255) + right[i] * (float)((upper[i] >> 8) - (upper[i] & 255));
        float bottom = (float)(lower[i] & 255) + right[i] * (float)((lower[i] >> 8) - (lower[i] & 255));
        samples[i] = top + down[i] * (bottom - top);
    }
}

/* The first pixel of the block if the pose only picks pixels out, else NULL. */
static const uint8_t *aligned_block(const pp_image *image, pp_placement pose, int width, int height)
{
    pp_spot first = pose.origin, last = {first.x + (float)width - 1, first.y + (float)height - 1};
    bool aligned = pose.axis.x == 1 && pose.axis.y == 0 && pp_is_inside(image, first, 0) &&
                   pp_is_inside(image, last, 0) && first.x == (float)(int)first.x &&
                   first.y == (float)(int)first.y;
    return aligned ? pp_image_row(image, (int)first.y) + (int)first.x : NULL;
}

PP_WIDE void pp_sample(const pp_image *image, pp_placement pose, int width, int height, float *samples)
{
    const uint8_t *block = aligned_block(image, pose, width, height);
    for (int y = 0; y < height; y++, samples += width) {
        if (block)
            for (int x = 0; x < width; x++)
                samples[x] = block[y * image->stride + x];
        else
            for (int x = 0; x < width; x += RUN)
                sample_run(image, pp_place(pose, (pp_spot){(float)x, (float)y}), pose.axis,
                           PP_MIN(RUN, width - x), samples + x);
    }
}

/* Where a pose turns and scales too little to tell, all samples have the same four weights. */
PP_INLINE bool sample_shifted(const pp_image *image, pp_placement pose, pp_image *to)
{
    pp_spot half = {(float)to->width / 2, (float)to->height / 2},
            first = pp_spot_sub(pp_place(pose, half), half);
    if (pp_spot_distance(first, pose.origin) > 0.3F || !pp_is_inside(image, first, 0) ||
        !pp_is_inside(image, pp_spot_add(first, pp_spot_scale(half, 2)), 0))
        return false;
    uint16_t right = (uint16_t)pp_nearest(16 * (first.x - floorf(first.x))),
             down = (uint16_t)pp_nearest(16 * (first.y - floorf(first.y)));
    uint16_t weights[4] = {(uint16_t)((16 - right) * (16 - down)), (uint16_t)(right * (16 - down)),
                           (uint16_t)((16 - right) * down), (uint16_t)(right * down)};
    for (int y = 0, width = to->width; y < to->height; y++) {
        const uint8_t *restrict upper = pp_image_row(image, (int)first.y + y) + (int)first.x,
                                *restrict lower = upper + image->stride;
        uint8_t *restrict row = pp_image_row(to, y);
        for (int x = 0; x < width; x++)
            row[x] = (uint8_t)((uint16_t)(weights[0] * upper[x] + weights[1] * upper[x + 1] +
                                          weights[2] * lower[x] + weights[3] * lower[x + 1] + 128) >>
                               8);
    }
    return true;
}

PP_WIDE void pp_sample_image(const pp_image *image, pp_placement pose, pp_image *to)
{
    const uint8_t *block = aligned_block(image, pose, to->width, to->height);
    if (!block && sample_shifted(image, pose, to))
        return;
    for (int y = 0; y < to->height; y++) {
        uint8_t *row = pp_image_row(to, y);
        if (block)
            memcpy(row, block + y * image->stride, (size_t)to->width);
        for (int x = 0; !block && x < to->width; x += RUN) {
            float samples[RUN];
            int count = PP_MIN(RUN, to->width - x);
            sample_run(image, pp_place(pose, (pp_spot){(float)x, (float)y}), pose.axis, count, samples);
            for (int i = 0; i < count; i++)
                row[x + i] = (uint8_t)(samples[i] + 0.5F);
        }
    }
}

float pp_sample_at(const pp_image *image, pp_spot p)
{
    float sample;
    sample_run(image, p, p, 1, &sample);
    return sample;
}

typedef enum { GREATEST, LEAST, WEIGHTED_MEAN } combination;

PP_INLINE uint8_t combine(combination how, uint8_t before, uint8_t middle, uint8_t after)
{
    if (how == WEIGHTED_MEAN)
        return (uint8_t)(((uint8_t)((before + after + 1) >> 1) + middle + 1) >> 1);
    uint8_t outer = how == GREATEST ? PP_MAX(before, after) : PP_MIN(before, after);
    return how == GREATEST ? PP_MAX(outer, middle) : PP_MIN(outer, middle);
}

/* The picture is taken as one long row, so that a pass in either direction is a single loop. */
PP_INLINE void pass(combination how, const uint8_t *restrict from, int count, int reach, uint8_t *restrict to)
{
    reach = PP_MIN(reach, count / 2);
    memcpy(to, from, (size_t)reach);
    for (int i = reach; i < count - reach; i++)
        to[i] = combine(how, from[i - reach], from[i], from[i + reach]);
    memcpy(to + count - reach, from + count - reach, (size_t)reach);
}

/* Each round at most triples the width of the square. */
PP_INLINE void filter(combination how, pp_image *image, int radius, uint8_t *spare)
{
    int count = image->width * image->height;
    for (int done = 0; done < radius;) {
        int reach = PP_MIN((how == WEIGHTED_MEAN ? done : 2 * done) + 1, radius - done);
        pass(how, image->pixels, count, reach, spare);
        pass(how, spare, count, reach * image->width, image->pixels);
        done += reach;
    }
}

PP_WIDE void pp_dilate(pp_image *image, int radius, uint8_t *spare)
{
    filter(GREATEST, image, radius, spare);
}

PP_WIDE void pp_erode(pp_image *image, int radius, uint8_t *spare)
{
    filter(LEAST, image, radius, spare);
}

PP_WIDE void pp_soften(pp_image *image, int radius, uint8_t *spare)
{
    filter(WEIGHTED_MEAN, image, radius, spare);
}
