/* What signature_pad's fromData() takes. */
#include <ctype.h>
#include <math.h>

#include "base/number.h"
#include "formats/formats.h"

static const double css_px_per_mm = 96 / 25.4, margin = 10;

/* From the ink to the canvas, whose positions are CSS pixels from its top left. */
typedef struct {
    double scale, shift[2], full_pressure;
    int pressure;
} placement;

static placement place(const pp_record *ink, pp_export *export)
{
    double mm = pp_mm_in_unit(pp_header_get(&ink->header, "unit")), low, high;
    placement at = {mm > 0 ? pp_round(mm * css_px_per_mm, 6) : 1,
                    .pressure = pp_header_column(&ink->header, "pressure")};
    for (int axis = 0; axis < 2; axis++) {
        pp_ink_range(ink, PP_INK_X + axis, &low, &high);
        at.shift[axis] = low < 0 ? ceil(margin - low * at.scale) : 0;
    }
    pp_ink_range(ink, at.pressure, &low, &high);
    at.full_pressure = fmax(high, 1);
    if (high > 1)
        pp_export_lose(export, "the scale of pressure (divided by its greatest value)");
    return at;
}

static void put_member(FILE *stream, const char *before, double value)
{
    fputs(before, stream);
    pp_put_number(stream, value);
}

/* The library ignores this member. It lets our reader undo the placement. */
static void write_placement(FILE *stream, const placement *at, const char *unit)
{
    fputs("\"penpipe\":{\"unit\":\"", stream);
    for (; unit && isalnum((unsigned char)*unit); unit++)
        fputc(*unit, stream);
    put_member(stream, "\",\"scale\":", at->scale);
    put_member(stream, ",\"x\":", at->shift[0]);
    put_member(stream, ",\"y\":", at->shift[1]);
    fputs("},", stream);
}

static void write_point(FILE *stream, const placement *at, const double *row)
{
    bool has_pressure = at->pressure >= 0 && !isnan(row[at->pressure]);
    put_member(stream, "{\"time\":", pp_round(row[PP_INK_T] * 1000, 3));
    put_member(stream, ",\"x\":", pp_round(row[PP_INK_X] * at->scale + at->shift[0], 6));
    put_member(stream, ",\"y\":", pp_round(row[PP_INK_Y] * at->scale + at->shift[1], 6));
    put_member(stream,
               ",\"pressure\":", has_pressure ? pp_round(row[at->pressure] / at->full_pressure, 6) : 0.5);
    fputc('}', stream);
}

bool pp_write_signature_pad(FILE *stream, const pp_record *ink, size_t count, pp_export *export,
                            pp_error *error)
{
    (void)count, (void)error;
    placement at = place(ink, export);
    const char *before = "[";
    for (size_t row = 0, end; row < ink->row_count; row = end) {
        end = pp_ink_run_end(ink, row);
        if (pp_record_row(ink, row)[PP_INK_PEN] == 0)
            continue;
        fprintf(stream,
                "%s{\"penColor\":\"black\",\"dotSize\":0,\"minWidth\":0.5,\"maxWidth\":2.5,"
                "\"velocityFilterWeight\":0.7,\"compositeOperation\":\"source-over\",",
                before);
        if (*before == '[')
            write_placement(stream, &at, pp_header_get(&ink->header, "unit"));
        before = ",\n";
        for (size_t i = row; i < end; i++) {
            fputs(i == row ? "\"points\":[\n" : ",\n", stream);
            write_point(stream, &at, pp_record_row(ink, i));
        }
        fputs("]}", stream);
    }
    fputs("]\n", stream);
    return true;
}
