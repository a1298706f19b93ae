#include "ink/vote.h"

#include <math.h>

void pp_vote_begin(pp_vote *vote, const pp_header *header)
{
    vote->pen = pp_header_column(header, "pen");
    vote->ink = pp_header_column(header, "ink");
    vote->p_down = pp_header_column(header, "p_down");
    vote->confident_state = -1;
}

bool pp_vote_check_row(const pp_vote *vote, const pp_record *record, size_t row, pp_error *error)
{
    if (vote->pen >= 0 && vote->ink >= 0 && isnan(pp_record_row(record, row)[vote->pen]) &&
        !pp_header_unusable(&record->header))
        return pp_fail(error, "%s: the pen state is unknown; pipe the record through penink first",
                       pp_header_id(&record->header));
    return true;
}

static bool is_down(const pp_vote *vote, const double *row)
{
    return vote->pen < 0 || row[vote->pen] > 0;
}

/* A known pen and a lost track are never in doubt. */
static bool in_doubt(const pp_vote *vote, const double *row)
{
    if (vote->pen < 0 || vote->p_down < 0)
        return false;
    double p_down = row[vote->p_down];
    bool given = (p_down == 0 || p_down == 1) && (vote->ink < 0 || isnan(row[vote->ink]));
    return !given && (is_down(vote, row) ? p_down : 1 - p_down) <= vote->sure;
}

bool pp_vote_confirms_change(pp_vote *vote, const pp_record *record, size_t row, size_t *first)
{
    if (in_doubt(vote, pp_record_row(record, row)))
        return false;
    int before = vote->confident_state, now = is_down(vote, pp_record_row(record, row));
    vote->confident_state = now;
    if (before < 0 || before == now)
        return false;
    while (row > 0 && is_down(vote, pp_record_row(record, row - 1)) == now)
        row--;
    *first = row;
    return true;
}

static void hold_vote(const pp_vote *vote, pp_record *record, size_t first, size_t end)
{
    int voter = vote->method == PP_VOTE_STATES ? vote->pen : vote->ink;
    double lead = 0;
    for (size_t i = first; voter >= 0 && i < end; i++) {
        double value = pp_record_row(record, i)[voter];
        lead += isnan(value) ? 0 : value - vote->majority;
    }
    for (size_t i = first; lead != 0 && i < end; i++)
        if (in_doubt(vote, pp_record_row(record, i)))
            pp_record_row(record, i)[vote->pen] = lead > 0;
}

void pp_vote_by_segment(const pp_vote *vote, pp_record *record, size_t count, int segment)
{
    if (vote->method == PP_VOTE_NONE || vote->p_down < 0)
        return;
    for (size_t first = 0, end = 1; first < count; end++) {
        if (end == count || pp_record_row(record, end)[segment] != pp_record_row(record, first)[segment]) {
            hold_vote(vote, record, first, end);
            first = end;
        }
    }
}
