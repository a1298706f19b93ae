/* Colours, text, legends and lines, as all kinds of figure use them. */
#ifndef PP_DRAW_PAINT_H
#define PP_DRAW_PAINT_H

#include <cairo.h>
#include <stdbool.h>
#include <stddef.h>

enum { PP_PALETTE_SIZE = 8 };

typedef struct {
    double x, y;
} pp_point;

void pp_paint_grey(cairo_t *cairo, double level);
/* Okabe and Ito's colours, which the colour-blind can tell apart. */
void pp_paint_colour(cairo_t *cairo, size_t index, double opacity);
/* From blue at 0 to red at 1; grey for NAN. */
void pp_paint_shade(cairo_t *cairo, double fraction);

/* `align` is 0 to start at x, 0.5 to centre on it, 1 to end there; y is the middle of the line. Long text is
 * cut short. Returns the width. */
double pp_paint_text(cairo_t *cairo, const char *text, double x, double y, double size, double align);

void pp_paint_dot(cairo_t *cairo, pp_point centre, double radius);
void pp_paint_segment(cairo_t *cairo, pp_point from, pp_point to);

/* Series with the same name share a colour and an entry. A zeroed struct is an empty legend. */
typedef struct {
    char names[PP_PALETTE_SIZE][64];
    size_t count, unnamed;
} pp_legend;

/* The series' colour. */
size_t pp_legend_add(pp_legend *legend, const char *name);
/* In one line that shrinks to fit the width. */
void pp_legend_draw(const pp_legend *legend, cairo_t *cairo, double x, double y, double width);

/* A line that is given point by point and stroked as it goes. Set the first two fields and zero the rest. */
typedef struct {
    cairo_t *cairo;
    /* 0 for straight pieces. Else a curve runs through the points; it keeps cusps, and the corners beside a
     * step that is longer than this, and bulges by less than an eighth of it. */
    double long_step;
    pp_point recent[3];
    size_t count;
} pp_line;

/* A point that is not finite ends the line. */
void pp_line_add(pp_line *line, pp_point point);
/* The line may then be used again. A single point becomes a dot. */
void pp_line_end(pp_line *line);

#endif
