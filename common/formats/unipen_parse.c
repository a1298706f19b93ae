#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "formats/unipen.h"

enum { MAX_COORDS = 64, MAX_INCLUDE_DEPTH = 8, MAX_INCLUDES = 64, MAX_SEGMENTS = 1 << 20, MAX_WRITER = 256 };

typedef struct {
    const pp_import *import;
    pp_unipen *file;
    int columns[MAX_COORDS]; /* where each field of .COORD goes */
    size_t coord_count;
    bool timed, assumed_rate;
    double rate, per_mm[2], clock;
    char writer[MAX_WRITER];
    char unit[MAX_WRITER];
    enum { OTHER_TEXT, PEN_UP, PEN_DOWN } block;
    bool block_has_points;
    int includes;
} parser;

static bool parse_file(parser *p, pp_input *input, int depth, pp_error *error);

static bool start_set(parser *p, const char *name, pp_error *error)
{
    pp_unipen *file = p->file;
    if (file->set_count == MAX_SEGMENTS)
        return pp_fail(error, "there are more than the limit of %d sets; split the file", MAX_SEGMENTS);
    if (!pp_reserve(&file->sets, &file->set_capacity, file->set_count + 1, sizeof *file->sets, error))
        return false;
    pp_unipen_set *set = &file->sets[file->set_count++];
    *set = (pp_unipen_set){pp_format(error, "%s", name), .first_component = file->component_count};
    return set->name;
}

static bool set_coords(parser *p, char *names, pp_error *error)
{
    p->coord_count = 0;
    unsigned fixed = 0;
    char *rest;
    for (char *name = strtok_r(names, " \t", &rest); name; name = strtok_r(NULL, " \t", &rest)) {
        if (p->coord_count == MAX_COORDS)
            return pp_fail(error, ".COORD has more than the limit of %d columns; remove some", MAX_COORDS);
        for (char *letter = name; *letter; letter++)
            *letter = (char)tolower((unsigned char)*letter);
        int column =
            pp_record_ensure_column(&p->file->points, strcmp(name, "p") == 0 ? "pressure" : name, error);
        if (column < 0)
            return false;
        p->columns[p->coord_count++] = column;
        fixed |= column < PP_INK_FIXED ? 1U << column : 0;
    }
    p->timed = fixed & 1U << PP_INK_T;
    return (fixed & 1U << PP_INK_X && fixed & 1U << PP_INK_Y) ||
           pp_fail(error, ".COORD lacks X or Y; name both");
}

static bool add_segment(parser *p, const pp_input *input, const char *text, pp_error *error)
{
    pp_unipen *file = p->file;
    if (file->segment_count == MAX_SEGMENTS)
        return pp_fail(error, "there are more than the limit of %d segments; split the file", MAX_SEGMENTS);
    if (!pp_reserve(&file->segments, &file->segment_capacity, file->segment_count + 1, sizeof *file->segments,
                    error))
        return false;
    pp_unipen_segment *segment = &file->segments[file->segment_count++];
    *segment =
        (pp_unipen_segment){pp_format(error, "%s", text),
                            pp_format(error, "%s:%ld", pp_input_name(input), pp_input_line_number(input)),
                            pp_format(error, "%s", p->writer), file->set_count - 1, file->component_count};
    return segment->text && segment->place && segment->writer;
}

static bool start_component(parser *p, pp_error *error)
{
    pp_unipen *file = p->file;
    pp_unipen_set *set = &file->sets[file->set_count - 1];
    if (!set->unit) {
        set->writer = pp_format(error, "%s", p->writer);
        set->unit = pp_format(error, "%s", p->per_mm[0] > 0 || p->per_mm[1] > 0 ? "mm" : p->unit);
    }
    if (!set->writer || !set->unit ||
        !pp_reserve(&file->components, &file->component_capacity, file->component_count + 1,
                    sizeof *file->components, error))
        return false;
    file->components[file->component_count++].first_row = file->points.row_count;
    p->block_has_points = true;
    return true;
}

static double in_mm(const parser *p, int axis, double value)
{
    double scale = p->per_mm[axis] > 0 ? p->per_mm[axis] : p->per_mm[!axis];
    return scale > 0 && scale != 1 ? pp_round(value / scale, 6) : value;
}

static bool add_point(parser *p, const double *field, pp_error *error)
{
    double row[PP_MAX_COLUMNS] = {0};
    for (size_t i = 0; i < p->file->points.header.column_count; i++)
        row[i] = NAN;
    for (size_t i = 0; i < p->coord_count; i++)
        row[p->columns[i]] = field[i];
    row[PP_INK_T] = p->timed ? row[PP_INK_T] / 1000 : p->clock;
    row[PP_INK_X] = in_mm(p, 0, row[PP_INK_X]);
    row[PP_INK_Y] = 0 - in_mm(p, 1, row[PP_INK_Y]);
    row[PP_INK_PEN] = p->block == PEN_DOWN;
    p->assumed_rate |= !p->timed && p->rate == 0 && p->import->rate == 0;
    p->clock += 1 / pp_import_rate(p->import, p->rate > 0 ? p->rate : PP_USUAL_RATE);
    return (p->block_has_points || start_component(p, error)) &&
           pp_record_append(&p->file->points, row, error);
}

static bool add_points(parser *p, const pp_input *input, const char *line, pp_error *error)
{
    double field[MAX_COORDS];
    size_t count;
    if (!pp_import_numbers(input, line, field, MAX_COORDS, &count, error))
        return false;
    if (count && count != p->coord_count)
        return pp_import_fail(input, error,
                              "the point has %zu fields and .COORD names %zu; correct one of them", count,
                              p->coord_count);
    return !count || add_point(p, field, error);
}

