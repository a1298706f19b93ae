/* Brings a handwritten word to a standard pose: level, upright, and with small letters about 1 high.
 * Only the ink counts, so neither the timing nor the presence of rows in the air makes a difference. */
#ifndef PP_READ_SHAPE_H
#define PP_READ_SHAPE_H

#include "curve/curve.h"

/* Both curves hold strokes, with one point in the air halfway between each two. y = 0 is the middle of the
 * small letters. A zeroed struct is an empty one. */
typedef struct {
    pp_curve body;
    pp_curve marks; /* dots, bars and whatever the writer went back to add, as their order is arbitrary */
} pp_word_shape;

/* `zoom` multiplies the standard size. The body is empty if the ink has no height. */
bool pp_word_shape_find(pp_word_shape *shape, const pp_curve *written, double zoom, pp_error *error);
void pp_word_shape_free(pp_word_shape *shape);

/* The height of the small letters in any amount of upright writing; NAN if it has no downstrokes. */
bool pp_letter_height(double *height, const pp_curve *written, pp_error *error);

#endif
