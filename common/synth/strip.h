/* A frame is painted one piece of a row at a time, which stays in the fastest cache. */
#ifndef PP_SYNTH_STRIP_H
#define PP_SYNTH_STRIP_H

#include <stdalign.h>

enum { PP_STRIP_LENGTH = 1024, PP_STRIP_GROUP = 8 };

/* Of the luma plane, or of both chroma planes. Values are full-range, and chroma is centred on 0. */
typedef struct {
    alignas(32) float values[2][PP_STRIP_LENGTH];
    int column, row; /* of the first value, in its plane */
    int length;      /* a multiple of PP_STRIP_GROUP, so it may overhang the frame */
    int first_plane, planes;
    float x, y, step; /* the same in the pixels of the frame */
} pp_synth_strip;

/* Y', Cb and Cr in those ranges. */
typedef struct {
    float plane[3];
} pp_synth_colour;

static inline pp_synth_colour pp_synth_colour_of(const double rgb[3])
{
    double luma = 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2];
    return (pp_synth_colour){
        {(float)luma, (float)((rgb[2] - luma) / 1.772), (float)((rgb[0] - luma) / 1.402)}};
}

/* An edge that is blurred like a Gaussian's, but ends: from 0 at -1/2 to 1 at 1/2. */
static inline float pp_synth_soft_edge(float inside)
{
    float u = inside + 0.5F;
    u = u > 0 ? u : 0;
    u = u < 1 ? u : 1;
    return u * u * u * (10 + u * (6 * u - 15));
}

/* The width of that edge, in standard deviations of its blur. */
#define PP_EDGE_WIDTH 5.29

#endif
