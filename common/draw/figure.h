/* One page of a plot: one record, or several that share a #figure title. See penplot(1).
 *
 *     size_t count = pp_figure_extent(records, record_count);
 *     if (pp_figure_prepare(&figure, records, count, &style, error))
 *         pp_figure_draw(&figure, cairo);
 *     pp_figure_free(&figure);
 */
#ifndef PP_DRAW_FIGURE_H
#define PP_DRAW_FIGURE_H

#include <cairo.h>

#include "draw/layer.h"

typedef struct {
    const char *plot;          /* in place of each record's #plot, unless NULL */
    bool air, segments;        /* show the moves through the air; mark where segments begin */
    double rotation;           /* degrees clockwise; NAN turns the writing upright */
    int size;                  /* of the longer side, in pixels */
    double line_width;         /* NAN to suit the writing */
    cairo_surface_t *backdrop; /* a frame to draw the ink over, or NULL */
} pp_plot_style;

typedef struct {
    const pp_plot_style *style;
    const char *title;
    pp_layer *layers;
    size_t layer_count;
    double width, height;
    cairo_matrix_t to_page;
    double line_width;

    /* For handwriting: */
    double rotation;           /* degrees clockwise */
    double second_x, second_y; /* the shift that sets an alignment's second curve below its first */
    bool blank;
} pp_figure;

/* How many of the records, from the first on, share a page. */
size_t pp_figure_extent(const pp_record *records, size_t count);

/* The records and the style must outlive the figure, which the caller frees whatever the result. */
bool pp_figure_prepare(pp_figure *figure, const pp_record *records, size_t count, const pp_plot_style *style,
                       pp_error *error);
void pp_figure_free(pp_figure *figure);

/* Draws from (0, 0) to (width, height). */
void pp_figure_draw(const pp_figure *figure, cairo_t *cairo);

#endif
