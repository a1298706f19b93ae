#include "cli/stream.h"
#include "ink/corners.h"
#include "ink/strokes.h"

enum { BY_SPEED, BY_IMPORTANCE };

static int method = BY_SPEED;
static pp_strokes strokes = {.vote = {.method = PP_VOTE_STATES, .majority = 0.5, .sure = 0.75}};

static const pp_option options[] = {
    {"method", 0, "speed|importance", "cut where the pen is slow or turns, or at the corners of the shape",
     .choice = &method},
    {"vote", 0, "states|confidence|none", "how a segment settles its doubtful rows",
     .choice = &strokes.vote.method},
    {"majority", 0, "SHARE", "a segment is ink if its vote is above this", .real = &strokes.vote.majority,
     .min = 0, .max = 1},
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

static bool cut_at_corners(pp_record *record, void *vote, pp_error *error)
{
    return pp_segment_at_corners(record, *(pp_vote *)vote, error);
}

int main(int argc, char **argv)
{
    cli_operands operands = cli_start(&tool, argc, argv);
    if (method == BY_IMPORTANCE)
        cli_filter(operands, cut_at_corners, &strokes.vote);
    else
        cli_stream(operands, &(cli_stage){begin, settle, &strokes});
    pp_strokes_free(&strokes);
    return cli_finish();
}
