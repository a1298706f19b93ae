#include "draw/figure.h"

#include <string.h>

#include "base/memory.h"
#include "draw/chart.h"
#include "draw/writing.h"

size_t pp_figure_extent(const pp_record *records, size_t count)
{
    const char *title = pp_header_get(&records->header, "figure");
    size_t extent = 1;
    for (; title && extent < count; extent++) {
        const char *next = pp_header_get(&records[extent].header, "figure");
        if (!next || strcmp(next, title) != 0)
            break;
    }
    return extent;
}

static bool is_writing(const pp_layer *layer)
{
    return layer->kind == PP_PLOT_INK || layer->kind == PP_PLOT_ALIGNMENT;
}

static bool can_share_page(const pp_layer *a, const pp_layer *b)
{
    if (a->kind == PP_PLOT_CHANNELS || b->kind == PP_PLOT_CHANNELS)
        return a->kind == b->kind && a->column_count == b->column_count;
    return is_writing(a) == is_writing(b) && (a->kind == PP_PLOT_DET) == (b->kind == PP_PLOT_DET);
}

bool pp_figure_prepare(pp_figure *figure, const pp_record *records, size_t count, const pp_plot_style *style,
                       pp_error *error)
{
    const char *title = pp_header_get(&records->header, "figure");
    *figure = (pp_figure){.style = style, .title = title ? title : pp_header_id(&records->header)};
    figure->layers = pp_alloc(count, sizeof *figure->layers, error);
    if (!figure->layers)
        return false;
    figure->layer_count = count;
    for (size_t i = 0; i < count; i++) {
        pp_layer *layer = &figure->layers[i];
        const char *id = pp_header_id(&records[i].header);
        if (!pp_layer_parse(layer, &records[i], style->plot, style->backdrop, error))
            return pp_fail(error, "%s: %s", id, error->message);
        if (!can_share_page(figure->layers, layer))
            return pp_fail(error, "%s: does not fit the axes of '%s'; give it another #figure", id, title);
        if (style->backdrop && layer->kind != PP_PLOT_INK)
            return pp_fail(error, "%s: only ink can be drawn over a frame; leave out --over", id);
    }
    if (is_writing(figure->layers))
        return pp_writing_lay_out(figure, error);
    pp_chart_lay_out(figure);
    return true;
}

void pp_figure_free(pp_figure *figure)
{
    for (size_t i = 0; i < figure->layer_count; i++)
        pp_layer_free(&figure->layers[i]);
    free(figure->layers);
    *figure = (pp_figure){0};
}

void pp_figure_draw(const pp_figure *figure, cairo_t *cairo)
{
    cairo_save(cairo);
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    if (is_writing(figure->layers))
        pp_writing_draw(figure, cairo);
    else
        pp_chart_draw(figure, cairo);
    cairo_restore(cairo);
}
