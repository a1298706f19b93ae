#include "trace/reader.h"

#include <math.h>
#include <string.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "trace/binary.h"

struct pp_reader {
    const char *const *paths;
    size_t paths_left;
    void (*before_wait)(void *);
    void *context;

    pp_input *input;
    long record_number; /* within the file */
    bool binary;
    bool framed;           /* the record was opened by #penpipe or the magic, and must be closed */
    bool ended;            /* no rows are left in the record */
    char *held_line;       /* read, and not yet used */
    size_t width;          /* values in a row */
    size_t row_bytes_left; /* in the current chunk */
    char *chunk_line;
    size_t chunk_line_capacity;
};

pp_reader *pp_reader_open(const char *const *paths, size_t count, pp_error *error)
{
    static const char *const standard_input[] = {"-"};
    pp_reader *reader = pp_alloc(1, sizeof *reader, error);
    if (reader) {
        reader->paths = count ? paths : standard_input;
        reader->paths_left = count ? count : 1;
    }
    return reader;
}

pp_reader *pp_reader_from_input(pp_input *input, pp_error *error)
{
    pp_reader *reader = input ? pp_alloc(1, sizeof *reader, error) : NULL;
    if (reader)
        reader->input = input;
    else
        pp_input_close(input);
    return reader;
}

void pp_reader_close(pp_reader *reader)
{
    if (!reader)
        return;
    pp_input_close(reader->input);
    free(reader->chunk_line);
    free(reader);
}

void pp_reader_before_wait(pp_reader *reader, void (*call)(void *), void *context)
{
    reader->before_wait = call;
    reader->context = context;
    if (reader->input)
        pp_input_before_wait(reader->input, call, context);
}

/* Puts the file and line before the message that the error holds. */
static pp_next locate(const pp_reader *reader, pp_error *error)
{
    const char *name = pp_input_name(reader->input);
    if (reader->binary)
        return pp_fail_next(error, "%s: record %ld: %s", name, reader->record_number, error->message);
    return pp_fail_next(error, "%s:%ld: %s", name, pp_input_line_number(reader->input), error->message);
}

#define fail_here(reader, error, ...) (pp_error_set(error, __VA_ARGS__), locate(reader, error), PP_FAILED)

static pp_next cut_short(const pp_reader *reader, pp_error *error)
{
    return fail_here(reader, error, "the record was cut short (no #end); make it again from its source");
}

