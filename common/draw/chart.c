#include "draw/chart.h"

#include <math.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/number.h"
#include "draw/axis.h"
#include "draw/paint.h"

/* A chart is designed at this size, then scaled. */
enum { WIDTH = 800, LEFT = 90, RIGHT = 20, TOP = 60, BOTTOM = 55, PANEL_GAP = 12, FONT = 14 };

typedef struct {
    const pp_figure *figure;
    cairo_t *cairo;
    pp_legend *legend;
    size_t channel; /* the one column that it shows of each layer, or 0 for all */
    pp_axis x, y;
} chart_panel;

static size_t panel_count(const pp_figure *figure)
{
    return figure->layers->kind == PP_PLOT_CHANNELS ? figure->layers->column_count - 1 : 1;
}

static double design_height(const pp_figure *figure)
{
    pp_plot_kind kind = figure->layers->kind;
    if (kind == PP_PLOT_DET || kind == PP_PLOT_QQ)
        return WIDTH - LEFT - RIGHT + TOP + BOTTOM;
    return TOP + BOTTOM + fmax(380, 90 * (double)panel_count(figure));
}

void pp_chart_lay_out(pp_figure *figure)
{
    double height = design_height(figure), scale = figure->style->size / fmax(WIDTH, height);
    figure->width = ceil(WIDTH * scale);
    figure->height = round(height * scale);
    figure->line_width = isnan(figure->style->line_width) ? 1.6 : figure->style->line_width / scale;
    cairo_matrix_init_scale(&figure->to_page, scale, scale);
}

static bool shows(const chart_panel *panel, size_t column)
{
    return panel->channel == 0 || panel->channel == column;
}

static void find_ranges(chart_panel *panel)
{
    const pp_figure *figure = panel->figure;
    pp_axis *x = &panel->x, *y = &panel->y;
    x->low = y->low = INFINITY;
    x->high = y->high = -INFINITY;
    x->probit = y->probit = figure->layers->kind == PP_PLOT_DET;
    for (const pp_layer *layer = figure->layers; layer < figure->layers + figure->layer_count; layer++) {
        pp_layer_range(layer, 0, &x->low, &x->high);
        for (size_t column = 1; column < layer->column_count; column++)
            if (shows(panel, column))
                pp_layer_range(layer, column, &y->low, &y->high);
    }
    if (figure->layers->kind == PP_PLOT_QQ) {
        x->low = y->low = fmin(x->low, y->low);
        x->high = y->high = fmax(x->high, y->high);
    }
    pp_axis_pad(x);
    pp_axis_pad(y);
}

static pp_point place(const chart_panel *panel, double x, double y)
{
    return (pp_point){pp_axis_place(&panel->x, x), pp_axis_place(&panel->y, y)};
}

static pp_point spot_at(const chart_panel *panel, const pp_layer *layer, size_t row, size_t column)
{
    return place(panel, pp_layer_value(layer, row, 0), pp_layer_value(layer, row, column));
}

static void draw_grid(const chart_panel *panel, bool lowest)
{
    cairo_t *cairo = panel->cairo;
    const pp_axis *x = &panel->x, *y = &panel->y;
    pp_tick ticks[PP_MAX_TICKS];
    cairo_set_line_width(cairo, 1);
    for (size_t i = pp_axis_ticks(x, 70, ticks); i-- > 0;) {
        pp_point foot = place(panel, ticks[i].value, y->low);
        pp_paint_grey(cairo, 0.9);
        pp_paint_segment(cairo, foot, (pp_point){foot.x, y->end});
        pp_paint_grey(cairo, 0.3);
        if (lowest)
            pp_paint_text(cairo, ticks[i].label, foot.x, foot.y + FONT, FONT - 2, 0.5);
    }
    for (size_t i = pp_axis_ticks(y, 40, ticks); i-- > 0;) {
        pp_point side = place(panel, x->low, ticks[i].value);
        pp_paint_grey(cairo, 0.9);
        pp_paint_segment(cairo, side, (pp_point){x->end, side.y});
        pp_paint_grey(cairo, 0.3);
        pp_paint_text(cairo, ticks[i].label, side.x - 6, side.y, FONT - 2, 1);
    }
    pp_paint_grey(cairo, 0.6);
    cairo_rectangle(cairo, x->start, y->end, x->end - x->start, y->start - y->end);
    cairo_stroke(cairo);
}

