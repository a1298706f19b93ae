/* Figures with axes: lines, points, bands, stacked channels, DET curves and Q-Q plots. */
#ifndef PP_DRAW_CHART_H
#define PP_DRAW_CHART_H

#include "draw/figure.h"

void pp_chart_lay_out(pp_figure *figure);
void pp_chart_draw(const pp_figure *figure, cairo_t *cairo);

#endif
