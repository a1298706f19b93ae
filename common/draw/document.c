#include "draw/document.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <errno.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "draw/paint.h"

enum { CAPTION_HEIGHT = 24, LONGEST_SHEET_SIDE = 4000 };

/* Figures in equal cells, row after row. */
typedef struct {
    size_t across;
    double scale, cell_width, cell_height, caption;
    double width, height;
} sheet_plan;

int pp_picture_format_of(const char *path)
{
    static const char *const extensions[] = {[PP_PNG] = ".png", [PP_SVG] = ".svg", [PP_PDF] = ".pdf"};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < PP_COUNT(extensions); i++)
        if (strcasecmp(extension, extensions[i]) == 0)
            return (int)i;
    return -1;
}

static cairo_status_t write_bytes(void *stream, const unsigned char *bytes, unsigned size)
{
    return fwrite(bytes, 1, size, stream) == size ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_WRITE_ERROR;
}

static sheet_plan plan_sheet(const pp_figure *figures, size_t count)
{
    double width = 1, height = 1;
    for (size_t i = 0; i < count; i++) {
        width = fmax(width, figures[i].width);
        height = fmax(height, figures[i].height);
    }
    double across = PP_CLAMP(round(sqrt((double)count * height / width)), 1, (double)count);
    double down = ceil((double)count / across);
    sheet_plan sheet = {.across = (size_t)across, .scale = 1};
    if (count > 1) {
        sheet.scale = fmin(1, LONGEST_SHEET_SIDE / fmax(across * width, down * height));
        sheet.caption = CAPTION_HEIGHT;
    }
    sheet.cell_width = ceil(width * sheet.scale);
    sheet.cell_height = ceil(height * sheet.scale) + sheet.caption;
    sheet.width = across * sheet.cell_width;
    sheet.height = down * sheet.cell_height;
    return sheet;
}

static void draw_sheet(const sheet_plan *sheet, const pp_figure *figures, size_t count, cairo_t *cairo)
{
    pp_paint_grey(cairo, 1);
    cairo_paint(cairo);
    for (size_t i = 0; i < count; i++) {
        size_t column = i % sheet->across, row = i / sheet->across;
        cairo_save(cairo);
        cairo_translate(cairo, (double)column * sheet->cell_width, (double)row * sheet->cell_height);
        if (sheet->caption > 0) {
            cairo_rectangle(cairo, 0, 0, sheet->cell_width, sheet->cell_height);
            cairo_clip(cairo);
            pp_paint_grey(cairo, 0.4);
            pp_paint_text(cairo, figures[i].title, 8, sheet->caption / 2, 14, 0);
        }
        cairo_translate(cairo, 0, sheet->caption);
        cairo_scale(cairo, sheet->scale, sheet->scale);
        pp_figure_draw(&figures[i], cairo);
        cairo_restore(cairo);
    }
}

static void draw_pages(const pp_figure *figures, size_t count, cairo_t *cairo)
{
    for (size_t i = 0; i < count; i++) {
        cairo_pdf_surface_set_size(cairo_get_target(cairo), figures[i].width, figures[i].height);
        pp_figure_draw(&figures[i], cairo);
        cairo_show_page(cairo);
    }
}

static cairo_surface_t *create_surface(FILE *stream, pp_picture_format format, const sheet_plan *sheet)
{
    if (format == PP_PNG)
        return cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)sheet->width, (int)sheet->height);
    if (format == PP_PDF)
        return cairo_pdf_surface_create_for_stream(write_bytes, stream, 1, 1);
    cairo_surface_t *surface =
        cairo_svg_surface_create_for_stream(write_bytes, stream, sheet->width, sheet->height);
    cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
    return surface;
}

bool pp_document_write(FILE *stream, pp_picture_format format, const pp_figure *figures, size_t count,
                       pp_error *error)
{
    if (format != PP_PDF && count > PP_MAX_SHEET_FIGURES)
        return pp_fail(
            error, "%zu pages are more than the %d that fit one picture; write PDF, or put %%d in the name",
            count, PP_MAX_SHEET_FIGURES);
    sheet_plan sheet = plan_sheet(figures, count);
    cairo_surface_t *surface = create_surface(stream, format, &sheet);
    cairo_t *cairo = cairo_create(surface);
    if (format == PP_PDF)
        draw_pages(figures, count, cairo);
    else
        draw_sheet(&sheet, figures, count, cairo);
    cairo_status_t status = cairo_status(cairo);
    cairo_destroy(cairo);
    if (!status && format == PP_PNG)
        status = cairo_surface_write_to_png_stream(surface, write_bytes, stream);
    cairo_surface_finish(surface);
    if (!status)
        status = cairo_surface_status(surface);
    if (status)
        pp_error_set(error, "cannot write the picture: %s",
                     ferror(stream) ? strerror(errno) : cairo_status_to_string(status));
    cairo_surface_destroy(surface);
    return !status;
}
