/* Writes gzip. Reading it is part of base/input.h. */
#ifndef PP_BASE_GZIP_H
#define PP_BASE_GZIP_H

#include <stdio.h>

#include "base/error.h"

/* Writes one member; members may follow each other. Write errors are left in the stream. */
bool pp_write_gzip(FILE *stream, const void *bytes, size_t size, pp_error *error);

#endif
