#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/stats.h"
#include "base/text.h"
#include "formats/cells.h"
#include "formats/csv_heading.h"
#include "formats/formats.h"

enum { MAX_TITLE_LINES = 100, IGNORED = -1, LONGEST_STEP_IN_MS = 200 };

/* A later time is a date, not a time within a recording. */
static const double earliest_date = 1e8;
/* Seconds. No pen is sampled this slowly, though our own t may be. */
static const double slow_step = 0.5;

typedef struct {
    const pp_input *input;
    const pp_import *import;
    char delimiter, mark;
    bool point_is_likely; /* so that 1.234 needs no proof */
    long line, heading_line;

    pp_csv_heading headings[PP_MAX_CELLS];
    size_t width;
    bool has_numbers[PP_MAX_CELLS], has_text[PP_MAX_CELLS], shows_point, shows_comma;
    bool may_show_point, may_show_comma; /* by a search of the whole text */
    bool pressure_lifts, id_repeats;     /* found by the survey of the rows */
    size_t row_count;

    int column_of[PP_MAX_CELLS], text_cell[PP_CSV_TEXT_COLUMNS];
    int time_cell, x_cell, pen_cell, pressure_cell, stroke_cell;
    double seconds;
    pp_header columns;
    pp_record record;
    char *names[2]; /* the last row's record number and id */
    char *stroke;
    size_t records_made;
} table;

static int cell_named(const table *t, const char *name)
{
    for (size_t i = 0; i < t->width; i++)
        if (strcmp(t->headings[i].name, name) == 0)
            return (int)i;
    return -1;
}

/* The heading is the first row that names x and y, or else t and other things. */
static pp_next find_heading(char **cells, size_t count, void *context, pp_error *error)
{
    (void)error;
    table *t = context;
    size_t named = 0;
    for (t->width = 0; t->width < count; t->width++) {
        double value;
        char shown;
        t->headings[t->width] = pp_csv_read_heading(cells[t->width]);
        named += pp_cell_number(cells[t->width], '.', &value, &shown) == PP_CELL_TEXT;
    }
    if ((cell_named(t, "x") >= 0 && cell_named(t, "y") >= 0) ||
        (cell_named(t, "t") >= 0 && named == count && count > 3))
        t->heading_line = t->line;
    return t->heading_line || t->line >= MAX_TITLE_LINES ? PP_END : PP_ITEM;
}

static bool is_data(const table *t, char **cells, size_t count)
{
    int known = t->x_cell >= 0 ? t->x_cell : t->time_cell;
    bool repeats_heading = (size_t)known < count && cells[known][0] > '9' &&
                           strcmp(pp_csv_read_heading(cells[known]).name, t->headings[known].name) == 0;
    return t->line > t->heading_line && !repeats_heading && (cells[0][0] != '#' || count >= t->width);
}

static const char *cell_at(char **cells, size_t count, int index)
{
    return index >= 0 && (size_t)index < count ? cells[index] : "";
}

/* Whether the cell differs from the one that was kept, which it replaces. */
static pp_next note_change(char **kept, const char *cell, pp_error *error)
{
    if (*kept && strcmp(*kept, cell) == 0)
        return PP_END;
    free(*kept);
    *kept = pp_format(error, "%s", cell);
    return *kept ? PP_ITEM : PP_FAILED;
}

static bool is_text_cell(const table *t, size_t cell)
{
    for (int i = 0; i < PP_CSV_TEXT_COLUMNS; i++)
        if (t->text_cell[i] == (int)cell)
            return true;
    return false;
}

