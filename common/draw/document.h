/* Writes figures as a PNG, SVG or PDF file. */
#ifndef PP_DRAW_DOCUMENT_H
#define PP_DRAW_DOCUMENT_H

#include <stdio.h>

#include "draw/figure.h"

typedef enum { PP_PNG, PP_SVG, PP_PDF } pp_picture_format;

enum { PP_MAX_SHEET_FIGURES = 400 };

/* By the extension, in either case; -1 for any other. */
int pp_picture_format_of(const char *path);

/* A PDF file has a page for each figure. The other two set several figures side by side, with captions. */
bool pp_document_write(FILE *stream, pp_picture_format format, const pp_figure *figures, size_t count,
                       pp_error *error);

#endif
