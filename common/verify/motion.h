/* What the dynamics method looks at in one signature.
 *
 * A forger can copy a shape, and with practice its pace, but hardly the pattern of force that the writer's
 * hand exerts. So signatures are aligned by shape, and then compared by the size of their higher derivatives,
 * which peak wherever the force changes abruptly. */
#ifndef PP_VERIFY_MOTION_H
#define PP_VERIFY_MOTION_H

#include "verify/signature.h"

/* How much a point in the air counts, beside one on the paper. */
#define PP_AIR_WEIGHT 0.02

/* The channels that signatures are aligned by. */
enum {
    PP_GUIDE_VX,
    PP_GUIDE_VY,
    PP_GUIDE_HEADING_X,
    PP_GUIDE_HEADING_Y,
    PP_GUIDE_PUSH_X,
    PP_GUIDE_PUSH_Y,
    PP_GUIDE_SPEED,
    PP_GUIDE_ROOT_SPEED,
    PP_GUIDE_ALONG,
    PP_GUIDE_ACROSS,
    PP_GUIDE_CONTACT,
    PP_GUIDES,
};

/* The channels that are compared once they are aligned. */
enum {
    PP_PROBE_SIZES,                        /* of the derivatives of position, each at its own smoothing */
    PP_PROBE_AGILITY = PP_PROBE_SIZES + 8, /* acceleration over speed */
    PP_PROBE_SIDE_JERK,
    PP_PROBE_PRESSURE,
    PP_PROBE_PRESSURE_CHANGE,
    PP_PROBES,
};

/* Logarithms that sum up a whole signature. Forgeries tend to be slower and limper. */
enum { PP_TRAIT_DURATION, PP_TRAIT_AIR_TIME, PP_TRAIT_ACCELERATION, PP_TRAIT_SNAP, PP_TRAITS };

/* A zeroed struct is empty. */
typedef struct {
    pp_curve path, guides, probes; /* of one length; the path has the signature's channels */
    double traits[PP_TRAITS];
} pp_motion;

/* Of the signature, turned by `angle`. */
bool pp_motion_of(pp_motion *motion, const pp_signature *signature, double angle, pp_error *error);
void pp_motion_free(pp_motion *motion);

#endif
