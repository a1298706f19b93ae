/* Cuts a parsed UNIPEN file into records: one for each segment of one level, or else for each set. */
#include <ctype.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "formats/formats.h"
#include "formats/unipen.h"

/* Segments may overlap, but a small file must not unfold into an endless stream. */
enum { MAX_REUSE = 16, FREE_ROWS = 1 << 16 };

typedef struct {
    const pp_input *input;
    const pp_import *import;
    pp_unipen file;
    const char *level;
    pp_record record;
    size_t records_made, rows_left;
} cutter;

static size_t end_of_set(const pp_unipen *file, size_t set)
{
    return set + 1 < file->set_count ? file->sets[set + 1].first_component : file->component_count;
}

static size_t first_row(const pp_unipen *file, size_t component)
{
    return component < file->component_count ? file->components[component].first_row : file->points.row_count;
}

static bool has_level(const pp_unipen_segment *segment, const char *level)
{
    size_t length = strcspn(level, " \t");
    return strcspn(segment->text, " \t") == length && strncasecmp(segment->text, level, length) == 0;
}

/* Copies the rows from `row` to before `end_row`, which start in the given component. */
static bool copy_rows(cutter *c, size_t component, size_t row, size_t end_row, pp_error *error)
{
    if (end_row - row > c->rows_left)
        return pp_fail(error, "the segments use each point more than the limit of %d times; remove some",
                       MAX_REUSE);
    c->rows_left -= end_row - row;
    for (size_t first = row; row < end_row; row++) {
        bool starts_component = row == first_row(&c->file, component + 1);
        component += starts_component;
        if (!pp_import_point(&c->record, pp_record_row(&c->file.points, row),
                             row == first || starts_component, error))
            return false;
    }
    return true;
}

static bool copy_components(cutter *c, size_t first, size_t end, pp_error *error)
{
    return copy_rows(c, first, first_row(&c->file, first), first_row(&c->file, end), error);
}

/* Reads COMPONENT[:POINT]. Without a point, it is the component's first or, at the end of a range, its last.
 */
static bool scan_place(const pp_unipen *file, size_t set, char **text, bool at_end, size_t *component,
                       size_t *row)
{
    size_t base = file->sets[set].first_component;
    size_t number = isdigit((unsigned char)**text) ? strtoul(*text, text, 10) : SIZE_MAX;
    if (number >= end_of_set(file, set) - base)
        return false;
    *component = base + number;
    size_t length = first_row(file, *component + 1) - first_row(file, *component),
           point = at_end ? length - 1 : 0;
    if (**text == ':')
        point = strtoul(*text + 1, text, 10);
    *row = first_row(file, *component) + point;
    return point < length;
}

static bool copy_ranges(cutter *c, size_t set, char *ranges, pp_error *error)
{
    for (char *text = ranges;; text++) {
        char *start = text;
        size_t component, last_component, row, last_row;
        bool good = scan_place(&c->file, set, &text, false, &component, &row);
        text = *text == '-' ? text + 1 : start;
        good = good && scan_place(&c->file, set, &text, true, &last_component, &last_row);
        if (!good || last_row < row || (*text && *text != ','))
            return pp_fail(
                error, "the segment's range '%.40s' is not within the set's %zu components; get a whole copy",
                ranges, end_of_set(&c->file, set) - c->file.sets[set].first_component);
        if (!copy_rows(c, component, row, last_row + 1, error))
            return false;
        if (!*text)
            return true;
    }
}

/* A segment without a range holds the components up to the next one of its level. */
static bool copy_following(cutter *c, size_t index, pp_error *error)
{
    const pp_unipen_segment *segment = &c->file.segments[index];
    size_t end = end_of_set(&c->file, segment->set);
    while (++index < c->file.segment_count && !has_level(&c->file.segments[index], c->level))
        continue;
    if (index < c->file.segment_count)
        end = PP_MIN(end, c->file.segments[index].next_component);
    return copy_components(c, segment->next_component, end, error);
}

static bool add_known(cutter *c, const char *key, const char *value, pp_error *error)
{
    return !value || !*value || strcmp(value, "?") == 0 ||
           pp_header_set(&c->record.header, key, value, error);
}

