/* The centre lines of ink, as a graph: branches run between nodes, which are free ends and junctions.
 * Thinning follows Guo and Hall, "Parallel thinning with two-subiteration algorithms", 1989. */
#ifndef PP_SCAN_SKELETON_H
#define PP_SCAN_SKELETON_H

#include "video/frame.h"

typedef struct {
    int x, y;
} pp_pixel;

/* A dot is a branch of one pixel, and a ring is a branch with the same node at both ends. */
typedef struct {
    size_t first, count; /* its pixels, those of both nodes included */
    int node[2];
    double length;
} pp_branch;

typedef struct {
    pp_pixel *pixels;
    size_t pixel_count, pixel_capacity;
    pp_branch *branches;
    size_t branch_count, branch_capacity;
    int node_count;
} pp_skeleton;

/* The mask holds 0 and 1, has a border of 0, and is overwritten. The caller frees the skeleton, which must
 * be zeroed, whatever the result. */
bool pp_skeleton_find(pp_image *mask, pp_skeleton *skeleton, pp_error *error);
void pp_skeleton_free(pp_skeleton *skeleton);

#endif
