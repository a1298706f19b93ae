/* Paints rounded shapes: pens, fingers, arms and shadows.
 *
 * A body is a smooth union of limbs, each a segment with a radius at either end. A pixel's coverage is a
 * smooth function of its exact distance from the outline, so a shape's position is never rounded. */
#ifndef PP_SYNTH_BODY_H
#define PP_SYNTH_BODY_H

#include <stdbool.h>

#include "synth/strip.h"

enum { PP_MAX_LIMBS = 10, PP_MOTTLE_PERIOD = 2048 };

typedef struct {
    float x, y, radius;
} pp_synth_joint;

typedef struct {
    pp_synth_joint from, to;

    /* Set by pp_synth_body_prepare(): */
    float reach, left, right, top, bottom;
} pp_synth_limb;

/* In pixels. */
typedef struct {
    pp_synth_limb limbs[PP_MAX_LIMBS];
    int limb_count;
    float fillet; /* how far limbs flow into each other */

    pp_synth_colour colour;
    float opacity;
    float roundness, gloss; /* darkens the rim; adds a highlight. */
    float light_x, light_y; /* towards the light, at most 1 long */
    float mottle;
    const float *mottling; /* PP_MOTTLE_PERIOD + PP_STRIP_LENGTH smooth values that repeat, or NULL */

    float softness;           /* the width of the edge at the first joint */
    float soften_x, soften_y; /* its gradient from there, shorter than 1 */
    float smear_x, smear_y;   /* the motion while the shutter is open */
    bool thin;                /* so thin that the smear has to be summed from several instants */

    /* Set by pp_synth_body_prepare(): */
    float top, bottom;
    int instants;
} pp_synth_body;

void pp_synth_body_prepare(pp_synth_body *body);

/* `vector` allows AVX2, which may change a value by 0.05. */
void pp_synth_body_paint(const pp_synth_body *body, pp_synth_strip *strip, bool vector);

#endif