/* A second row of heading gives the units of t, x and y, or a dash. */
static bool take_units(table *t, char **cells, size_t count)
{
    const int axes[] = {t->time_cell, t->x_cell, cell_named(t, "y")};
    pp_csv_heading joined[PP_COUNT(axes)];
    for (size_t i = 0; i < PP_COUNT(axes); i++) {
        const char *cell = cell_at(cells, count, axes[i]);
        char text[sizeof joined->name];
        snprintf(text, sizeof text, "%c %s", "txy"[i], cell);
        joined[i] = pp_csv_read_heading(text);
        if (!*joined[i].unit && *cell && strcmp(cell, "-") != 0)
            return false;
    }
    for (size_t i = 0; i < PP_COUNT(axes); i++)
        if (*joined[i].unit)
            memcpy(t->headings[axes[i]].unit, joined[i].unit, sizeof joined->unit);
    return true;
}

/* As in 1.234.567, which shows that the decimal mark is the other one. Branchless, so that it vectorises. */
static bool has_two_groups(const char *text, size_t size, char gap)
{
    unsigned char found = 0;
    for (size_t i = 0; i + 4 < size; i++)
        found |= (text[i] == gap) & (text[i + 4] == gap) & ((unsigned char)(text[i + 2] - '0') < 10) &
                 ((unsigned char)(text[i + 3] - '0') < 10);
    return found;
}

/* Whether no later row could change what the survey has found. */
static bool survey_is_settled(const table *t)
{
    for (size_t i = 0; i < t->width; i++)
        if (!t->has_numbers[i] && !is_text_cell(t, i))
            return false;
    return t->shows_point == t->may_show_point && t->shows_comma == t->may_show_comma &&
           (t->pressure_lifts || t->pressure_cell < 0) && (t->id_repeats || t->text_cell[PP_CSV_ID] < 0);
}

/* What only the whole table can tell: the decimal mark, and what each column holds. */
static pp_next survey_row(char **cells, size_t count, void *context, pp_error *error)
{
    table *t = context;
    if (!is_data(t, cells, count))
        return PP_ITEM;
    if (!t->row_count && t->x_cell >= 0 && take_units(t, cells, count)) {
        t->heading_line = t->line;
        return PP_ITEM;
    }
    t->row_count++;
    for (size_t i = 0; i < PP_MIN(count, t->width); i++) {
        double value;
        char shown = 0;
        pp_cell_kind kind =
            is_text_cell(t, i) ? PP_CELL_EMPTY : pp_cell_number(cells[i], '.', &value, &shown);
        t->has_text[i] |= kind == PP_CELL_TEXT;
        t->has_numbers[i] |= kind == PP_CELL_NUMBER;
        t->shows_point |= shown == '.';
        t->shows_comma |= shown == ',';
        t->pressure_lifts |= (int)i == t->pressure_cell && kind == PP_CELL_NUMBER && value > 0;
    }
    pp_next change = note_change(&t->names[PP_CSV_ID], cell_at(cells, count, t->text_cell[PP_CSV_ID]), error);
    t->id_repeats |= change == PP_END;
    return change == PP_FAILED ? PP_FAILED : survey_is_settled(t) ? PP_END : PP_ITEM;
}

/* Where both "t" and "time" head a column, the second is just another column. */
static bool settle_names(table *t, pp_error *error)
{
    for (size_t i = 0; i < t->width; i++) {
        for (size_t j = 0; j < i && *t->headings[i].name; j++) {
            pp_csv_heading *a = &t->headings[i], *b = &t->headings[j], *alias = a->is_alias ? a : b;
            if (strcmp(a->name, b->name) != 0)
                continue;
            if (a->is_alias == b->is_alias)
                return pp_fail(error, "two columns mean '%s'; rename one", a->name);
            snprintf(alias->name, sizeof alias->name, "column_%td", alias - t->headings + 1);
        }
    }
    for (int i = 0; i < PP_CSV_TEXT_COLUMNS; i++)
        t->text_cell[i] = cell_named(t, pp_csv_text_columns[i]);
    t->time_cell = cell_named(t, "t");
    t->x_cell = cell_named(t, "x");
    t->pen_cell = cell_named(t, "pen");
    t->pressure_cell = cell_named(t, "pressure");
    t->stroke_cell = cell_named(t, "stroke");
    int y_cell = cell_named(t, "y");
    return t->x_cell < 0 || y_cell < 0 ||
           strcmp(t->headings[t->x_cell].unit, t->headings[y_cell].unit) == 0 ||
           pp_fail(error, "x and y have different units; give both the same");
}

