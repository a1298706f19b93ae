/* Compares two clouds of ink. One is bent smoothly onto the other while their points are paired softly, each
 * point having the same amount of ink to give. What finds no partner is the mismatch.
 *
 * This is robust point matching (Chui and Rangarajan, "A new point matching algorithm for non-rigid
 * registration", 2003), with a kernel smoother in place of the spline. */
#ifndef PP_SHAPE_COMPARE_H
#define PP_SHAPE_COMPARE_H

#include "shape/cloud.h"

typedef struct {
    pp_cloud moved;                   /* the first cloud, laid onto the second */
    float unmatched[PP_CLOUD_POINTS]; /* the share of each of its points */
    double mismatch;                  /* their mean, between 0 and 1 */
} pp_cloud_match;

/* Both clouds must already be turned alike, to within some 20 degrees. */
bool pp_cloud_compare(const pp_cloud *moving, const pp_cloud *fixed, pp_cloud_match *match, pp_error *error);

/* Turns the cloud, by any angle, to where it overlaps most with the others. */
void pp_cloud_turn_like(pp_cloud *cloud, const pp_cloud *others, size_t count);

#endif
