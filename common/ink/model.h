/* The two-state model of pen-up and pen-down (Munich 2.3.2), and its file: see penink(5). */
#ifndef PP_INK_MODEL_H
#define PP_INK_MODEL_H

#include <stdio.h>

#include "base/error.h"

enum { PP_UP, PP_DOWN, PP_PEN_STATES };
enum { PP_INK_LEVELS = 16 };

/* The thesis has a fixed step of 1/60 s. Rates instead of probabilities suit any step. */
typedef struct {
    double leaving_rate[PP_PEN_STATES];          /* changes a second */
    double output[PP_PEN_STATES][PP_INK_LEVELS]; /* the probability of each level of evidence */
} pp_ink_model;

/* NULL is the built-in model. */
bool pp_ink_model_load(pp_ink_model *model, const char *path, pp_error *error);
bool pp_ink_model_write(const pp_ink_model *model, FILE *stream, pp_error *error);

#endif
