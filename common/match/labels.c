#include "match/labels.h"

#include <math.h>
#include <search.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

enum { MAX_FIELDS = 3 };

const char *const pp_kind_names[PP_KINDS] = {"genuine", "forgery", "random"};

static int by_name(const void *one, const void *other)
{
    return strcasecmp(one, other);
}

static bool number_writer(pp_labels *labels, const char *name, size_t *number, pp_error *error)
{
    char *const *known = tfind(name, &labels->writers_by_name, by_name);
    if (known) {
        *number = ((const pp_writer_name *)(*known - offsetof(pp_writer_name, name)))->number;
        return strcmp(*known, name) == 0 ||
               pp_fail(error, "writers '%s' and '%s' differ only in case; spell them alike, or rename one",
                       *known, name);
    }
    size_t size = strlen(name) + 1;
    pp_writer_name *writer = pp_alloc(1, sizeof *writer + size, error);
    if (!writer || !pp_reserve(&labels->writers, &labels->writer_capacity, labels->writer_count + 1,
                               sizeof(pp_writer_name *), error)) {
        free(writer);
        return false;
    }
    *number = writer->number = labels->writer_count;
    labels->writers[labels->writer_count++] = writer;
    memcpy(writer->name, name, size);
    return tsearch(writer->name, &labels->writers_by_name, by_name) || pp_fail(error, "out of memory");
}

bool pp_labels_add(pp_labels *labels, pp_label label, const char *writer, pp_error *error)
{
    if (labels->count == PP_MAX_LABELS)
        pp_error_set(error, "there are more than %d entries; split the set", PP_MAX_LABELS);
    if (labels->count == PP_MAX_LABELS || !number_writer(labels, writer, &label.writer, error) ||
        !pp_reserve(&labels->items, &labels->capacity, labels->count + 1, sizeof label, error)) {
        free(label.path);
        return false;
    }
    labels->items[labels->count++] = label;
    return true;
}

void pp_labels_free(pp_labels *labels)
{
    for (size_t i = 0; i < labels->count; i++)
        free(labels->items[i].path);
    for (size_t i = 0; i < labels->writer_count; i++)
        tdelete(labels->writers[i]->name, &labels->writers_by_name, by_name);
    for (size_t i = 0; i < labels->writer_count; i++)
        free(labels->writers[i]);
    free(labels->items);
    free(labels->writers);
    *labels = (pp_labels){0};
}

/* A spreadsheet may put quotes round a cell. */
static char *unquote(char *field)
{
    size_t length = strlen(field);
    if (length < 2 || field[0] != '"' || field[length - 1] != '"')
        return field;
    field[length - 1] = 0;
    return field + 1;
}

/* At tabs, or at spaces in a line without a tab. Returns the number of fields, of which only some are kept.
 */
static size_t split(char *line, char *fields[MAX_FIELDS])
{
    const char *separator = strchr(line, '\t') ? "\t" : " ";
    size_t count = 0;
    for (char *rest, *field = strtok_r(line, separator, &rest); field;
         field = strtok_r(NULL, separator, &rest)) {
        field = unquote(pp_trim(field));
        if (*field && count++ < MAX_FIELDS)
            fields[count - 1] = field;
    }
    return count;
}

static int find_word(const char *word, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcasecmp(word, words[i]) == 0)
            return (int)i;
    return -1;
}

static bool is_heading(const char *first_field)
{
    static const char *const headings[] = {"path", "file", "filename", "score"};
    return find_word(first_field, headings, PP_COUNT(headings)) >= 0;
}

static bool parse_path(pp_label *label, const char *path, const char *manifest, pp_error *error)
{
    const char *slash = strrchr(manifest, '/');
    int folder = slash && *path != '/' ? (int)(slash + 1 - manifest) : 0;
    if (!(label->path = pp_format(error, "%.*s%s", folder, manifest, path)))
        return false;
    if (access(label->path, F_OK) == 0)
        return true;
    if (access(path, F_OK) == 0) {
        memmove(label->path, path, strlen(path) + 1);
        return true;
    }
    double number;
    pp_error_set(error, "there is no file %s; %s", label->path,
                 pp_parse_number(path, &number) ? "for a list of scores, give --scores" : "check the path");
    free(label->path);
    return false;
}

static bool parse_score(pp_label *label, const char *text, pp_error *error)
{
    if (strcasecmp(text, "unusable") == 0)
        label->score = INFINITY;
    else if (!pp_parse_number(text, &label->score) || isnan(label->score))
        return pp_fail(
            error,
            "'%s' is not a score; give a number with a decimal point, such as 1.5, or the word unusable",
            text);
    return true;
}

static bool parse_line(pp_labels *labels, char *line, const char *manifest, bool first, pp_error *error)
{
    char *fields[MAX_FIELDS];
    line = pp_trim(line);
    size_t count = line[0] == '#' && line[1] == ' ' ? 0 : split(line, fields);
    if (count == 0)
        return true;
    const char *word = fields[PP_MIN(count, (size_t)MAX_FIELDS) - 1];
    int kind = find_word(word, pp_kind_names, manifest ? PP_RANDOM : PP_KINDS);
    /* A spreadsheet's #N/A before a label is no comment. */
    if (kind < 0 && (*fields[0] == '#' || (first && is_heading(fields[0]))))
        return true;
    if (count == 1 && strpbrk(word, ",;"))
        return pp_fail(error,
                       "the line has commas or semicolons; save the list with tabs between the fields");
    if (kind < 0 && first && count < MAX_FIELDS)
        return pp_fail(error, "the line does not end with a label such as genuine; start a title with '# '");
    if (count > MAX_FIELDS || count < (manifest ? 3 : 2))
        return pp_fail(error, "the line has %zu field%s; write %s, writer and label with tabs between them",
                       count, count == 1 ? "" : "s", manifest ? "path" : "score");
    if (kind < 0)
        return pp_fail(error, "'%s' is not a label; end the line with %s", word,
                       manifest ? "genuine or forgery" : "genuine, forgery or random");
    pp_label label = {.kind = (pp_kind)kind};
    return (manifest ? parse_path(&label, fields[0], manifest, error)
                     : parse_score(&label, fields[0], error)) &&
           pp_labels_add(labels, label, count == 3 ? fields[1] : "", error);
}

static bool read_lines(pp_labels *labels, pp_input *input, bool paths, pp_error *error)
{
    const char *name = pp_input_name(input);
    size_t before = labels->count;
    char *line;
    pp_next next;
    while ((next = pp_input_line(input, &line, error)) == PP_ITEM)
        if (!parse_line(labels, line, paths ? name : NULL, labels->count == before, error))
            return pp_fail(error, "%s:%ld: %s", name, pp_input_line_number(input), error->message);
    if (next == PP_END && labels->count == before)
        return pp_fail(error, "%s: the list is empty; give a line for each %s", name,
                       paths ? "file" : "score");
    return next == PP_END;
}

bool pp_read_manifest(pp_labels *labels, pp_input *input, pp_error *error)
{
    return read_lines(labels, input, true, error);
}

bool pp_read_scores(pp_labels *labels, pp_input *input, pp_error *error)
{
    return read_lines(labels, input, false, error);
}
