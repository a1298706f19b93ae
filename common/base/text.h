/* Small string helpers. */
#ifndef PP_BASE_TEXT_H
#define PP_BASE_TEXT_H

#include "base/error.h"

/* Turns tabs, line ends and other control characters into spaces, so that text stays in its field. */
void pp_blank_controls(char *text);

/* Cuts the spaces and tabs from the text's end, and returns where it starts after those at its front. */
char *pp_trim(char *text);

/* Like sprintf, into memory that the caller frees. */
char *pp_format(pp_error *error, const char *format, ...) PP_PRINTF(2);

#endif
