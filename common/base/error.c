#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"

void pp_error_set(pp_error *error, const char *format, ...)
{
    pp_error next;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(next.message, sizeof next.message, format, arguments);
    va_end(arguments);
    pp_blank_controls(next.message);
    *error = next;
}
