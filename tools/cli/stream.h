/* The loop of a filter that adds columns, and passes rows on as soon as they are settled. */
#ifndef PP_CLI_STREAM_H
#define PP_CLI_STREAM_H

#include "cli.h"

typedef struct {
    /* May add columns, whose values arrive as NAN. */
    bool (*begin)(void *context, pp_header *header, pp_error *error);
    /* Runs after each new row and at the end, and says how many of the first pending rows may leave. */
    bool (*settle)(void *context, pp_record *pending, bool at_end, size_t *settled, pp_error *error);
    void *context;
} cli_stage;

void cli_stream(cli_operands operands, const cli_stage *stage);

#endif
