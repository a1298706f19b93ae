/* Small string helpers. */
#ifndef PP_BASE_TEXT_H
#define PP_BASE_TEXT_H

#include <stddef.h>

#include "base/error.h"

/* Turns tabs, line ends and other control characters into spaces, so that text stays in its field. */
void pp_blank_controls(char *text);

/* Cuts the spaces and tabs from the text's end, and returns where it starts after those at its front. */
char *pp_trim(char *text);

/* The length of the UTF-8 byte-order mark that starts the text: 3, or 0. */
size_t pp_byte_order_mark(const char *text);

/* The bytes in the UTF-8 character that starts the text; 0 if it is malformed or one that XML forbids. */
size_t pp_utf8_length(const char *text);

/* Like sprintf, into memory that the caller frees. */
char *pp_format(pp_error *error, const char *format, ...) PP_PRINTF(2);

#endif
