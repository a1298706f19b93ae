#include "ink/decode.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "curve/sensor.h"

enum { DECIMALS = 3, ROWS_BETWEEN_TRIES = 12 };
static const double close_enough = 1e-4;

bool pp_ink_begin(pp_ink_decoder *decoder, pp_header *header, pp_error *error)
{
    decoder->columns = pp_ink_find_columns(header);
    decoder->resumes = false;
    decoder->next_try = ROWS_BETWEEN_TRIES;
    decoder->from_force = decoder->columns.ink < 0 && decoder->columns.pen < 0 && pp_is_sensor(header) &&
                          pp_sensor_columns(header) & 1U << PP_SENSOR_FORCE && !pp_header_unusable(header);
    if (decoder->from_force)
        return pp_header_ensure_column(header, "pen", error) >= 0;
    if (decoder->columns.ink < 0)
        return true;
    return (decoder->columns.pen = pp_header_ensure_column(header, "pen", error)) >= 0 &&
           (decoder->p_down = pp_header_ensure_column(header, "p_down", error)) >= 0;
}

static bool check_newest_row(const pp_ink_decoder *decoder, const pp_record *pending, pp_error *error)
{
    const pp_ink_columns *columns = &decoder->columns;
    const double *row = pp_record_row(pending, pending->row_count - 1);
    if (columns->ink >= 0 && (row[columns->ink] < 0 || row[columns->ink] > 1))
        return pp_fail(error, "%s: ink is %g; evidence runs from 0 to 1, or is nan",
                       pp_header_id(&pending->header), row[columns->ink]);
    if (columns->ink < 0 && columns->pen >= 0 && isnan(row[columns->pen]) &&
        !pp_header_unusable(&pending->header))
        return pp_fail(error,
                       "%s: the pen state is unknown and there is no ink column; give pentrack's output",
                       pp_header_id(&pending->header));
    return true;
}

/* Carries a belief about the last settled row over to the first pending one. */
static void carry_over(const pp_ink_decoder *decoder, const pp_record *pending, const double *belief,
                       double start[PP_PEN_STATES])
{
    double now = decoder->columns.t < 0 ? NAN : pending->values[decoder->columns.t], transition[PP_PEN_ARCS];
    pp_ink_transition(&decoder->model, pp_ink_time_step(decoder->last_time, now), transition);
    for (int to = 0; to < PP_PEN_STATES; to++)
        start[to] = belief[PP_UP] * transition[to] + belief[PP_DOWN] * transition[PP_PEN_STATES + to];
}

static void decode_into(pp_ink_decoder *decoder, int slot, const pp_hmm *best, const pp_hmm *all)
{
    pp_ink_chain *chain = &decoder->chain;
    pp_hmm_best_path(best, decoder->path[slot], chain->work);
    pp_hmm_posterior(all, chain->posterior, NULL, chain->work);
    for (size_t i = 0; i < all->steps; i++)
        decoder->probability[slot][i] = chain->posterior[i * PP_PEN_STATES + PP_DOWN];
}

/* Whatever follows, it pulls the last row up or down. Rows that come out the same both ways are settled. */
static size_t count_settled(pp_ink_decoder *decoder, pp_hmm *best, pp_hmm *all)
{
    static const double pull[PP_PEN_STATES][PP_PEN_STATES] = {{1, 1e-30}, {1e-30, 1}};
    for (int state = 0; state < PP_PEN_STATES; state++) {
        best->end = all->end = pull[state];
        decode_into(decoder, state, best, all);
    }
    size_t count = 0;
    while (count < all->steps && decoder->path[PP_UP][count] == decoder->path[PP_DOWN][count] &&
           fabs(decoder->probability[PP_UP][count] - decoder->probability[PP_DOWN][count]) < close_enough)
        count++;
    return count;
}

static void remember_last(pp_ink_decoder *decoder, const pp_record *pending, pp_hmm all, size_t settled)
{
    all.steps = settled;
    all.end = NULL;
    pp_hmm_posterior(&all, decoder->chain.posterior, NULL, decoder->chain.work);
    memcpy(decoder->last_belief, decoder->chain.posterior + (settled - 1) * PP_PEN_STATES,
           sizeof decoder->last_belief);
    decoder->last_state = decoder->path[0][settled - 1];
    decoder->last_time =
        decoder->columns.t < 0 ? NAN : pp_record_row(pending, settled - 1)[decoder->columns.t];
    decoder->resumes = true;
}

bool pp_ink_settle(pp_ink_decoder *decoder, pp_record *pending, bool at_end, size_t *settled, pp_error *error)
{
    size_t count = pending->row_count;
    if (decoder->from_force) { /* its threshold depends on the whole record */
        *settled = at_end ? count : 0;
        return !*settled || pp_sensor_add_pen(pending, error);
    }
    *settled = decoder->columns.ink < 0 ? count : 0;
    if (count && !check_newest_row(decoder, pending, error))
        return false;
    bool full = count == PP_INK_MAX_PENDING;
    if (*settled == count || !(at_end || full || count >= decoder->next_try))
        return true;
    if (!pp_ink_unroll(&decoder->chain, &decoder->model, &decoder->columns, pending, error))
        return false;

    pp_hmm best = decoder->chain.hmm, all = best;
    double best_start[PP_PEN_STATES], all_start[PP_PEN_STATES];
    if (decoder->resumes) {
        const double certain[PP_PEN_STATES] = {decoder->last_state == PP_UP, decoder->last_state == PP_DOWN};
        carry_over(decoder, pending, certain, best_start);
        carry_over(decoder, pending, decoder->last_belief, all_start);
        best.start = best_start;
        all.start = all_start;
    }
    if (at_end || full) {
        decode_into(decoder, 0, &best, &all);
        *settled = at_end ? count : count / 2;
    } else {
        *settled = count_settled(decoder, &best, &all);
    }
    if (*settled)
        remember_last(decoder, pending, all, *settled);
    for (size_t i = 0; i < *settled; i++) {
        double *row = pp_record_row(pending, i);
        row[decoder->columns.pen] = decoder->path[0][i];
        row[decoder->p_down] = pp_round(decoder->probability[0][i], DECIMALS);
    }
    /* Waiting longer when more is left keeps the total work linear. */
    size_t left = count - *settled;
    decoder->next_try = left + left / 2 + ROWS_BETWEEN_TRIES;
    return true;
}

void pp_ink_decoder_free(pp_ink_decoder *decoder)
{
    pp_ink_chain_free(&decoder->chain);
}
