#include <math.h>
#include <string.h>

#include "base/number.h"
#include "formats/formats.h"
#include "formats/inkml.h"

static const char *length_unit(const pp_record *ink)
{
    const char *unit = pp_header_get(&ink->header, "unit");
    return pp_mm_in_unit(unit) > 0 ? unit : "";
}

static bool have_one_format(const pp_record *a, const pp_record *b)
{
    bool same =
        a->header.column_count == b->header.column_count && strcmp(length_unit(a), length_unit(b)) == 0;
    for (size_t i = 0; same && i < a->header.column_count; i++)
        same = strcmp(a->header.columns[i], b->header.columns[i]) == 0;
    return same;
}

static void write_context(FILE *stream, const pp_record *ink, size_t number)
{
    const char *unit = length_unit(ink);
    fprintf(
        stream,
        "<definitions>\n<timestamp xml:id=\"start%zu\"/>\n<context xml:id=\"context%zu\">\n<traceFormat>\n",
        number, number);
    for (const char *axis = "XY"; *axis; axis++)
        fprintf(stream, "<channel name=\"%c\" type=\"decimal\" units=\"%s\"/>\n", *axis,
                *unit ? unit : "dev");
    fprintf(stream, "<channel name=\"T\" type=\"decimal\" units=\"ms\" respectTo=\"#start%zu\"/>\n", number);
    for (size_t i = PP_INK_FIXED; i < ink->header.column_count; i++) {
        fputs("<channel name=\"", stream);
        pp_put_xml_text(stream, pp_inkml_channel_of(ink->header.columns[i]));
        fputs("\" type=\"decimal\"/>\n", stream);
    }
    fputs("</traceFormat>\n</context>\n</definitions>\n", stream);
}

static void write_annotation(FILE *stream, const char *type, const char *value)
{
    if (!value)
        return;
    fprintf(stream, "<annotation type=\"%s\">", type);
    pp_put_xml_text(stream, value);
    fputs("</annotation>\n", stream);
}

static void write_point(FILE *stream, const double *row, size_t width)
{
    pp_put_number(stream, row[PP_INK_X]);
    fputc(' ', stream);
    pp_put_number(stream, row[PP_INK_Y]);
    fputc(' ', stream);
    pp_put_number(stream, pp_round(row[PP_INK_T] * 1000, 3));
    for (size_t i = PP_INK_FIXED; i < width; i++) {
        fputc(' ', stream);
        if (isnan(row[i]))
            fputc('?', stream);
        else
            pp_put_number(stream, row[i]);
    }
}

static void write_ink(FILE *stream, const pp_record *ink, size_t context)
{
    write_annotation(stream, "penpipe:id", pp_header_id(&ink->header));
    write_annotation(stream, "penpipe:unit", *length_unit(ink) ? NULL : pp_header_get(&ink->header, "unit"));
    write_annotation(stream, "truth", pp_header_get(&ink->header, "label"));
    write_annotation(stream, "writer", pp_header_get(&ink->header, "writer"));
    for (size_t row = 0, end; row < ink->row_count; row = end) {
        end = pp_ink_run_end(ink, row);
        if (pp_ink_is_bare_lift(ink, row))
            continue;
        fprintf(stream, "<trace contextRef=\"#context%zu\"%s>", context,
                pp_record_row(ink, row)[PP_INK_PEN] != 0 ? "" : " type=\"penUp\"");
        for (size_t i = row; i < end; i++) {
            write_point(stream, pp_record_row(ink, i), ink->header.column_count);
            fputs(i + 1 < end ? ", " : "</trace>\n", stream);
        }
    }
}

bool pp_write_inkml(FILE *stream, const pp_record *records, size_t count, pp_export *export, pp_error *error)
{
    (void)export, (void)error;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<ink xmlns=\"http://www.w3.org/2003/InkML\">\n",
          stream);
    for (size_t i = 0, context = 0; i < count; i++) {
        if (i == 0 || !have_one_format(&records[i - 1], &records[i]))
            write_context(stream, &records[i], ++context);
        fputs(count > 1 ? "<traceGroup>\n" : "", stream);
        write_ink(stream, &records[i], context);
        fputs(count > 1 ? "</traceGroup>\n" : "", stream);
    }
    fputs("</ink>\n", stream);
    return true;
}
