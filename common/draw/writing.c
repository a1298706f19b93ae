#include "draw/writing.h"

#include <math.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/number.h"
#include "draw/paint.h"
#include "draw/upright.h"

enum { MOST_LINKS = 120, LEGEND_HEIGHT = 28 };

static const double MARGIN = 0.03;       /* of the page's longer side */
static const double FARTHEST_SPOT = 1e6; /* pixels; cairo's coordinates wrap round at 2^23 */

typedef struct {
    double left, top, right, bottom;
    double length; /* of the line inside */
} ink_box;

static const ink_box EMPTY_BOX = {INFINITY, INFINITY, -INFINITY, -INFINITY, 0};

/* One curve of a layer, and which of its rows are shown. */
typedef struct {
    const pp_figure *figure;
    const pp_layer *layer;
    size_t x; /* among the layer's columns; y follows */
    int pen;
    bool air;
} ink_track;

static bool is_down(const ink_track *track, size_t row)
{
    return track->pen < 0 || pp_record_row(track->layer->record, row)[track->pen] > 0;
}

/* A path whose ink has not been judged yet would otherwise leave the page blank. */
static bool awaits_pen_state(const ink_track *track)
{
    bool unknown = false;
    for (size_t row = 0; row < track->layer->record->row_count; row++) {
        if (is_down(track, row))
            return false;
        unknown |= isnan(pp_record_row(track->layer->record, row)[track->pen]);
    }
    return unknown;
}

static ink_track track_of(const pp_figure *figure, const pp_layer *layer, size_t x)
{
    int pen = layer->kind == PP_PLOT_INK ? pp_header_column(&layer->record->header, "pen") : -1;
    ink_track track = {figure, layer, x, pen, false};
    track.air = figure->style->air || awaits_pen_state(&track);
    return track;
}

static pp_point spot_at(const ink_track *track, size_t row)
{
    const pp_figure *figure = track->figure;
    pp_point spot = {pp_layer_value(track->layer, row, track->x),
                     pp_layer_value(track->layer, row, track->x + 1)};
    if (track->x > 0) {
        spot.x += figure->second_x;
        spot.y += figure->second_y;
    }
    cairo_matrix_transform_point(&figure->to_page, &spot.x, &spot.y);
    return spot;
}

static pp_point drawn_spot(const ink_track *track, size_t row)
{
    pp_point spot = spot_at(track, row);
    return fabs(spot.x) + fabs(spot.y) < FARTHEST_SPOT ? spot : (pp_point){NAN, NAN};
}

static ink_box widen(ink_box box, ink_track track)
{
    pp_point last = {NAN, NAN};
    for (size_t row = 0; row < track.layer->record->row_count; row++) {
        pp_point spot = track.air || is_down(&track, row) ? spot_at(&track, row) : (pp_point){NAN, NAN};
        if (!isnan(spot.x + spot.y)) {
            box.left = fmin(box.left, spot.x);
            box.right = fmax(box.right, spot.x);
            box.top = fmin(box.top, spot.y);
            box.bottom = fmax(box.bottom, spot.y);
            box.length += isnan(last.x + last.y) ? 0 : hypot(spot.x - last.x, spot.y - last.y);
        }
        last = spot;
    }
    return box;
}

static ink_box bounds(const pp_figure *figure)
{
    ink_box box = EMPTY_BOX;
    for (const pp_layer *layer = figure->layers; layer < figure->layers + figure->layer_count; layer++) {
        box = widen(box, track_of(figure, layer, 0));
        if (layer->kind == PP_PLOT_ALIGNMENT)
            box = widen(box, track_of(figure, layer, 2));
    }
    return box;
}

static void separate_alignment(pp_figure *figure)
{
    ink_box first = widen(EMPTY_BOX, track_of(figure, figure->layers, 0));
    ink_box second = widen(EMPTY_BOX, track_of(figure, figure->layers, 2));
    double gap = 0.15 * fmax(first.right - first.left, first.bottom - first.top);
    figure->second_x = (first.left + first.right - second.left - second.right) / 2;
    figure->second_y = first.bottom + gap - second.top;
}

static bool has_legend(const pp_figure *figure)
{
    return figure->layer_count > 1 ||
           (figure->layers->kind == PP_PLOT_INK && figure->layers->column_count > 2);
}

