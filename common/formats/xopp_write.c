/* A Xournal++ notebook with a page for each record. Its lengths are points. */
#include <math.h>

#include "base/number.h"
#include "formats/formats.h"

static const double points_per_mm = 72 / 25.4, points_per_px = 0.75, margin = 36, legible_extent = 144,
                    a4[2] = {595.28, 841.89};

typedef struct {
    double scale, shift[2], size[2];
} page_layout;

/* Ink in a unit of length keeps its size, and the page grows if it must. Other ink is made to fit A4,
 * and if it has no unit at all, to be large enough to read. */
static page_layout lay_out(const pp_record *ink)
{
    double mm = pp_mm_in_unit(pp_header_get(&ink->header, "unit")), low[2], high[2];
    page_layout page = {.scale = mm > 0 ? mm * points_per_mm : points_per_px};
    for (int axis = 0; axis < 2; axis++)
        pp_ink_range(ink, PP_INK_X + axis, &low[axis], &high[axis]);
    double extent = fmax(high[0] - low[0], high[1] - low[1]);
    if (!pp_header_get(&ink->header, "unit") && extent > 0)
        page.scale = fmax(page.scale, legible_extent / extent);
    for (int axis = 0; axis < 2; axis++)
        if (mm == 0 && (high[axis] - low[axis]) * page.scale > a4[axis] - 2 * margin)
            page.scale = (a4[axis] - 2 * margin) / (high[axis] - low[axis]);
    for (int axis = 0; axis < 2; axis++) {
        bool on_page = low[axis] >= 0 && high[axis] * page.scale <= a4[axis];
        page.shift[axis] = on_page ? 0 : margin - low[axis] * page.scale;
        page.size[axis] =
            on_page ? a4[axis] : fmax(a4[axis], (high[axis] - low[axis]) * page.scale + 2 * margin);
    }
    return page;
}

static void write_point(FILE *stream, const page_layout *page, const double *row, const char *after)
{
    pp_put_number(stream, pp_round(row[PP_INK_X] * page->scale + page->shift[0], 3));
    fputc(' ', stream);
    pp_put_number(stream, pp_round(row[PP_INK_Y] * page->scale + page->shift[1], 3));
    fputs(after, stream);
}

static void write_page(FILE *stream, const pp_record *ink)
{
    page_layout page = lay_out(ink);
    fprintf(stream, "<page width=\"%.2f\" height=\"%.2f\">\n", page.size[0], page.size[1]);
    fputs("<background type=\"solid\" color=\"#ffffffff\" style=\"plain\"/>\n<layer name=\"", stream);
    pp_put_xml_text(stream, pp_header_id(&ink->header));
    fputs("\">\n", stream);
    for (size_t row = 0, end; row < ink->row_count; row = end) {
        end = pp_ink_run_end(ink, row);
        if (pp_record_row(ink, row)[PP_INK_PEN] == 0)
            continue;
        fputs("<stroke tool=\"pen\" color=\"#000000ff\" width=\"1.41\">", stream);
        if (end == row + 1) /* Xournal++ refuses a stroke of one point */
            write_point(stream, &page, pp_record_row(ink, row), " ");
        for (size_t i = row; i < end; i++)
            write_point(stream, &page, pp_record_row(ink, i), i + 1 < end ? " " : "</stroke>\n");
    }
    fputs("</layer>\n</page>\n", stream);
}

bool pp_write_xopp(FILE *stream, const pp_record *records, size_t count, pp_export *export, pp_error *error)
{
    (void)error;
    pp_export_lose(export, "time");
    fputs("<?xml version=\"1.0\" standalone=\"no\"?>\n<xournal creator=\"penpipe\" fileversion=\"4\">\n",
          stream);
    for (size_t i = 0; i < count; i++) {
        write_page(stream, &records[i]);
        if (pp_mm_in_unit(pp_header_get(&records[i].header, "unit")) == 0)
            pp_export_lose(export, "the scale");
    }
    fputs("</xournal>\n", stream);
    return true;
}
