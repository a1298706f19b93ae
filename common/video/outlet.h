/* Bulk output. Into a pipe, Linux is handed the pages themselves, which costs a fraction of write(). A page
 * that was handed over is never written again, so it is safe whatever the reader does with it. */
#ifndef PP_VIDEO_OUTLET_H
#define PP_VIDEO_OUTLET_H

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    FILE *stream;
    bool splices;
    char *mapping, *block;
    size_t sent, filled; /* bytes of the block */
} pp_outlet;

void pp_outlet_open(pp_outlet *outlet, FILE *stream);
/* Drops what was not flushed. The stream stays open. */
void pp_outlet_close(pp_outlet *outlet);

/* These set errno when they fail. */
bool pp_outlet_write(pp_outlet *outlet, const void *bytes, size_t size);
bool pp_outlet_flush(pp_outlet *outlet);

#endif