/* Moves and scales what is inside the box to the middle of the page. */
static void fit(pp_figure *figure, ink_box box, double scale, double top)
{
    cairo_matrix_t move;
    cairo_matrix_init_translate(&move, figure->width / 2, (top + figure->height) / 2);
    cairo_matrix_scale(&move, scale, scale);
    cairo_matrix_translate(&move, -(box.left + box.right) / 2, -(box.top + box.bottom) / 2);
    cairo_matrix_multiply(&figure->to_page, &figure->to_page, &move);
}

static bool crop_to_ink(pp_figure *figure, ink_box box, pp_error *error)
{
    double size = figure->style->size, margin = MARGIN * size, top = has_legend(figure) ? LEGEND_HEIGHT : 0;
    double width = box.right - box.left, height = box.bottom - box.top, longer = fmax(width, height);
    if (!isfinite(longer) || fabs(box.left) + fabs(box.top) > 1e15)
        return pp_fail(error, "%s: the positions are too large to draw; check x and y", figure->title);
    double scale = longer > 1e-12 ? (size - 2 * margin) / longer : 1;
    figure->width = round(width * scale + 2 * margin);
    figure->height = round(height * scale + 2 * margin + top);
    fit(figure, box, scale, top);
    /* A full page needs a finer line than one word does. */
    double line_spacing = width * height * scale / box.length;
    figure->line_width = fmax(size / 1000, fmin(line_spacing / 12, size / 250));
    return true;
}

static void frame_backdrop(pp_figure *figure)
{
    double width = cairo_image_surface_get_width(figure->style->backdrop);
    double height = cairo_image_surface_get_height(figure->style->backdrop);
    const cairo_matrix_t *turn = &figure->to_page;
    figure->width = round(fabs(turn->xx) * width + fabs(turn->xy) * height);
    figure->height = round(fabs(turn->yx) * width + fabs(turn->yy) * height);
    figure->line_width = fmax(1, fmax(width, height) / 700);
    pp_point centre = {(width - 1) / 2, (height - 1) / 2};
    cairo_matrix_transform_point(turn, &centre.x, &centre.y);
    fit(figure, (ink_box){centre.x, centre.y, centre.x, centre.y, 0}, 1, 0);
}

bool pp_writing_lay_out(pp_figure *figure, pp_error *error)
{
    const pp_plot_style *style = figure->style;
    cairo_matrix_init_identity(&figure->to_page);
    if (figure->layers->kind == PP_PLOT_ALIGNMENT)
        separate_alignment(figure);
    figure->rotation = style->rotation;
    if (isnan(figure->rotation) && !pp_upright_rotation(figure->layers, &figure->rotation, error))
        return false;
    cairo_matrix_init_rotate(&figure->to_page, figure->rotation * PP_PI / 180);

    ink_box box = bounds(figure);
    figure->blank = box.left > box.right;
    if (style->backdrop) {
        frame_backdrop(figure);
    } else if (figure->blank) {
        figure->width = style->size;
        figure->height = ceil(style->size / 4.0);
    } else if (!crop_to_ink(figure, box, error)) {
        return false;
    }
    if (!isnan(style->line_width))
        figure->line_width = style->line_width;
    return true;
}

/* Draws the ink, or else the moves between its strokes. */
static void draw_path(const ink_track *track, bool ink, cairo_t *cairo)
{
    pp_line line = {.cairo = cairo, .long_step = 8 * MARGIN * track->figure->style->size};
    size_t rows = track->layer->record->row_count;
    for (size_t row = 0; row < rows; row++) {
        bool down = is_down(track, row);
        bool lifts = row + 1 < rows && !is_down(track, row + 1), lands = row > 0 && !is_down(track, row - 1);
        if (ink ? down : !down || lands || lifts)
            pp_line_add(&line, drawn_spot(track, row));
        if (ink ? !down : down && !lifts)
            pp_line_end(&line);
    }
    pp_line_end(&line);
}

