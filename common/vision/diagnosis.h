/* Watches the footage as a whole, so as to say why no writing was found in it. */
#ifndef PP_VISION_DIAGNOSIS_H
#define PP_VISION_DIAGNOSIS_H

#include "vision/pool.h"

/* Starts zeroed. */
typedef struct {
    double first_time, last_time;
    long looks, moving_looks, tip_looks;
    double paper, paper_share, sharpness; /* sums over the looks */
    bool is_murky; /* just now, there is too little lit paper to tell ink from other lines */
} pp_diagnosis;

void pp_diagnosis_watch(pp_diagnosis *diagnosis, const pp_scene *scene, const pp_pool *pool);

/* The likeliest cause, and what to do about it. */
const char *pp_diagnosis_cause(const pp_diagnosis *diagnosis);

#endif
