/* Each record is a set with one segment. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "formats/formats.h"
#include "formats/unipen.h"

static const char *field_or_unknown(const pp_record *ink, const char *key)
{
    const char *value = pp_header_get(&ink->header, key);
    return value && *value ? value : "?";
}

static void write_declarations(FILE *stream, const pp_record *ink)
{
    const char *unit = field_or_unknown(ink, "unit");
    fprintf(stream, ".COMMENT " PP_UNIPEN_UNIT_COMMENT "%s\n", unit);
    if (pp_mm_in_unit(unit) > 0)
        for (const char *axis = "XY"; *axis; axis++)
            fprintf(stream, ".%c_POINTS_PER_MM %.15g\n", *axis, 1 / pp_mm_in_unit(unit));
    fputs(".COORD X Y T", stream);
    for (size_t i = PP_INK_FIXED; i < ink->header.column_count; i++) {
        const char *name = ink->header.columns[i];
        fputc(' ', stream);
        for (name = strcmp(name, "pressure") == 0 ? "p" : name; *name; name++)
            fputc(toupper((unsigned char)*name), stream);
    }
    fprintf(stream, "\n.WRITER_ID %s\n.START_SET %s\n", field_or_unknown(ink, "writer"),
            pp_header_id(&ink->header));
}

static void write_segment(FILE *stream, const pp_record *ink, size_t components)
{
    const char *label = pp_header_get(&ink->header, "label"), *quality = field_or_unknown(ink, "quality");
    fprintf(stream, ".SEGMENT WORD 0-%zu %s", components - 1, strpbrk(quality, " \"") ? "?" : quality);
    if (label) {
        fputs(" \"", stream);
        for (; *label; label++)
            fprintf(stream, "%s%c", strchr("\"\\", *label) ? "\\" : "", *label);
        fputc('"', stream);
    }
    fputc('\n', stream);
}

static void write_point(FILE *stream, const double *row, size_t width)
{
    pp_put_number(stream, row[PP_INK_X]);
    fputc(' ', stream);
    pp_put_number(stream, 0 - row[PP_INK_Y]);
    fputc(' ', stream);
    pp_put_number(stream, pp_round(row[PP_INK_T] * 1000, 3));
    for (size_t i = PP_INK_FIXED; i < width; i++) {
        fputc(' ', stream);
        pp_put_number(stream, row[i]);
    }
    fputc('\n', stream);
}

bool pp_write_unipen(FILE *stream, const pp_record *records, size_t count, pp_export *export, pp_error *error)
{
    (void)export, (void)error;
    fputs(".VERSION 1.0\n.HIERARCHY WORD\n", stream);
    for (const pp_record *ink = records; ink < records + count; ink++) {
        write_declarations(stream, ink);
        size_t components = 0;
        for (size_t row = 0; row < ink->row_count; row = pp_ink_run_end(ink, row))
            components += !pp_ink_is_bare_lift(ink, row);
        write_segment(stream, ink, components);
        for (size_t row = 0, end; row < ink->row_count; row = end) {
            end = pp_ink_run_end(ink, row);
            fputs(pp_record_row(ink, row)[PP_INK_PEN] != 0 ? ".PEN_DOWN\n" : ".PEN_UP\n", stream);
            for (size_t i = row; i < end && !pp_ink_is_bare_lift(ink, row); i++)
                write_point(stream, pp_record_row(ink, i), ink->header.column_count);
        }
    }
    return true;
}