static char *skip_blanks(char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

/* The value of the line if it is "#key value", else NULL. */
static char *value_of(char *line, const char *key)
{
    size_t length = strlen(key);
    if (line[0] != '#' || strncmp(line + 1, key, length) != 0)
        return NULL;
    char *rest = line + 1 + length;
    return !*rest || *rest == ' ' || *rest == '\t' ? skip_blanks(rest) : NULL;
}

static bool is_comment(const char *line)
{
    return line[0] == '#' && (!line[1] || strchr(" \t#", line[1]));
}

static pp_next read_exactly(pp_reader *reader, void *bytes, size_t size, pp_error *error)
{
    ssize_t count = pp_input_read(reader->input, bytes, size, error);
    return count < 0 ? PP_FAILED : (size_t)count < size ? cut_short(reader, error) : PP_ITEM;
}

/* Gives a '#' line, or an empty line when rows come next. */
static pp_next next_chunk(pp_reader *reader, char **line, pp_error *error)
{
    static char rows_follow[] = "";
    *line = rows_follow;
    while (!reader->row_bytes_left) {
        unsigned char head[PP_CHUNK_HEAD_SIZE];
        if (read_exactly(reader, head, sizeof head, error) != PP_ITEM)
            return PP_FAILED;
        size_t size = pp_load_u32(head + 1);
        if (head[0] == PP_CHUNK_ROWS && reader->width && size % (reader->width * sizeof(double)) == 0) {
            reader->row_bytes_left = size;
            continue;
        }
        if (head[0] == PP_CHUNK_LINE && size <= PP_MAX_LINE) {
            if (!pp_reserve(&reader->chunk_line, &reader->chunk_line_capacity, size + 1, 1, error) ||
                read_exactly(reader, reader->chunk_line, size, error) != PP_ITEM)
                return PP_FAILED;
            *line = reader->chunk_line;
            (*line)[size] = 0;
            if (**line == '#')
                break;
        }
        return fail_here(reader, error, "the binary data is damaged; make it again from its source");
    }
    return PP_ITEM;
}

/* The next line of the record that is not blank. */
static pp_next next_line(pp_reader *reader, char **line, pp_error *error)
{
    if (reader->held_line) {
        *line = reader->held_line;
        reader->held_line = NULL;
        return PP_ITEM;
    }
    if (reader->binary)
        return next_chunk(reader, line, error);
    pp_next next;
    while ((next = pp_input_line(reader->input, line, error)) == PP_ITEM)
        if (*(*line = skip_blanks(*line)))
            break;
    return next == PP_END && reader->framed ? cut_short(reader, error) : next;
}

static bool add_field(pp_header *header, char *line, pp_error *error)
{
    char *key = line + 1, *value = is_comment(line) ? key : key + strcspn(key, " \t");
    if (value == key)
        return pp_header_add(header, "", pp_trim(value), error);
    if (*value)
        *value++ = 0;
    return pp_header_add(header, key, pp_trim(value), error);
}

/* Reads '#' lines up to the next row, whose line it gives. PP_END: the record has ended. */
static pp_next next_row_line(pp_reader *reader, pp_header *header, bool after_rows, char **line,
                             pp_error *error)
{
    pp_next next = PP_END;
    while (!reader->ended && (next = next_line(reader, line, error)) == PP_ITEM) {
        if (**line != '#')
            return PP_ITEM;
        pp_blank_controls(*line);
        char *columns = value_of(*line, "columns");
        bool opens_another =
            value_of(*line, "penpipe") || (after_rows && !reader->framed && value_of(*line, "id"));
        if (value_of(*line, "end"))
            break;
        if (opens_another && reader->framed)
            return cut_short(reader, error);
        if (opens_another || (columns && after_rows && !reader->framed)) {
            reader->held_line = *line;
            break;
        }
        if (columns && reader->width)
            return fail_here(reader, error, "the record already has its columns; close it with #end first");
        if (columns ? !pp_header_add_columns(header, columns, error) : !add_field(header, *line, error))
            return locate(reader, error);
        if (columns)
            reader->width = header->column_count;
    }
    reader->ended = true;
    return next == PP_FAILED ? PP_FAILED : PP_END;
}

/* A bad row at the very end of an open record is only a sign of the cut. */
static pp_next refuse_row(const pp_reader *reader, pp_error *error)
{
    const unsigned char *rest;
    if (reader->framed && pp_input_peek(reader->input, 1, &rest, error) == 0)
        return cut_short(reader, error);
    return locate(reader, error);
}

static pp_next refuse_field(const pp_reader *reader, const char *field, pp_error *error)
{
    int length = (int)PP_MIN(strcspn(field, " \t"), (size_t)40);
    const char *advice = (int)strcspn(field, ",;") < length
                             ? "use spaces and decimal points, or read CSV with penconv"
                             : "give rows of t x y [pen], or convert the file with penconv --from FORMAT";
    pp_error_set(error, "'%.*s' is not a number; %s", length, field, advice);
    return refuse_row(reader, error);
}

/* Keeps at most `room` values, and counts them all. */
static pp_next parse_row(const pp_reader *reader, char *line, double *row, size_t room, size_t *count,
                         pp_error *error)
{
    for (*count = 0; *line; ++*count) {
        double spare;
        const char *end = pp_scan_number(line, *count < room ? &row[*count] : &spare);
        if (!end || (*end && *end != ' ' && *end != '\t'))
            return refuse_field(reader, line, error);
        line = skip_blanks(line + (end - line));
    }
    return PP_ITEM;
}

static pp_next refuse_other_kinds(const pp_reader *reader, const unsigned char *bytes, size_t size,
                                  pp_error *error)
{
    static const struct {
        size_t offset;
        const char *magic, *advice;
    } kinds[] = {
        {0, "YUV4MPEG", "video frames, not a trajectory; put pentrack before this tool"},
        {4, "ftyp", "a video, not a trajectory; pass it through penscan and pentrack"},
        {0, "\x89PNG", "a picture, not a trajectory; pass a scan through pentrace"},
    };
    for (size_t i = 0; i < PP_COUNT(kinds); i++) {
        size_t length = strlen(kinds[i].magic);
        if (size >= kinds[i].offset + length && memcmp(bytes + kinds[i].offset, kinds[i].magic, length) == 0)
            return pp_fail_next(error, "%s: this is %s", pp_input_name(reader->input), kinds[i].advice);
    }
    return PP_ITEM;
}

/* Moves to the start of the file's next record. Comments before it become its fields. */
static pp_next find_record(pp_reader *reader, pp_header *header, pp_error *error)
{
    reader->binary = reader->framed = false;
    char *line = reader->held_line;
    reader->held_line = NULL;
    while (!line || !*line) {
        const unsigned char *bytes;
        ssize_t size = pp_input_peek(reader->input, PP_BINARY_MAGIC_SIZE, &bytes, error);
        if (size < 0 || refuse_other_kinds(reader, bytes, (size_t)size, error) == PP_FAILED)
            return PP_FAILED;
        if (size >= PP_BINARY_MAGIC_SIZE && memcmp(bytes, PP_BINARY_MAGIC, PP_BINARY_MAGIC_SIZE) == 0) {
            pp_input_skip(reader->input, PP_BINARY_MAGIC_SIZE);
            reader->binary = reader->framed = true;
            return PP_ITEM;
        }
        pp_next next = pp_input_line(reader->input, &line, error);
        if (next != PP_ITEM)
            return next;
        line = skip_blanks(line);
        if (*line == '#')
            pp_blank_controls(line);
        if (is_comment(line)) {
            if (!add_field(header, line, error))
                return locate(reader, error);
            line = NULL;
        }
    }
    const char *version = value_of(line, "penpipe");
    if (version && *version && (version[0] != '1' || version[1 + strspn(version + 1, " \t")]))
        return fail_here(reader, error, "format version '%.20s' is not known; use a newer penpipe", version);
    reader->framed = version;
    reader->held_line = version ? NULL : line;
    return PP_ITEM;
}

static pp_next find_record_in_any_file(pp_reader *reader, pp_header *header, pp_error *error)
{
    for (;;) {
        pp_header_free(header);
        if (!reader->input) {
            if (!reader->paths_left)
                return PP_END;
            reader->paths_left--;
            reader->record_number = 0;
            reader->input = pp_input_open(*reader->paths++, error);
            if (!reader->input)
                return PP_FAILED;
            pp_input_before_wait(reader->input, reader->before_wait, reader->context);
        }
        pp_next next = find_record(reader, header, error);
        if (next != PP_END)
            return next;
        if (!reader->record_number)
            return pp_fail_next(
                error, "%s: the input is empty; give a trajectory%s", pp_input_name(reader->input),
                strcmp(pp_input_name(reader->input), "stdin") == 0 ? ", or see why the tool before sent none"
                                                                   : "");
        pp_input_close(reader->input);
        reader->input = NULL;
    }
}

pp_next pp_read_header(pp_reader *reader, pp_header *header, pp_error *error)
{
    pp_next next = find_record_in_any_file(reader, header, error);
    if (next != PP_ITEM)
        return next;
    reader->ended = false;
    reader->width = 0;
    header->place = pp_format(error, "%s:%ld", pp_input_name(reader->input), ++reader->record_number);
    if (!header->place)
        return PP_FAILED;
    pp_blank_controls(header->place);

    char *line;
    size_t count = 4;
    next = next_row_line(reader, header, false, &line, error);
    if (next == PP_FAILED)
        return PP_FAILED;
    if (next == PP_END && !reader->framed)
        return fail_here(reader, error, "there are '#' lines but no rows; give rows of t x y [pen]");
    reader->held_line = next == PP_ITEM ? line : NULL;
    if (reader->width)
        return PP_ITEM;
    if (next == PP_ITEM && parse_row(reader, line, NULL, 0, &count, error) == PP_FAILED)
        return PP_FAILED;
    if (count != 3 && count != 4)
        return fail_here(reader, error,
                         "the row has %zu field%s, not t x y [pen]; add a #columns line, or use penconv",
                         count, count == 1 ? "" : "s");
    reader->width = count;
    return pp_header_add_columns(header, count == 3 ? "t x y" : "t x y pen", error) ? PP_ITEM : PP_FAILED;
}

/* The rows are within the current chunk, and at most PP_MAX_LINE bytes. */
static pp_next read_binary_rows(pp_reader *reader, double *values, size_t rows, pp_error *error)
{
    const unsigned char *bytes;
    size_t count = rows * reader->width, size = count * sizeof(double);
    ssize_t available = pp_input_peek(reader->input, size, &bytes, error);
    if (available < (ssize_t)size)
        return available < 0 ? PP_FAILED : cut_short(reader, error);
    bool infinite = false;
    for (size_t i = 0; i < count; i++) {
        values[i] = pp_load_f64(bytes + i * sizeof(double));
        infinite |= fabs(values[i]) == INFINITY;
    }
    if (infinite)
        return fail_here(reader, error, "a value is infinite; write nan for what is unknown");
    pp_input_skip(reader->input, size);
    reader->row_bytes_left -= size;
    return PP_ITEM;
}

pp_next pp_read_row(pp_reader *reader, pp_header *header, double *row, pp_error *error)
{
    char *line;
    pp_next next = next_row_line(reader, header, true, &line, error);
    if (next != PP_ITEM)
        return next;
    if (reader->binary)
        return read_binary_rows(reader, row, 1, error);
    size_t count;
    if (parse_row(reader, line, row, reader->width, &count, error) == PP_FAILED)
        return PP_FAILED;
    if (count == reader->width)
        return PP_ITEM;
    pp_error_set(error,
                 "the row has %zu fields and the record has %zu columns; write nan for what is unknown",
                 count, reader->width);
    return refuse_row(reader, error);
}

static bool read_rest_of_chunk(pp_reader *reader, pp_record *record, pp_error *error)
{
    while (reader->row_bytes_left) {
        size_t rows = PP_MIN(reader->row_bytes_left, (size_t)PP_MAX_LINE) / (reader->width * sizeof(double));
        double *values = pp_record_extend(record, rows, error);
        if (!values || read_binary_rows(reader, values, rows, error) != PP_ITEM)
            return false;
    }
    return true;
}

pp_next pp_read_record(pp_reader *reader, pp_record *record, pp_error *error)
{
    record->row_count = 0;
    pp_next next = pp_read_header(reader, &record->header, error);
    if (next != PP_ITEM)
        return next;
    double row[PP_MAX_COLUMNS];
    while ((next = pp_read_row(reader, &record->header, row, error)) == PP_ITEM)
        if (!pp_record_append(record, row, error) || !read_rest_of_chunk(reader, record, error))
            return PP_FAILED;
    return next == PP_END ? PP_ITEM : PP_FAILED;
}

bool pp_read_all(const char *const *paths, size_t count, pp_records *records, pp_error *error)
{
    pp_reader *reader = pp_reader_open(paths, count, error);
    pp_next next = reader ? PP_ITEM : PP_FAILED;
    while (next == PP_ITEM) {
        pp_record record = {0};
        bool room = pp_reserve(&records->items, &records->capacity, records->count + 1, sizeof record, error);
        next = room ? pp_read_record(reader, &record, error) : PP_FAILED;
        if (next == PP_ITEM)
            records->items[records->count++] = record;
        else
            pp_record_free(&record);
    }
    pp_reader_close(reader);
    return next == PP_END;
}

void pp_records_free(pp_records *records)
{
    for (size_t i = 0; i < records->count; i++)
        pp_record_free(&records->items[i]);
    free(records->items);
    *records = (pp_records){0};
}