static bool choose_columns(table *t, pp_error *error)
{
    bool has_position = t->x_cell >= 0 && cell_named(t, "y") >= 0;
    bool has_pen = t->pen_cell >= 0 || t->stroke_cell >= 0 || t->pressure_lifts;
    t->stroke_cell = has_position && t->pen_cell < 0 ? t->stroke_cell : -1;
    t->pressure_lifts &= has_position && t->pen_cell < 0 && t->stroke_cell < 0;
    if (!pp_header_add_columns(&t->columns, !has_position ? "t" : has_pen ? "t x y pen" : "t x y", error))
        return false;
    for (size_t i = 0; i < t->width; i++) {
        const char *name = t->headings[i].name;
        t->column_of[i] = IGNORED;
        if (is_text_cell(t, i) || (!*name && !t->has_numbers[i] && !t->has_text[i]))
            continue;
        if (!*name || (t->has_text[i] && !t->has_numbers[i] && pp_header_column(&t->columns, name) < 0))
            pp_import_note(t->import, t->input, "column %zu is left out, as it has no %s", i + 1,
                           *name ? "numbers" : "heading");
        else if ((t->column_of[i] = pp_header_ensure_column(&t->columns, name, error)) < 0)
            return false;
    }
    if (!t->id_repeats && t->row_count > 1 && t->text_cell[PP_CSV_ID] >= 0 &&
        t->text_cell[PP_CSV_RECORD] < 0) {
        pp_import_note(t->import, t->input, "the column id is left out, as it numbers the rows");
        t->text_cell[PP_CSV_ID] = -1;
    }
    if (t->time_cell < 0 && t->import->rate == 0)
        pp_import_note_rate(t->import, t->input);
    return true;
}

/* Pens are sampled many times a second, which tells seconds from milliseconds in most files. */
static bool infer_time_unit(table *t, pp_error *error)
{
    double *steps = pp_alloc(t->record.row_count, sizeof *steps, error);
    if (!steps)
        return false;
    size_t count = 0;
    for (size_t i = 1; i < t->record.row_count; i++) {
        steps[count] = *pp_record_row(&t->record, i) - *pp_record_row(&t->record, i - 1);
        count += steps[count] > 0;
    }
    double step = pp_median(steps, count);
    free(steps);
    if (step < (t->headings[t->time_cell].is_alias ? slow_step : PP_CSV_DOUBTFUL_STEP)) {
        t->seconds = 1;
    } else if (step >= PP_CSV_DOUBTFUL_STEP && step <= LONGEST_STEP_IN_MS) {
        t->seconds = 1e-3;
    }
    if (t->seconds > 0 && step >= slow_step) {
        pp_import_note(t->import, t->input,
                       "times step by %g, so they are taken as %s; --time-unit says otherwise", step,
                       t->seconds < 1 ? "milliseconds" : "seconds");
    }
    return !count || t->seconds > 0 ||
           pp_fail(error,
                   "times step by %g, which leaves their unit open; give --time-unit, or head the column 't "
                   "(ms)'",
                   step);
}

static bool deliver(table *t, pp_error *error)
{
    if (!t->record.row_count)
        return true;
    if (t->seconds == 0 && !infer_time_unit(t, error))
        return false;
    double unit = t->seconds > 0 ? t->seconds : 1,
           origin = t->record.values[0] * unit > earliest_date ? t->record.values[0] : 0;
    for (size_t i = 0; i < t->record.row_count && (unit != 1 || origin != 0); i++)
        *pp_record_row(&t->record, i) = pp_round((*pp_record_row(&t->record, i) - origin) * unit, 6);
    bool taken = t->import->take(&t->record, t->import->context, error);
    t->record.row_count = 0;
    return taken;
}

