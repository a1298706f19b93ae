/* One table for all the records, with the columns of any of them, and their fields as columns of text. */
#include <csv.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "formats/cells.h"
#include "formats/csv_heading.h"
#include "formats/formats.h"

typedef struct {
    FILE *stream;
    char delimiter;
    pp_header columns;
    bool has_text[PP_CSV_TEXT_COLUMNS], has_long_steps;
} table;

static bool put_text(FILE *stream, const char *text, pp_error *error)
{
    char *cell = pp_format(error, "%s%s",
                           *text && strchr(PP_FORMULA_STARTS, text[strspn(text, " ")]) ? "'" : "", text);
    if (cell && strpbrk(cell, ",;\"| "))
        csv_fwrite(stream, cell, strlen(cell));
    else if (cell)
        fputs(cell, stream);
    bool made = cell;
    free(cell);
    return made;
}

static int text_column(const char *name)
{
    for (int i = 0; i < PP_CSV_TEXT_COLUMNS; i++)
        if (strcmp(name, pp_csv_text_columns[i]) == 0)
            return i;
    return -1;
}

static bool survey(table *t, const pp_record *record, pp_export *export, pp_error *error)
{
    const pp_header *header = &record->header;
    for (size_t i = 0; i < header->column_count; i++) {
        if (text_column(header->columns[i]) >= 0)
            return pp_fail(error, "%s: the column '%s' would be taken for text in CSV; rename it",
                           pp_header_id(header), header->columns[i]);
        if (pp_header_ensure_column(&t->columns, header->columns[i], error) < 0)
            return false;
    }
    for (size_t i = 0; i < header->field_count; i++) {
        const char *key = header->fields[i].key;
        if (text_column(key) > PP_CSV_RECORD)
            t->has_text[text_column(key)] = true;
        else if (*key && strcmp(key, "stage") != 0)
            pp_export_lose(export, "#%s", key);
    }
    if (!record->row_count)
        pp_export_lose(export, "records without rows");
    int time = pp_header_column(header, "t");
    for (size_t i = 1; i < record->row_count && time >= 0; i++)
        t->has_long_steps |=
            pp_record_row(record, i)[time] - pp_record_row(record, i - 1)[time] >= PP_CSV_DOUBTFUL_STEP;
    return true;
}

static bool write_heading(const table *t, pp_error *error)
{
    for (size_t i = 0; i < t->columns.column_count; i++) {
        const char *name = t->columns.columns[i];
        if (i)
            fputc(t->delimiter, t->stream);
        if (!put_text(t->stream, t->has_long_steps && strcmp(name, "t") == 0 ? "t_s" : name, error))
            return false;
    }
    for (int i = 0; i < PP_CSV_TEXT_COLUMNS; i++)
        if (t->has_text[i])
            fprintf(t->stream, "%c%s", t->delimiter, pp_csv_text_columns[i]);
    fputc('\n', t->stream);
    return true;
}

/* The text cells and the line end, which are the same on every row of a record. */
static char *make_row_end(const table *t, const pp_header *header, size_t number, pp_error *error)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    bool good = stream;
    for (int i = 0; good && i < PP_CSV_TEXT_COLUMNS; i++) {
        const char *value = pp_header_get(header, pp_csv_text_columns[i]);
        if (!t->has_text[i])
            continue;
        fputc(t->delimiter, stream);
        if (i == PP_CSV_RECORD)
            fprintf(stream, "%zu", number);
        else
            good = put_text(stream, value ? value : "", error);
    }
    good = good && fputc('\n', stream) != EOF;
    if (stream && fclose(stream) == 0 && good)
        return text;
    free(text);
    pp_error_set(error, "out of memory");
    return NULL;
}

static bool write_rows(const table *t, const pp_record *record, size_t number, pp_error *error)
{
    int source[PP_MAX_COLUMNS];
    size_t width = t->columns.column_count;
    for (size_t i = 0; i < width; i++)
        source[i] = pp_header_column(&record->header, t->columns.columns[i]);
    char *row_end = make_row_end(t, &record->header, number, error);
    if (!row_end)
        return false;
    for (size_t row = 0; row < record->row_count; row++) {
        for (size_t i = 0; i < width; i++) {
            if (i)
                putc_unlocked(t->delimiter, t->stream);
            if (source[i] >= 0 && !isnan(pp_record_row(record, row)[source[i]]))
                pp_put_number(t->stream, pp_record_row(record, row)[source[i]]);
        }
        fputs(row_end, t->stream);
    }
    free(row_end);
    return true;
}

bool pp_write_csv(FILE *stream, const pp_record *records, size_t count, pp_export *export, pp_error *error)
{
    table t = {stream, export->tabs ? '\t' : ',', .has_text = {[PP_CSV_RECORD] = count > 1}};
    bool good = true;
    for (size_t i = 0; good && i < count; i++)
        good = survey(&t, &records[i], export, error);
    good = good && write_heading(&t, error);
    for (size_t i = 0; good && i < count; i++)
        good = write_rows(&t, &records[i], i + 1, error);
    pp_header_free(&t.columns);
    return good;
}
