/* Compares two clouds of ink. One is bent smoothly onto the other while their points are paired softly, each
 * point having the same amount of ink to give. What finds no partner is the mismatch.
 *
 * This is robust point matching (Chui and Rangarajan, "A new point matching algorithm for non-rigid
 * registration", 2003), with a kernel smoother in place of the spline. */
#ifndef PP_SHAPE_COMPARE_H
#define PP_SHAPE_COMPARE_H

#include "shape/cloud.h"

typedef struct {
    pp_cloud moved;  /* the first cloud, laid onto the second */
    double mismatch; /* the share of the ink that has no partner; the slack keeps it above 0 */
} pp_cloud_match;

/* Both clouds must already be turned alike, to within some 20 degrees. */
bool pp_cloud_compare(const pp_cloud *moving, const pp_cloud *fixed, pp_cloud_match *match, pp_error *error);

/* Two fair pictures of one signature have a gap below this; a steady hand leaves more than twice as much. */
#define PP_COPY_GAP 0.008

/* Lays one cloud on the other, at any angle but without bending, and gives the distance, in radii, within
 * which three quarters of its ink then lie. */
bool pp_cloud_gap(const pp_cloud *moving, const pp_cloud *fixed, double *gap, pp_error *error);

/* Turns the cloud, by any angle, to where it overlaps most with the others. */
void pp_cloud_turn_like(pp_cloud *cloud, const pp_cloud *others, size_t count);

#endif