static void name_axes(const chart_panel *panel, bool lowest)
{
    cairo_t *cairo = panel->cairo;
    const pp_layer *first = panel->figure->layers, *last = first + panel->figure->layer_count - 1;
    const char *x_name = panel->x.probit ? "false accepts (%)" : pp_layer_name(first, 0);
    const char *y_name = panel->y.probit           ? "false rejects (%)"
                         : panel->channel          ? pp_layer_name(first, panel->channel)
                         : last->column_count == 2 ? pp_layer_name(last, 1)
                                                   : "";
    pp_paint_grey(cairo, 0.15);
    if (lowest)
        pp_paint_text(cairo, x_name, (panel->x.start + panel->x.end) / 2, panel->y.start + 38, FONT, 0.5);
    cairo_save(cairo);
    cairo_rotate(cairo, -PP_PI / 2);
    pp_paint_text(cairo, y_name, -(panel->y.start + panel->y.end) / 2, FONT, FONT, 0.5);
    cairo_restore(cairo);
}

static void draw_band(const chart_panel *panel, const pp_layer *layer)
{
    size_t rows = layer->record->row_count;
    for (size_t first = 0, end = 0; first < rows; first = ++end) {
        for (; end < rows; end++) {
            pp_point low = spot_at(panel, layer, end, 1);
            if (isnan(low.x + low.y + pp_layer_value(layer, end, 2)))
                break;
            cairo_line_to(panel->cairo, low.x, low.y);
        }
        for (size_t row = end; row-- > first;) {
            pp_point high = spot_at(panel, layer, row, 2);
            cairo_line_to(panel->cairo, high.x, high.y);
        }
        cairo_fill(panel->cairo);
    }
}

static void draw_series(const chart_panel *panel, const pp_layer *layer, size_t column)
{
    pp_line line = {.cairo = panel->cairo};
    for (size_t row = 0; row < layer->record->row_count; row++) {
        pp_point spot = spot_at(panel, layer, row, column);
        if (layer->kind == PP_PLOT_POINTS || layer->kind == PP_PLOT_QQ)
            pp_paint_dot(panel->cairo, spot, 1.6 * panel->figure->line_width);
        else
            pp_line_add(&line, spot);
    }
    pp_line_end(&line);
}

static size_t series_colour(const chart_panel *panel, const pp_layer *layer, size_t column)
{
    const char *id = pp_header_id(&layer->record->header);
    if (panel->channel || layer->column_count == 2 || layer->kind == PP_PLOT_BAND)
        return pp_legend_add(panel->legend, id);
    char name[sizeof panel->legend->names[0]];
    snprintf(name, sizeof name, "%.30s %.30s", panel->figure->layer_count > 1 ? id : "",
             pp_layer_name(layer, column));
    return pp_legend_add(panel->legend, name);
}

static void draw_layer(const chart_panel *panel, const pp_layer *layer)
{
    if (layer->kind == PP_PLOT_DET || layer->kind == PP_PLOT_QQ) {
        double low = fmax(panel->x.low, panel->y.low), high = fmin(panel->x.high, panel->y.high);
        pp_paint_grey(panel->cairo, 0.6);
        cairo_set_line_width(panel->cairo, 1);
        pp_paint_segment(panel->cairo, place(panel, low, low), place(panel, high, high));
    }
    if (layer->kind == PP_PLOT_BAND) {
        pp_paint_colour(panel->cairo, series_colour(panel, layer, 1), 0.25);
        draw_band(panel, layer);
        return;
    }
    cairo_set_line_width(panel->cairo, panel->figure->line_width);
    for (size_t column = 1; column < layer->column_count; column++) {
        if (shows(panel, column)) {
            pp_paint_colour(panel->cairo, series_colour(panel, layer, column), 1);
            draw_series(panel, layer, column);
        }
    }
}

void pp_chart_draw(const pp_figure *figure, cairo_t *cairo)
{
    cairo_transform(cairo, &figure->to_page);
    pp_legend legend = {0};
    size_t count = panel_count(figure);
    double pitch = (design_height(figure) - TOP - BOTTOM + PANEL_GAP) / (double)count;
    for (size_t i = 0; i < count; i++) {
        double top = TOP + (double)i * pitch;
        chart_panel panel = {figure,
                             cairo,
                             &legend,
                             .channel = figure->layers->kind == PP_PLOT_CHANNELS ? i + 1 : 0,
                             .x = {.start = LEFT, .end = WIDTH - RIGHT},
                             .y = {.start = top + pitch - PANEL_GAP, .end = top}};
        find_ranges(&panel);
        draw_grid(&panel, i == count - 1);
        name_axes(&panel, i == count - 1);
        for (size_t layer = 0; layer < figure->layer_count; layer++)
            draw_layer(&panel, &figure->layers[layer]);
    }
    pp_paint_grey(cairo, 0.15);
    pp_paint_text(cairo, figure->title, LEFT, 20, FONT + 2, 0);
    if (legend.count > 1)
        pp_legend_draw(&legend, cairo, LEFT, TOP - 16, WIDTH - LEFT - RIGHT);
}
