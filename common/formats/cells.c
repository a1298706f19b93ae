#include "formats/cells.h"

#include <csv.h>
#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/input.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

enum { MAX_ROW = 4 * PP_MAX_LINE, MAX_NUMBER = 64 };

typedef struct {
    pp_row_visitor *visit;
    void *context;
    pp_error *error;
    pp_next state;
    char *cells[PP_MAX_CELLS];
    size_t count, used;
    bool filled;
    char row[MAX_ROW];
} scanner;

/* The length of the no-break or narrow no-break space that starts the text, or 0. */
static size_t wide_space_length(const char *text, size_t size)
{
    if (size >= 2 && memcmp(text, "\xc2\xa0", 2) == 0)
        return 2;
    return size >= 3 && memcmp(text, "\xe2\x80\xaf", 3) == 0 ? 3 : 0;
}

/* Copies the cell, trimmed and with ordinary spaces only. */
static char *copy_cell(char *cell, const char *text, size_t size)
{
    char *to = cell;
    bool has_blanks = false;
    for (size_t i = 0; i < size; i++) {
        size_t space = (unsigned char)text[i] < 0x80 ? 0 : wide_space_length(text + i, size - i);
        *to = space ? ' ' : text[i];
        has_blanks |= (unsigned char)*to++ <= ' ';
        i += space ? space - 1 : 0;
    }
    *to = 0;
    return has_blanks ? pp_trim(cell) : cell;
}

static void on_cell(void *text, size_t size, void *context)
{
    scanner *s = context;
    if (s->state != PP_ITEM)
        return;
    if (s->count == PP_MAX_CELLS || size >= MAX_ROW - s->used) {
        s->state =
            pp_fail_next(s->error, "the row is past the limit of %d cells or %d bytes; check its quotes",
                         PP_MAX_CELLS, MAX_ROW);
        return;
    }
    s->cells[s->count] = copy_cell(s->row + s->used, text, size);
    s->used += size + 1;
    s->filled |= *s->cells[s->count++] != 0;
}

static void on_row(int ending, void *context)
{
    (void)ending;
    scanner *s = context;
    if (s->state == PP_ITEM && s->filled)
        s->state = s->visit(s->cells, s->count, s->context, s->error);
    s->count = s->used = 0;
    s->filled = false;
}

bool pp_scan_rows(const char *text, size_t size, char delimiter, pp_row_visitor *visit, void *context,
                  long *line, pp_error *error)
{
    scanner *s = pp_alloc(1, sizeof *s, error);
    if (!s)
        return false;
    s->visit = visit;
    s->context = context;
    s->error = error;
    s->state = PP_ITEM;
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)delimiter);
    csv_set_blk_size(&parser, MAX_ROW);
    *line = 0;
    /* A line at a time, since libcsv does not count them. */
    for (size_t at = 0, length; at < size && s->state == PP_ITEM; at += length) {
        length = strcspn(text + at, "\r\n");
        length =
            PP_MIN(length + (text[at + length] == '\r' && text[at + length + 1] == '\n' ? 2 : 1), size - at);
        ++*line;
        if (length > MAX_ROW || csv_get_buffer_size(&parser) > MAX_ROW ||
            csv_parse(&parser, text + at, length, on_cell, on_row, s) != length)
            s->state =
                pp_fail_next(error, "the row is past the limit of %d bytes; check its quotes", MAX_ROW);
    }
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    if (s->state == PP_ITEM && csv_fini(&parser, on_cell, on_row, s) != 0)
        s->state = pp_fail_next(error, "a quote is never closed; close it");
    csv_free(&parser);
    bool good = s->state != PP_FAILED;
    free(s);
    return good;
}

static size_t count_digits(const char *text)
{
    size_t count = 0;
    while (isdigit((unsigned char)text[count]))
        count++;
    return count;
}

static bool is_group(const char *text)
{
    return count_digits(text) == 3;
}

/* Whether the one mark of a number without its sign could also part the thousands. */
static bool may_be_group(const char *digits, const char *mark)
{
    ptrdiff_t leading = mark - digits;
    return *digits != '0' && leading >= 1 && leading <= 3 && is_group(mark + 1) && !mark[4] &&
           digits + count_digits(digits) == mark;
}

static bool means_unknown(const char *cell)
{
    static const char *const words[] = {"", "nan", "na", "n/a", "#n/a", "null", "none", "-"};
    for (size_t i = 0; i < PP_COUNT(words); i++)
        if (strcasecmp(cell, words[i]) == 0)
            return true;
    return false;
}

/* The decimal mark of a number without its sign: 0 if it has none, and '?' if its one mark may be either. */
static char find_mark(const char *digits)
{
    const char *first = strpbrk(digits, ".,"), *last = first;
    for (const char *next = first; next; next = strpbrk(next + 1, ".,"))
        last = next;
    if (!first)
        return 0;
    if (first != last)
        return *first != *last ? *last : *first == '.' ? ',' : '.';
    return may_be_group(digits, first) ? '?' : *first;
}

pp_cell_kind pp_cell_number(const char *cell, char mark, double *value, char *shown)
{
    *shown = 0;
    /* Most cells are plain. */
    const char *end = pp_scan_number(cell, value);
    if (end && !*end && !isnan(*value)) {
        const char *point = memchr(cell, '.', (size_t)(end - cell));
        bool open = point && may_be_group(cell + (*cell == '-' || *cell == '+'), point);
        *shown = point && !open ? '.' : 0;
        if (!open || mark == '.')
            return PP_CELL_NUMBER;
    }
    *value = NAN;
    if (!isdigit((unsigned char)*cell) && means_unknown(cell))
        return PP_CELL_EMPTY;
    char plain[MAX_NUMBER], *to = plain;
    size_t sign = strncmp(cell, "\xe2\x88\x92", 3) == 0 ? 3 : *cell == '-' || *cell == '+';
    *to++ = sign && *cell != '+' ? '-' : '+';
    const char *digits = cell + sign;
    char found = find_mark(digits), decimal = found != '?' ? found : mark ? mark : '.';
    for (const char *from = digits; *from; from++) {
        bool gap = *from != decimal && (*from == '.' || *from == ',' || *from == '\'' || *from == ' ');
        if (to == plain + sizeof plain - 1 || (gap && (from == digits || !is_group(from + 1))))
            return PP_CELL_TEXT;
        if (!gap)
            *to++ = *from == decimal ? '.' : *from;
    }
    *to = 0;
    if (!pp_parse_number(plain, value))
        return PP_CELL_TEXT;
    *shown = found == '?' ? 0 : found;
    return found == '?' && !mark ? PP_CELL_AMBIGUOUS : PP_CELL_NUMBER;
}
