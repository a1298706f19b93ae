/* Figures of handwriting: ink, alone or over a frame, and the alignment of two curves. */
#ifndef PP_DRAW_WRITING_H
#define PP_DRAW_WRITING_H

#include "draw/figure.h"

/* Turns the writing and crops the page to it. */
bool pp_writing_lay_out(pp_figure *figure, pp_error *error);
void pp_writing_draw(const pp_figure *figure, cairo_t *cairo);

#endif
