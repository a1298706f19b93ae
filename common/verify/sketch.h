/* A signature in a few points. Sketches are cheap to compare, so they serve to find how one signature is
 * turned against another, and to pick the likely writers among very many. */
#ifndef PP_VERIFY_SKETCH_H
#define PP_VERIFY_SKETCH_H

#include "verify/method.h"
#include "verify/signature.h"

enum {
    PP_SKETCH_POINTS = 64,
    PP_SKETCH_CHANNELS = 4, /* position and velocity */
    PP_SKETCH_VALUES = PP_SKETCH_POINTS * PP_SKETCH_CHANNELS,
    PP_KEPT_SKETCHES = 5,
};

typedef struct {
    double values[PP_SKETCH_VALUES];
} pp_sketch;

typedef struct {
    size_t count;
    float values[PP_KEPT_SKETCHES * PP_SKETCH_VALUES];
} pp_kept_sketches;

bool pp_sketch_of(pp_sketch *sketch, const pp_signature *signature, pp_error *error);

/* The angle by which to turn `sketch` so that it lies like `target`, and their distance after that. */
bool pp_sketch_find_turn(const pp_sketch *sketch, const pp_sketch *target, double *angle, double *distance,
                         pp_error *error);

/* The section "sketches": up to PP_KEPT_SKETCHES of one writer's pen paths, and none for other templates. */
bool pp_sketches_store(pp_container *sections, const pp_enrolment *enrolment, pp_error *error);
bool pp_sketches_restore(const pp_container *sections, pp_kept_sketches *kept, pp_error *error);

/* The distance from `sketch` to the nearest member of each set, however that is turned. */
bool pp_sketch_screen(const pp_sketch *sketch, const pp_kept_sketches *const *sets, size_t count,
                      double *distances, pp_error *error);

#endif
