#include "cli/stream.h"
#include "ink/strokes.h"

static int method;
static pp_strokes strokes = {.vote = {.method = PP_VOTE_STATES, .sure = 0.75}};

static const pp_option options[] = {
    {"method", 0, "speed", "where to cut", .choice = &method},
    {"vote", 0, "states|confidence|none", "how a segment settles its doubtful rows",
     .choice = &strokes.vote.method},
    {"sure", 0, "P", "the vote spares rows whose state is more probable than this",
     .real = &strokes.vote.sure, .min = 0.5, .max = 1},
    {0},
};

static const cli_tool tool = {"pensegment",
                              "[OPTION...] [FILE...]",
                              "Cut trajectories into segments, and settle the pen's state by segment.",
                              options,
                              .writes_records = true,
                              .drains = true};

static bool begin(void *context, pp_header *header, pp_error *error)
{
    return pp_strokes_begin(context, header, error);
}

static bool settle(void *context, pp_record *pending, bool at_end, size_t *settled, pp_error *error)
{
    return pp_strokes_settle(context, pending, at_end, settled, error);
}

int main(int argc, char **argv)
{
    cli_operands operands = cli_start(&tool, argc, argv);
    cli_stream(operands, &(cli_stage){begin, settle, &strokes});
    pp_strokes_free(&strokes);
    return cli_finish();
}
