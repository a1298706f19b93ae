/* Tables as spreadsheets save them: rows of cells through libcsv, and the numbers in those cells. */
#ifndef PP_FORMATS_CELLS_H
#define PP_FORMATS_CELLS_H

#include <stddef.h>

#include "base/error.h"

enum { PP_MAX_CELLS = 1024 };

/* A cell that starts with one of these could run as a formula, so it is written behind an apostrophe. */
#define PP_FORMULA_STARTS "=+-@'"

/* Cells are trimmed, and may be changed. Rows of empty cells are skipped. Anything but PP_ITEM ends the scan.
 */
typedef pp_next pp_row_visitor(char **cells, size_t count, void *context, pp_error *error);

/* `line` follows the scan, so that it tells where a row or a fault is. */
bool pp_scan_rows(const char *text, size_t size, char delimiter, pp_row_visitor *visit, void *context,
                  long *line, pp_error *error);

typedef enum {
    PP_CELL_TEXT,
    PP_CELL_EMPTY, /* the value is nan */
    PP_CELL_NUMBER,
    PP_CELL_AMBIGUOUS, /* as 1,234 is without a decimal mark to go by */
} pp_cell_kind;

/* Takes either decimal mark, and digits in groups. `mark` is '.' or ',' to settle what is ambiguous, or 0.
 * `shown` is set to the mark that the cell itself proves, or 0. */
pp_cell_kind pp_cell_number(const char *cell, char mark, double *value, char *shown);

#endif