static bool begin_record(table *t, char **cells, size_t count, pp_error *error)
{
    t->records_made++;
    if (!pp_import_begin(&t->record, t->input, t->records_made > 1 ? t->records_made : 0, "", error) ||
        !pp_header_copy(&t->record.header, &t->columns, error))
        return false;
    for (int i = PP_CSV_ID; i < PP_CSV_TEXT_COLUMNS; i++) {
        const char *value = cell_at(cells, count, t->text_cell[i]);
        value += value[0] == '\'' && value[1] && strchr(PP_FORMULA_STARTS, value[1]);
        if (i == PP_CSV_UNIT && t->x_cell >= 0 && *t->headings[t->x_cell].unit)
            value = t->headings[t->x_cell].unit;
        if (*value && !pp_header_set(&t->record.header, pp_csv_text_columns[i], value, error))
            return false;
    }
    return true;
}

static bool read_pen_word(const char *cell, double *value)
{
    static const char *const words[] = {"false", "true", "no", "yes", "up", "down"};
    for (size_t i = 0; i < PP_COUNT(words); i++) {
        *value = (double)(i % 2);
        if (strcasecmp(cell, words[i]) == 0)
            return true;
    }
    return false;
}

static bool read_cell(const table *t, int index, const char *cell, double *value, pp_error *error)
{
    char shown;
    bool has_likely_point = !t->mark && t->point_is_likely && !strchr(cell, ',');
    pp_cell_kind kind = pp_cell_number(cell, has_likely_point ? '.' : t->mark, value, &shown);
    if (index == t->pen_cell &&
        (kind == PP_CELL_TEXT ? !read_pen_word(cell, value) : *value != 0 && *value != 1 && !isnan(*value)))
        return pp_fail(error, "'%.40s' is not a pen state; give 1 on the paper and 0 in the air", cell);
    if (kind == PP_CELL_TEXT && index != t->pen_cell)
        return pp_fail(error, "'%.40s' in column %s is not a number; correct it or remove the row", cell,
                       t->headings[index].name);
    return kind != PP_CELL_AMBIGUOUS ||
           pp_fail(error, "'%.40s' may have decimals or thousands; give --decimal point or --decimal comma",
                   cell);
}

static bool check_width(const table *t, char **cells, size_t count, pp_error *error)
{
    size_t needed = t->width;
    while (!*t->headings[needed - 1].name)
        needed--;
    while (count > t->width && !*cells[count - 1])
        count--;
    return (count >= needed && count <= t->width) ||
           pp_fail(error, "the row has %zu cells and the heading has %zu; %s", count, needed,
                   count > needed && t->delimiter == ','
                       ? "if the numbers have decimal commas, save with semicolons"
                       : "complete the row or remove it");
}

static bool holds_only_a_remark(const table *t, char **cells, size_t count)
{
    for (size_t i = 0; i < PP_MIN(count, t->width); i++)
        if (*cells[i] && (t->column_of[i] != IGNORED || is_text_cell(t, i)))
            return false;
    return true;
}

