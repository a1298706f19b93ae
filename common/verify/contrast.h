/* How far one signature lies from a set of references, in each respect that the dynamics method weighs.
 * Each reference is warped onto the signature's own time, where they are averaged, the nearest counting most.
 */
#ifndef PP_VERIFY_CONTRAST_H
#define PP_VERIFY_CONTRAST_H

#include "verify/motion.h"

enum {
    PP_GAP_WARP,   /* the cost of the alignment */
    PP_GAP_LAYOUT, /* what an affine map leaves of the difference in position */
    PP_GAP_DETAIL, /* the same within letters */
    PP_GAP_PROBES,
    PP_GAPS = PP_GAP_PROBES + PP_PROBES,
};

typedef struct {
    double gaps[PP_GAPS];     /* logarithms of distances */
    double traits[PP_TRAITS]; /* the signature's, less the references' median */
} pp_contrast;

typedef struct {
    const pp_motion *motions;
    const double *ratings;
    size_t count; /* at most PP_MAX_REFERENCES */
} pp_references;

/* If `motion` is one of two or more references, it is compared with the rest. `misfit`, if not NULL, gets
 * the mean difference of the probes at each point. */
bool pp_contrast_of(pp_contrast *contrast, const pp_motion *motion, const pp_references *references,
                    double *misfit, pp_error *error);

#endif
