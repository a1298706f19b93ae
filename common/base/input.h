/* Bytes and lines from a file, a pipe or memory, gzipped or not. It never waits for more than it was
 * asked for, which stdio and gzread do, so a live pipeline does not lag. */
#ifndef PP_BASE_INPUT_H
#define PP_BASE_INPUT_H

#include <stddef.h>
#include <sys/types.h>

#include "base/error.h"

enum { PP_MAX_LINE = 1 << 16 };

typedef struct pp_input pp_input;

/* NULL or "-" is standard input, named "stdin". */
pp_input *pp_input_open(const char *path, pp_error *error);
/* The bytes must outlive the input. */
pp_input *pp_input_from_memory(const char *name, const void *bytes, size_t size, pp_error *error);
void pp_input_close(pp_input *input);

const char *pp_input_name(const pp_input *input);
/* The number of the line that was read last, from 1. */
long pp_input_line_number(const pp_input *input);

/* Has `call` run before each read that may wait, as one from a pipe does. A filter flushes its output there.
 */
void pp_input_before_wait(pp_input *input, void (*call)(void *), void *context);

/* Shows the next bytes without taking them: `wanted` (at most PP_MAX_LINE) or more, fewer only at the end.
 * Returns how many, or -1. They last until the next call. */
ssize_t pp_input_peek(pp_input *input, size_t wanted, const unsigned char **bytes, pp_error *error);
/* Takes bytes that a peek has shown. */
void pp_input_skip(pp_input *input, size_t count);

/* Returns `size`, less at the end of the input, or -1. */
ssize_t pp_input_read(pp_input *input, void *bytes, size_t size, pp_error *error);

/* The next line, without its LF, CRLF or CR, or a UTF-8 byte-order mark. It may be changed, and lasts until
 * the next call. A NUL byte is an error, which is how UTF-16 and binary files are refused. */
pp_next pp_input_line(pp_input *input, char **line, pp_error *error);

/* All that is left, NUL-terminated, for the caller to free. More than `limit` bytes is an error. */
char *pp_input_read_all(pp_input *input, size_t limit, size_t *size, pp_error *error);

#endif