static bool include(parser *p, const pp_input *input, char *name, int depth, pp_error *error)
{
    if (depth == MAX_INCLUDE_DEPTH || ++p->includes > MAX_INCLUDES)
        return pp_import_fail(input, error,
                              "includes go past the limit of %d files, %d deep; check for a loop",
                              MAX_INCLUDES, MAX_INCLUDE_DEPTH);
    char *path = pp_unipen_find_include(name, p->import, error);
    if (!path) {
        pp_import_locate(input, error);
        return false;
    }
    pp_input *included = pp_input_open(path, error);
    bool good = included && parse_file(p, included, depth + 1, error);
    pp_input_close(included);
    free(path);
    return good;
}

static bool set_quantity(parser *p, const char *keyword, const char *text, pp_error *error)
{
    double pause = 0;
    const struct {
        const char *keyword;
        double *target, divisor;
    } quantities[] = {
        {"POINTS_PER_SECOND", &p->rate, 1},         {"DT", &pause, 1000},
        {"X_POINTS_PER_MM", &p->per_mm[0], 1},      {"Y_POINTS_PER_MM", &p->per_mm[1], 1},
        {"X_POINTS_PER_INCH", &p->per_mm[0], 25.4}, {"Y_POINTS_PER_INCH", &p->per_mm[1], 25.4},
    };
    for (size_t i = 0; i < PP_COUNT(quantities); i++) {
        if (strcasecmp(keyword, quantities[i].keyword) != 0 || strcmp(text, "?") == 0)
            continue;
        double value;
        if (!pp_parse_number(text, &value) || !(value >= 0))
            return pp_fail(error, ".%s is '%.40s'; give a positive number", keyword, text);
        *quantities[i].target = value / quantities[i].divisor;
    }
    p->clock += pause;
    return true;
}

static bool declare(parser *p, const pp_input *input, const char *keyword, char *text, pp_error *error)
{
    size_t unit_at = strlen(PP_UNIPEN_UNIT_COMMENT);
    if (strcasecmp(keyword, "COORD") == 0)
        return set_coords(p, text, error);
    if (strcasecmp(keyword, "SEGMENT") == 0)
        return add_segment(p, input, text, error);
    if (strcasecmp(keyword, "START_SET") == 0)
        return start_set(p, text, error);
    if (strcasecmp(keyword, "WRITER_ID") == 0)
        snprintf(p->writer, sizeof p->writer, "%s", strcmp(text, "?") == 0 ? "" : text);
    if (strcasecmp(keyword, "COMMENT") == 0 && strncmp(text, PP_UNIPEN_UNIT_COMMENT, unit_at) == 0) {
        snprintf(p->unit, sizeof p->unit, "%s", strcmp(text + unit_at, "?") == 0 ? "" : text + unit_at);
        p->per_mm[0] = p->per_mm[1] = 0;
        p->file->is_ours = true;
    }
    return set_quantity(p, keyword, text, error);
}

static bool parse_statement(parser *p, const pp_input *input, char *keyword, int depth, pp_error *error)
{
    char *text = keyword + strcspn(keyword, " \t");
    if (*text)
        *text++ = 0;
    text = pp_trim(text);
    p->block = strcasecmp(keyword, "PEN_DOWN") == 0 ? PEN_DOWN
               : strcasecmp(keyword, "PEN_UP") == 0 ? PEN_UP
                                                    : OTHER_TEXT;
    p->block_has_points = false;
    if (p->block != OTHER_TEXT)
        return add_points(p, input, text, error);
    if (strcasecmp(keyword, "INCLUDE") == 0)
        return include(p, input, text, depth, error);
    if (declare(p, input, keyword, text, error))
        return true;
    pp_import_locate(input, error);
    return false;
}

static bool parse_file(parser *p, pp_input *input, int depth, pp_error *error)
{
    char *line;
    pp_next next;
    while ((next = pp_input_line(input, &line, error)) == PP_ITEM) {
        line += strspn(line, " \t");
        bool is_statement = line[0] == '.' && isalpha((unsigned char)line[1]);
        if (is_statement ? !parse_statement(p, input, line + 1, depth, error)
                         : p->block != OTHER_TEXT && !add_points(p, input, line, error))
            return false;
    }
    return next == PP_END;
}

bool pp_unipen_parse(pp_input *input, const pp_import *import, pp_unipen *file, pp_error *error)
{
    parser p = {import, file, .columns = {PP_INK_X, PP_INK_Y}, .coord_count = 2};
    if (!pp_header_add_columns(&file->points.header, "t x y pen", error) ||
        !pp_header_add(&file->points.header, "id", pp_input_name(input), error) ||
        !start_set(&p, "", error) || !parse_file(&p, input, 0, error))
        return false;
    if (!file->component_count)
        return pp_fail(error, "%s: has no .PEN_DOWN points; check the file, or name its format with --from",
                       pp_input_name(input));
    if (p.assumed_rate)
        pp_import_note_rate(import, input);
    return true;
}

void pp_unipen_free(pp_unipen *file)
{
    for (size_t i = 0; i < file->set_count; i++) {
        free(file->sets[i].name);
        free(file->sets[i].writer);
        free(file->sets[i].unit);
    }
    for (size_t i = 0; i < file->segment_count; i++) {
        free(file->segments[i].text);
        free(file->segments[i].place);
        free(file->segments[i].writer);
    }
    free(file->sets);
    free(file->segments);
    free(file->components);
    pp_record_free(&file->points);
}
