/* The few picture operations that the tracker needs, on buffers that the caller owns. */
#ifndef PP_VISION_PIXELS_H
#define PP_VISION_PIXELS_H

#include "base/cpu.h"
#include "video/frame.h"
#include "vision/geometry.h"

/* Each pixel of `to` is the mean of a square of `factor` pixels a side, at most 16. */
void pp_shrink(const pp_image *from, int factor, pp_image *to);

/* A position in a picture, given in the picture shrunk by `factor`, and back. */
static inline pp_spot pp_to_shrunk(pp_spot p, int factor)
{
    return (pp_spot){(p.x + 0.5F) / (float)factor - 0.5F, (p.y + 0.5F) / (float)factor - 0.5F};
}

static inline pp_spot pp_from_shrunk(pp_spot p, int factor)
{
    return (pp_spot){(p.x + 0.5F) * (float)factor - 0.5F, (p.y + 0.5F) * (float)factor - 0.5F};
}

static inline bool pp_is_inside(const pp_image *image, pp_spot p, float margin)
{
    return p.x >= margin && p.y >= margin && p.x <= (float)image->width - 1 - margin &&
           p.y <= (float)image->height - 1 - margin;
}

/* Bilinear samples at the whole-numbered points of the pose. The picture's edge is repeated outward. */
void pp_sample(const pp_image *image, pp_placement pose, int width, int height, float *samples);
void pp_sample_image(const pp_image *image, pp_placement pose, pp_image *to);
float pp_sample_at(const pp_image *image, pp_spot p);

/* In place, over a square of 2 * radius + 1 pixels. Rows must have no gaps between them, and `spare` is as
 * large as the picture. Within `radius` of an edge the square wraps round to the other side. */
void pp_dilate(pp_image *image, int radius, uint8_t *spare);
void pp_erode(pp_image *image, int radius, uint8_t *spare);
/* The same, with a mean that weighs the middle most. */
void pp_soften(pp_image *image, int radius, uint8_t *spare);

#endif
