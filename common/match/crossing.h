/* Parabolas carried across cells (Munich 2000, sections 4.2.1 and 4.2.6). They are gathered into batches,
 * because the many cases then become vector selections instead of branches that no processor can predict. */
#ifndef PP_MATCH_CROSSING_H
#define PP_MATCH_CROSSING_H

#include "match/envelope.h"
#include "match/guide.h"

enum {
    PP_BATCH = 64,
    PP_IMAGES = 4, /* the parabolas that one can become, in their order along the exit edge */
};

/* The dot products of a cell's two segments: `along` is that of the edge where the path enters. */
typedef struct {
    double along, across, mixed;
} pp_cell_shape;

/* It must be zeroed at first. */
typedef struct {
    size_t count;

    /* Entering at s and leaving at t costs ss s^2 + s s + st s t + tt t^2 + t t + one. */
    double ss[PP_BATCH], s[PP_BATCH], st[PP_BATCH], tt[PP_BATCH], t[PP_BATCH], one[PP_BATCH];
    double from[PP_BATCH], to[PP_BATCH]; /* the range of s */
    /* Flags, as numbers of the same width as the rest. An end is a corner if a path may gain by entering
     * there. */
    double turn[PP_BATCH], from_is_corner[PP_BATCH], to_is_corner[PP_BATCH];
    double ahead[PP_GUIDE_ARCS][3][PP_BATCH];
    uint32_t parent[PP_BATCH];

    /* The results. A prospect is the least total that is forecast for a path; INFINITY if there is no image.
     */
    double low[PP_IMAGES][PP_BATCH], high[PP_IMAGES][PP_BATCH];
    double shift[PP_IMAGES][PP_BATCH], gain[PP_IMAGES][PP_BATCH], prospect[PP_IMAGES][PP_BATCH];
} pp_crossings;

/* Adds parabola `index` of an edge's `count`, bound for the adjacent edge if `turn`, else for the opposite
 * one. `ahead` is the forecast there. The batch must have room. */
void pp_crossings_add(pp_crossings *batch, const pp_parabola *edge, size_t count, size_t index,
                      pp_cell_shape shape, bool turn, const pp_arc ahead[PP_GUIDE_ARCS]);

void pp_crossings_solve(pp_crossings *batch);

/* The result of entering at s = shift + gain t. */
PP_INLINE pp_parabola pp_crossings_image(const pp_crossings *batch, size_t k, int image)
{
    double shift = batch->shift[image][k], gain = batch->gain[image][k];
    double ss = batch->ss[k], s = batch->s[k], st = batch->st[k];
    return (pp_parabola){batch->low[image][k],
                         batch->high[image][k],
                         (ss * gain + st) * gain + batch->tt[k],
                         (2 * ss * shift + s) * gain + st * shift + batch->t[k],
                         (ss * shift + s) * shift + batch->one[k],
                         .origin = {shift, gain, batch->parent[k], batch->turn[k] != 0}};
}

#endif
