#include "draw/paint.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"

enum { LONGEST_TEXT = 80, POINTS_PER_PATH = 256 };

/* Nearer points add nothing that can be seen, in pixels. */
static const double SHORTEST_STEP = 0.5;

void pp_paint_grey(cairo_t *cairo, double level)
{
    cairo_set_source_rgb(cairo, level, level, level);
}

void pp_paint_colour(cairo_t *cairo, size_t index, double opacity)
{
    static const double palette[PP_PALETTE_SIZE][3] = {{0, 114, 178},   {213, 94, 0},  {0, 158, 115},
                                                       {204, 121, 167}, {230, 159, 0}, {86, 180, 233},
                                                       {0, 0, 0},       {240, 228, 66}};
    const double *colour = palette[index % PP_PALETTE_SIZE];
    cairo_set_source_rgba(cairo, colour[0] / 255, colour[1] / 255, colour[2] / 255, opacity);
}

void pp_paint_shade(cairo_t *cairo, double fraction)
{
    if (isnan(fraction))
        pp_paint_grey(cairo, 0.7);
    else
        cairo_set_source_rgb(cairo, 0.1 + 0.8 * fraction, 0.45 - 0.35 * fraction, 0.85 - 0.8 * fraction);
}

/* Text that is not UTF-8 would put cairo into its error state. */
static bool can_show(cairo_t *cairo, const char *text)
{
    cairo_glyph_t *glyphs = NULL;
    int count = 0;
    cairo_status_t status = cairo_scaled_font_text_to_glyphs(cairo_get_scaled_font(cairo), 0, 0, text, -1,
                                                             &glyphs, &count, NULL, NULL, NULL);
    cairo_glyph_free(glyphs);
    return status == CAIRO_STATUS_SUCCESS;
}

double pp_paint_text(cairo_t *cairo, const char *text, double x, double y, double size, double align)
{
    char shown[LONGEST_TEXT + 1];
    size_t length = strnlen(text, LONGEST_TEXT);
    while (length > 0 && (text[length] & 0xc0) == 0x80)
        length--;
    snprintf(shown, sizeof shown, "%.*s", (int)length, text);
    cairo_select_font_face(cairo, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(cairo, size);
    if (!can_show(cairo, shown))
        for (char *byte = shown; *byte; byte++)
            if (*byte & 0x80)
                *byte = '?';
    cairo_text_extents_t extents;
    cairo_text_extents(cairo, shown, &extents);
    cairo_move_to(cairo, x - align * extents.x_advance, y + 0.35 * size);
    cairo_show_text(cairo, shown);
    cairo_new_path(cairo);
    return extents.x_advance;
}

void pp_paint_dot(cairo_t *cairo, pp_point centre, double radius)
{
    if (!isfinite(centre.x + centre.y))
        return;
    cairo_arc(cairo, centre.x, centre.y, radius, 0, 2 * PP_PI);
    cairo_fill(cairo);
}

void pp_paint_segment(cairo_t *cairo, pp_point from, pp_point to)
{
    if (!isfinite(from.x + from.y + to.x + to.y))
        return;
    cairo_move_to(cairo, from.x, from.y);
    cairo_line_to(cairo, to.x, to.y);
    cairo_stroke(cairo);
}

size_t pp_legend_add(pp_legend *legend, const char *name)
{
    for (size_t i = 0; i < legend->count; i++)
        if (strncmp(legend->names[i], name, sizeof legend->names[i] - 1) == 0)
            return i;
    if (legend->count == PP_PALETTE_SIZE)
        return legend->unnamed++;
    snprintf(legend->names[legend->count], sizeof legend->names[0], "%s", name);
    return legend->count++;
}

void pp_legend_draw(const pp_legend *legend, cairo_t *cairo, double x, double y, double width)
{
    double ems = 0;
    for (size_t i = 0; i < legend->count; i++)
        ems += 2.6 + 0.6 * (double)strlen(legend->names[i]);
    double size = PP_CLAMP(width / ems, 4, 14);
    for (size_t i = 0; i < legend->count; i++) {
        pp_paint_colour(cairo, i, 1);
        pp_paint_dot(cairo, (pp_point){x + 0.4 * size, y}, 0.4 * size);
        pp_paint_grey(cairo, 0.15);
        x += 2.6 * size + pp_paint_text(cairo, legend->names[i], x + 1.2 * size, y, size, 0);
    }
}

static double distance(pp_point a, pp_point b)
{
    return hypot(b.x - a.x, b.y - a.y);
}

static pp_point direction(pp_point from, pp_point to)
{
    double length = fmax(distance(from, to), 1e-9);
    return (pp_point){(to.x - from.x) / length, (to.y - from.y) / length};
}

/* The Bezier control point at `at` on the way to `to`. The sharper the turn, the shorter the handle. */
static pp_point handle(const pp_line *line, pp_point before, pp_point at, pp_point to)
{
    pp_point in = direction(before, at), out = direction(at, to);
    double behind = distance(before, at), ahead = distance(at, to);
    bool corner = in.x * out.x + in.y * out.y < 0.5 && fmax(behind, ahead) > line->long_step;
    double reach = corner ? 0 : fmin(fmin(ahead, 2 * behind), line->long_step) / 6;
    return (pp_point){at.x + reach * (in.x + out.x), at.y + reach * (in.y + out.y)};
}

/* Draws the piece between the last two points, now that what follows is known. */
static void advance(pp_line *line, pp_point next)
{
    pp_point *recent = line->recent;
    if (line->long_step > 0 && line->count > 1) {
        pp_point first = handle(line, recent[0], recent[1], recent[2]),
                 second = handle(line, next, recent[2], recent[1]);
        cairo_curve_to(line->cairo, first.x, first.y, second.x, second.y, recent[2].x, recent[2].y);
    } else {
        cairo_line_to(line->cairo, recent[2].x, recent[2].y);
    }
    /* The time to stroke a path grows with the square of its crossings. */
    if (++line->count % POINTS_PER_PATH == 0) {
        cairo_stroke(line->cairo);
        cairo_move_to(line->cairo, recent[2].x, recent[2].y);
    }
    recent[0] = recent[1];
    recent[1] = recent[2];
    recent[2] = next;
}

void pp_line_add(pp_line *line, pp_point point)
{
    if (!isfinite(point.x + point.y)) {
        pp_line_end(line);
    } else if (line->count == 0) {
        cairo_move_to(line->cairo, point.x, point.y);
        line->recent[1] = line->recent[2] = point;
        line->count = 1;
    } else if (distance(line->recent[2], point) >= SHORTEST_STEP) {
        advance(line, point);
    }
}

void pp_line_end(pp_line *line)
{
    if (line->count == 0)
        return;
    advance(line, line->recent[2]);
    cairo_stroke(line->cairo);
    line->count = 0;
}