static void draw_shaded_ink(const ink_track *track, cairo_t *cairo)
{
    double low = INFINITY, high = -INFINITY;
    pp_layer_range(track->layer, 2, &low, &high);
    for (size_t row = 0; row < track->layer->record->row_count; row++) {
        if (!is_down(track, row))
            continue;
        pp_paint_shade(cairo, (pp_layer_value(track->layer, row, 2) - low) / fmax(high - low, 1e-300));
        size_t from = row > 0 && is_down(track, row - 1) ? row - 1 : row;
        pp_paint_segment(cairo, drawn_spot(track, from), drawn_spot(track, row));
    }
    if (track->figure->layer_count > 1)
        return;
    char text[80];
    snprintf(text, sizeof text, "%.30s from %.3g (blue) to %.3g (red)", pp_layer_name(track->layer, 2), low,
             high);
    pp_paint_grey(cairo, 0.15);
    pp_paint_text(cairo, text, 10, LEGEND_HEIGHT / 2.0, 14, 0);
}

static void mark_segments(const ink_track *track, cairo_t *cairo)
{
    const pp_record *record = track->layer->record;
    int segment = pp_header_column(&record->header, "segment");
    pp_paint_colour(cairo, 2, 1);
    for (size_t row = 1; segment >= 0 && row < record->row_count; row++) {
        double step = pp_record_row(record, row)[segment] - pp_record_row(record, row - 1)[segment];
        if (fabs(step) > 0 && (track->air || is_down(track, row)))
            pp_paint_dot(cairo, drawn_spot(track, row), 1.5 + track->figure->line_width);
    }
}

static void draw_ink(ink_track track, size_t colour, cairo_t *cairo)
{
    const pp_figure *figure = track.figure;
    if (track.air) {
        pp_paint_colour(cairo, 5, 1);
        cairo_set_line_width(cairo, fmax(0.8, figure->line_width / 3));
        draw_path(&track, false, cairo);
    }
    if (figure->layer_count > 1)
        pp_paint_colour(cairo, colour, 1);
    else if (figure->style->backdrop)
        cairo_set_source_rgb(cairo, 1, 0.1, 0.1);
    else
        cairo_set_source_rgb(cairo, 0.05, 0.07, 0.2);
    cairo_set_line_width(cairo, figure->line_width);
    if (track.layer->column_count > 2)
        draw_shaded_ink(&track, cairo);
    else
        draw_path(&track, true, cairo);
    if (figure->style->segments)
        mark_segments(&track, cairo);
}

static void draw_alignment(const pp_figure *figure, const pp_layer *layer, cairo_t *cairo)
{
    ink_track tracks[] = {track_of(figure, layer, 0), track_of(figure, layer, 2)};
    size_t rows = layer->record->row_count;
    pp_paint_grey(cairo, 0.75);
    cairo_set_line_width(cairo, 0.7);
    for (size_t row = 0; row < rows; row += 1 + rows / MOST_LINKS)
        pp_paint_segment(cairo, drawn_spot(&tracks[0], row), drawn_spot(&tracks[1], row));
    cairo_set_line_width(cairo, figure->line_width);
    for (size_t i = 0; i < PP_COUNT(tracks); i++) {
        pp_paint_colour(cairo, i, 1);
        draw_path(&tracks[i], true, cairo);
    }
}

static void draw_backdrop(const pp_figure *figure, cairo_t *cairo)
{
    cairo_save(cairo);
    cairo_transform(cairo, &figure->to_page);
    cairo_set_source_surface(cairo, figure->style->backdrop, -0.5,
                             -0.5); /* pixel centres are whole numbers */
    cairo_paint(cairo);
    cairo_restore(cairo);
}

void pp_writing_draw(const pp_figure *figure, cairo_t *cairo)
{
    if (figure->style->backdrop)
        draw_backdrop(figure, cairo);
    pp_legend legend = {0};
    for (const pp_layer *layer = figure->layers; layer < figure->layers + figure->layer_count; layer++) {
        if (layer->kind == PP_PLOT_ALIGNMENT)
            draw_alignment(figure, layer, cairo);
        else
            draw_ink(track_of(figure, layer, 0), pp_legend_add(&legend, pp_header_id(&layer->record->header)),
                     cairo);
    }
    if (legend.count > 1)
        pp_legend_draw(&legend, cairo, 10, LEGEND_HEIGHT / 2.0, figure->width - 20);
}
