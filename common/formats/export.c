#include "formats/export.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "formats/import.h"

static bool is_listed(const char *list, const char *separator, const char *item)
{
    size_t length = strlen(item), gap = strlen(separator);
    for (const char *at = list; length && (at = strstr(at, item)); at++)
        if ((at == list || ((size_t)(at - list) >= gap && strncmp(at - gap, separator, gap) == 0)) &&
            (!at[length] || strncmp(at + length, separator, gap) == 0))
            return true;
    return false;
}

void pp_export_lose(pp_export *export, const char *format, ...)
{
    char item[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(item, sizeof item, format, arguments);
    va_end(arguments);
    size_t length = strlen(export->lost);
    if (!is_listed(export->lost, ", ", item))
        snprintf(export->lost + length, sizeof export->lost - length, "%s%s", length ? ", " : "", item);
}

/* Fills `source` with the record's column for each of the ink's. */
static bool choose_columns(const pp_header *header, const pp_ink_capacity *capacity, pp_header *ink,
                           int *source, pp_export *export, pp_error *error)
{
    source[PP_INK_T] = pp_header_column(header, "t");
    source[PP_INK_PEN] = pp_header_column(header, "pen");
    if (!pp_header_position(header, &source[PP_INK_X], &source[PP_INK_Y]) || source[PP_INK_T] < 0)
        return pp_fail(error, "%s: lacks one of the columns t, x and y; write it as csv or pen",
                       pp_header_id(header));
    if (!pp_header_add_columns(ink, "t x y pen", error))
        return false;
    for (int i = 0; i < (int)header->column_count; i++) {
        const char *name = header->columns[i];
        if (i == source[PP_INK_T] || i == source[PP_INK_X] || i == source[PP_INK_Y] ||
            i == source[PP_INK_PEN])
            continue;
        if (pp_header_column(ink, name) >= 0) {
            pp_export_lose(export, "the positions in the frame");
        } else if (ink->column_count == PP_MAX_CHANNELS ||
                   (*capacity->columns != '*' && !is_listed(capacity->columns, " ", name))) {
            pp_export_lose(export, "column %s", name);
        } else {
            source[ink->column_count] = i;
            if (pp_header_ensure_column(ink, name, error) < 0)
                return false;
        }
    }
    return true;
}

static bool copy_rows(const pp_record *record, const int *source, pp_record *ink, pp_export *export,
                      pp_error *error)
{
    bool broken = false, has_ink = false, has_unknown = false;
    double row[PP_MAX_CHANNELS] = {0};
    for (size_t i = 0; i < record->row_count; i++) {
        for (size_t column = 0; column < ink->header.column_count; column++)
            row[column] = source[column] < 0 ? 1 : pp_record_row(record, i)[source[column]];
        bool follows_gap = broken;
        broken = isnan(row[PP_INK_T]) || isnan(row[PP_INK_X]) || isnan(row[PP_INK_Y]);
        if (broken) {
            pp_export_lose(export, "rows without a time or a position");
            continue;
        }
        has_unknown |= isnan(row[PP_INK_PEN]);
        has_ink |= row[PP_INK_PEN] > 0;
        row[PP_INK_PEN] = row[PP_INK_PEN] > 0;
        if (!pp_import_point(ink, row, follows_gap, error))
            return false;
    }
    if (has_unknown)
        pp_export_lose(export, "unknown pen states (taken as in the air)");
    return has_ink || pp_fail(error, "%s: has no ink; %s", pp_header_id(&record->header),
                              has_unknown ? "pass it through penink first" : "write it as csv or pen");
}

bool pp_export_prepare(const pp_record *record, const pp_ink_capacity *capacity, pp_record *ink,
                       pp_export *export, pp_error *error)
{
    int source[PP_MAX_CHANNELS];
    if (!pp_header_copy_fields(&ink->header, &record->header, error) ||
        !choose_columns(&record->header, capacity, &ink->header, source, export, error) ||
        !copy_rows(record, source, ink, export, error))
        return false;
    for (size_t i = 0; i < ink->header.field_count; i++) {
        const char *key = ink->header.fields[i].key;
        if (*key && !is_listed("id stage", " ", key) && !is_listed(capacity->fields, " ", key))
            pp_export_lose(export, "#%s", key);
    }
    if (!capacity->start_time && ink->values[PP_INK_T] != 0)
        pp_export_lose(export, "the time before the first point");
    for (size_t i = 0; i < ink->row_count && !capacity->air; i++) {
        if (pp_record_row(ink, i)[PP_INK_PEN] == 0 && !pp_ink_is_bare_lift(ink, i)) {
            pp_export_lose(export, "the path in the air");
            break;
        }
    }
    return true;
}

size_t pp_ink_run_end(const pp_record *ink, size_t row)
{
    double pen = pp_record_row(ink, row)[PP_INK_PEN];
    while (row < ink->row_count && pp_record_row(ink, row)[PP_INK_PEN] == pen)
        row++;
    return row;
}

bool pp_ink_is_bare_lift(const pp_record *ink, size_t row)
{
    if (row == 0 || row + 1 >= ink->row_count)
        return false;
    const double *before = pp_record_row(ink, row - 1), *lift = pp_record_row(ink, row),
                 *after = pp_record_row(ink, row + 1);
    for (int i = 0; i < PP_INK_PEN; i++)
        if (fabs(before[i] / 2 + after[i] / 2 - lift[i]) > 2e-6)
            return false;
    return before[PP_INK_PEN] != 0 && lift[PP_INK_PEN] == 0 && after[PP_INK_PEN] != 0;
}

void pp_ink_range(const pp_record *ink, int column, double *low, double *high)
{
    *low = *high = NAN;
    for (size_t i = 0; i < ink->row_count && column >= 0; i++) {
        *low = fmin(*low, pp_record_row(ink, i)[column]);
        *high = fmax(*high, pp_record_row(ink, i)[column]);
    }
    if (isnan(*low))
        *low = *high = 0;
}

double pp_mm_in_unit(const char *unit)
{
    static const struct {
        const char *name;
        double mm;
    } units[] = {{"mm", 1},         {"cm", 10},       {"m", 1000},       {"in", 25.4},
                 {"pt", 25.4 / 72}, {"pc", 25.4 / 6}, {"himetric", 0.01}};
    for (size_t i = 0; unit && i < PP_COUNT(units); i++)
        if (strcmp(unit, units[i].name) == 0)
            return units[i].mm;
    return 0;
}

void pp_put_number(FILE *stream, double value)
{
    char text[PP_NUMBER_SIZE];
    for (const char *at = text, *end = pp_print_number(text, value); at < end; at++)
        putc_unlocked(*at, stream);
}

void pp_put_xml_text(FILE *stream, const char *text)
{
    for (size_t length; *text; text += PP_MAX(length, (size_t)1)) {
        length = pp_utf8_length(text);
        if (!length)
            fputs("\xef\xbf\xbd", stream);
        else if (strchr("<>&\"'", *text))
            fprintf(stream, "&#%d;", *text);
        else
            fwrite(text, 1, length, stream);
    }
}
