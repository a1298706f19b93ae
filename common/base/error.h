/* How the library reports failure: a function returns false, NULL or PP_FAILED and leaves a message. */
#ifndef PP_BASE_ERROR_H
#define PP_BASE_ERROR_H

#include <stdbool.h>

/* The message reads "file:line: what is wrong; what to do", and is always one line. */
typedef struct {
    char message[1024];
} pp_error;

/* The result of asking a stream for its next item. */
typedef enum { PP_FAILED = -1, PP_END = 0, PP_ITEM = 1 } pp_next;

#define PP_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Sets the message. An argument may be error->message itself, to put context before it. */
void pp_error_set(pp_error *error, const char *format, ...) PP_PRINTF(2);

/* For `return pp_fail(error, ...)`. Macros, so that static analysis sees the value. */
#define pp_fail(...) (pp_error_set(__VA_ARGS__), false)
#define pp_fail_next(...) (pp_error_set(__VA_ARGS__), PP_FAILED)

#endif