static pp_next read_row(char **cells, size_t count, void *context, pp_error *error)
{
    table *t = context;
    if (!is_data(t, cells, count))
        return t->line <= t->heading_line || cells[0][0] == '#' || deliver(t, error) ? PP_ITEM : PP_FAILED;
    if (!check_width(t, cells, count, error))
        return PP_FAILED;
    if (holds_only_a_remark(t, cells, count))
        return PP_ITEM;
    for (int i = PP_CSV_RECORD; i <= PP_CSV_ID; i++) {
        const char *name = cell_at(cells, count, t->text_cell[i]);
        pp_next change = *name ? note_change(&t->names[i], name, error) : PP_END;
        if (change == PP_FAILED || (change == PP_ITEM && !deliver(t, error)))
            return PP_FAILED;
    }
    if (!t->record.row_count && !begin_record(t, cells, count, error))
        return PP_FAILED;
    double row[PP_MAX_COLUMNS];
    row[PP_INK_T] = pp_round((double)t->record.row_count / pp_import_rate(t->import, PP_USUAL_RATE), 6);
    row[PP_INK_PEN] = 1;
    for (int i = 0; i < (int)t->width; i++)
        if (t->column_of[i] != IGNORED &&
            !read_cell(t, i, cell_at(cells, count, i), &row[t->column_of[i]], error))
            return PP_FAILED;
    if (t->pressure_lifts)
        row[PP_INK_PEN] = !(row[t->column_of[t->pressure_cell]] <= 0);
    pp_next stroke =
        t->stroke_cell < 0 ? PP_END : note_change(&t->stroke, cell_at(cells, count, t->stroke_cell), error);
    bool added = stroke == PP_END ? pp_record_append(&t->record, row, error)
                                  : stroke == PP_ITEM && pp_import_point(&t->record, row, true, error);
    return added ? PP_ITEM : PP_FAILED;
}

static bool read_table(table *t, const char *text, size_t size, pp_error *error)
{
    t->line = 1;
    if (strlen(text) < size)
        return pp_fail(error, "this is binary data or UTF-16, not plain text; save it as CSV in UTF-8");
    for (const char *delimiter = ",;\t|"; *delimiter && !t->heading_line; delimiter++) {
        t->delimiter = *delimiter;
        pp_scan_rows(text, size, *delimiter, find_heading, t, &t->line, error);
    }
    t->line = PP_MAX(t->heading_line, 1);
    if (!t->heading_line)
        return pp_fail(error, "%s; start with a row such as t,x,y,pen",
                       size ? "no row names the columns x and y" : "the input is empty");
    bool has_commas_in_cells = strchr(text, ',') && (t->delimiter != ',' || strchr(text, '"'));
    t->may_show_point = strchr(text, '.') || (has_commas_in_cells && has_two_groups(text, size, ','));
    t->may_show_comma = has_commas_in_cells || has_two_groups(text, size, '.');
    if (!settle_names(t, error) || !pp_scan_rows(text, size, t->delimiter, survey_row, t, &t->line, error))
        return false;
    if (!t->row_count)
        return pp_fail(error, "there are no rows under the heading; give a row for each point");
    t->mark = t->import->decimal_mark;
    if (!t->mark && !(t->shows_point && t->shows_comma))
        t->mark = t->shows_comma ? ',' : t->shows_point ? '.' : 0;
    t->point_is_likely = !t->shows_comma && t->delimiter != ';';
    t->seconds = t->time_cell < 0           ? 1
                 : t->import->time_unit > 0 ? t->import->time_unit
                                            : pp_seconds_in_unit(t->headings[t->time_cell].unit);
    t->line = t->heading_line;
    return choose_columns(t, error) && pp_scan_rows(text, size, t->delimiter, read_row, t, &t->line, error) &&
           deliver(t, error);
}

bool pp_read_csv(pp_input *input, const pp_import *import, pp_error *error)
{
    size_t size;
    char *text = pp_input_read_all(input, PP_MAX_WHOLE_FILE, &size, error);
    table *t = text ? pp_alloc(1, sizeof *t, error) : NULL;
    bool good = t;
    if (t) {
        t->input = input;
        t->import = import;
        size_t mark = pp_byte_order_mark(text);
        good = read_table(t, text + mark, size - mark, error) ||
               pp_fail(error, "%s:%ld: %s", pp_input_name(input), t->line, error->message);
        pp_header_free(&t->columns);
        pp_record_free(&t->record);
        free(t->names[PP_CSV_RECORD]);
        free(t->names[PP_CSV_ID]);
        free(t->stroke);
    }
    free(t);
    free(text);
    return good;
}
