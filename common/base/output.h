/* An output file that appears whole or not at all: it is written beside its place, then renamed. */
#ifndef PP_BASE_OUTPUT_H
#define PP_BASE_OUTPUT_H

#include <stdio.h>

#include "base/error.h"

enum {
    PP_OUTPUT_PRIVATE = 1,    /* mode 0600 */
    PP_OUTPUT_NO_REPLACE = 2, /* fail if the file exists, also if it appears meanwhile */
};

typedef struct {
    FILE *stream;
    char *path, *temporary; /* no temporary for standard output, pipes and devices */
    unsigned flags;
} pp_output;

/* NULL or "-" is standard output. After success, end with one commit or one discard. */
bool pp_output_open(pp_output *output, const char *path, unsigned flags, pp_error *error);

/* Reports any write error since the opening, and then leaves an existing file as it was. */
bool pp_output_commit(pp_output *output, pp_error *error);

/* Does nothing to an output that is zeroed or has ended. */
void pp_output_discard(pp_output *output);

#endif
