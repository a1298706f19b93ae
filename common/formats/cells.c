#include "formats/cells.h"

#include <csv.h>
#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/input.h"
#include "base/memory.h"
#include "base/number.h"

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

/* The length of the space at the start of the text: an ordinary, a no-break or a narrow no-break one. */
static size_t space_length(const char *text)
{
    if (*text == ' ' || *text == '\t')
        return 1;
    if (text[0] == '\xc2' && text[1] == '\xa0')
        return 2;
    return text[0] == '\xe2' && text[1] == '\x80' && text[2] == '\xaf' ? 3 : 0;
}

static char *trim(char *text)
{
    while (space_length(text))
        text += space_length(text);
    char *end = text;
    for (char *at = text; *at;) {
        size_t space = space_length(at);
        at += space ? space : 1;
        end = space ? end : at;
    }
    *end = 0;
    return text;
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
    char *cell = s->row + s->used;
    if (size)
        memcpy(cell, text, size);
    cell[size] = 0;
    s->used += size + 1;
    s->cells[s->count] = trim(cell);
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

static bool is_group(const char *text)
{
    return strspn(text, "0123456789") == 3;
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
    size_t leading = strspn(digits, "0123456789");
    bool may_group = digits + leading == first && leading >= 1 && leading <= 3 && *digits != '0' &&
                     is_group(first + 1) && !first[4];
    return may_group ? '?' : *first;
}

pp_cell_kind pp_cell_number(const char *cell, char mark, double *value, char *shown)
{
    *shown = 0;
    *value = NAN;
    if (!isdigit((unsigned char)*cell) && means_unknown(cell))
        return PP_CELL_EMPTY;
    char plain[MAX_NUMBER], *to = plain;
    size_t sign = strncmp(cell, "\xe2\x88\x92", 3) == 0 ? 3 : *cell == '-' || *cell == '+';
    *to++ = sign && *cell != '+' ? '-' : '+';
    const char *digits = cell + sign;
    char found = find_mark(digits), decimal = found != '?' ? found : mark ? mark : '.';
    for (const char *from = digits; *from;) {
        size_t gap =
            *from != decimal && (*from == '.' || *from == ',' || *from == '\'') ? 1 : space_length(from);
        if (to == plain + sizeof plain - 1 || (gap && (from == digits || !is_group(from + gap))))
            return PP_CELL_TEXT;
        if (!gap)
            *to++ = *from == decimal ? '.' : *from;
        from += gap ? gap : 1;
    }
    *to = 0;
    if (!pp_parse_number(plain, value))
        return PP_CELL_TEXT;
    *shown = found == '?' ? 0 : found;
    return found == '?' && !mark ? PP_CELL_AMBIGUOUS : PP_CELL_NUMBER;
}
