/* Normalised correlation with a sub-pixel peak: Munich, "Visual input for pen-based computers", 2.2.2. */
#ifndef PP_VISION_CORRELATE_H
#define PP_VISION_CORRELATE_H

#include "video/frame.h"
#include "vision/geometry.h"

enum { PP_MAX_PATTERN = 32, PP_MAX_REACH = 47, PP_SURFACE_STRIDE = 96 };

/* A square of an even side, with a mean of zero. */
typedef struct {
    int side;
    float length; /* as a vector; 0 for a flat square */
    float mean;   /* what rounding has left */
    int16_t values[PP_MAX_PATTERN * PP_MAX_PATTERN];
} pp_pattern;

void pp_pattern_set(pp_pattern *pattern, const float *values, int side);

/* Correlations, from -1 to 1, at shifts of -reach to reach each way. */
typedef struct {
    int reach;
    float scores[PP_SURFACE_STRIDE * PP_SURFACE_STRIDE];
} pp_surface;

/* Unshifted, the pattern's first pixel lies at (left, top). The picture's edge is repeated outward. */
void pp_correlate(const pp_image *image, const pp_pattern *pattern, int left, int top, int reach,
                  pp_surface *surface);

typedef struct {
    pp_spot shift;
    float score;
} pp_peak;

/* The highest local maxima of score - pull * |shift - expected|, best first. Returns how many. */
int pp_find_peaks(const pp_surface *surface, pp_spot expected, float pull, pp_peak *peaks, int wanted);

/* The inner loop: sums of products for 16 neighbouring shifts. Both versions give the same integers. */
typedef void pp_products(const int16_t *window, int stride, const pp_pattern *pattern, int32_t sums[16]);
pp_products pp_products_plain;
pp_products *pp_fastest_products(void);

#endif