static bool begin(cutter *c, size_t set, bool alone_in_set, bool alone_in_file, pp_error *error)
{
    c->records_made++;
    if (!pp_import_begin(&c->record, c->input, alone_in_file ? 0 : c->records_made, "", error))
        return false;
    for (size_t i = 0; i < c->file.points.header.column_count; i++)
        if (pp_header_ensure_column(&c->record.header, c->file.points.header.columns[i], error) < 0)
            return false;
    return add_known(c, "id", alone_in_set ? c->file.sets[set].name : NULL, error) &&
           add_known(c, "unit", c->file.sets[set].unit, error) &&
           add_known(c, "writer", c->file.sets[set].writer, error);
}

static bool deliver(cutter *c, pp_error *error)
{
    pp_import_settle_time(&c->record, 1, c->file.is_ours);
    return c->import->take(&c->record, c->import->context, error);
}

/* Ends the text before its quoted label, and returns that without its escapes. */
static char *cut_label(char *text)
{
    char *label = strchr(text, '"');
    if (!label)
        return NULL;
    *label++ = 0;
    char *to = label;
    for (const char *from = label; *from && *from != '"'; from++) {
        bool escaped = *from == '\\' && from[1];
        from += escaped;
        *to++ = escaped && (*from == 'n' || *from == 't') ? ' ' : *from;
    }
    *to = 0;
    return label;
}

static bool read_segment(cutter *c, size_t index, pp_error *error)
{
    const pp_unipen_segment *all = c->file.segments, *segment = &all[index];
    bool alone = (index == 0 || all[index - 1].set != segment->set) &&
                 (index + 1 == c->file.segment_count || all[index + 1].set != segment->set);
    char *words = segment->text + strcspn(segment->text, " \t"), *rest;
    char *label = cut_label(words), *ranges = strtok_r(words, " \t", &rest);
    char *quality = ranges ? strtok_r(NULL, " \t", &rest) : NULL;
    bool good = begin(c, segment->set, alone, c->file.segment_count == 1, error) &&
                add_known(c, "writer", segment->writer, error) && add_known(c, "quality", quality, error) &&
                (!label || pp_header_add(&c->record.header, "label", label, error)) &&
                (ranges && *ranges != '?' ? copy_ranges(c, segment->set, ranges, error)
                                          : copy_following(c, index, error));
    return good ? deliver(c, error) : pp_fail(error, "%s: %s", segment->place, error->message);
}

/* Words if there are any, and otherwise whatever comes first. */
static const char *choose_level(const pp_unipen *file, const char *wanted)
{
    const char *level = wanted ? wanted : "WORD";
    for (size_t i = 0; i < file->segment_count; i++)
        if (has_level(&file->segments[i], level))
            return level;
    return wanted || !file->segment_count ? NULL : file->segments[0].text;
}

static bool read_sets(cutter *c, pp_error *error)
{
    for (size_t set = 0; set < c->file.set_count; set++) {
        size_t first = c->file.sets[set].first_component, end = end_of_set(&c->file, set);
        if (first < end && !(begin(c, set, true, end - first == c->file.component_count, error) &&
                             copy_components(c, first, end, error) && deliver(c, error)))
            return false;
    }
    return true;
}

static bool cut(cutter *c, pp_error *error)
{
    const char *wanted = c->import->level;
    c->level = choose_level(&c->file, wanted);
    c->rows_left = FREE_ROWS + MAX_REUSE * c->file.points.row_count;
    if (!c->level && wanted && strcasecmp(wanted, "set") != 0)
        return pp_fail(
            error,
            "%s: has no segments of the level '%.40s'; give one that its .SEGMENT lines name, or 'set'",
            pp_input_name(c->input), wanted);
    if (!c->level)
        return read_sets(c, error);
    for (size_t i = 0; i < c->file.segment_count; i++)
        if (has_level(&c->file.segments[i], c->level) && !read_segment(c, i, error))
            return false;
    return true;
}

bool pp_read_unipen(pp_input *input, const pp_import *import, pp_error *error)
{
    cutter c = {.input = input, .import = import};
    bool good = pp_unipen_parse(input, import, &c.file, error) && cut(&c, error);
    pp_unipen_free(&c.file);
    pp_record_free(&c.record);
    return good;
}
