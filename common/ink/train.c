#include "ink/train.h"

#include <math.h>

#include "base/memory.h"
#include "ink/chain.h"

enum { MAX_ROUNDS = 100, MIN_ROWS = 100 };

/* This share of each state's output is spread over all levels, so that no single row is taken as proof. */
static const double stray_share = 0.02;
static const double neighbour_share = 0.5;

typedef struct {
    double levels[PP_PEN_STATES][PP_INK_LEVELS], seconds[PP_PEN_STATES], arc_uses[PP_PEN_ARCS];
    double log_likelihood;
    size_t rows_with_evidence;
} tally;

/* The slopes decide which state learns to be which. */
static void first_guess(pp_ink_model *model)
{
    *model = (pp_ink_model){.leaving_rate = {2, 2}};
    for (int level = 0; level < PP_INK_LEVELS; level++) {
        double share = (2.0 * level + 1) / (PP_INK_LEVELS * PP_INK_LEVELS);
        model->output[PP_DOWN][level] = model->output[PP_UP][PP_INK_LEVELS - 1 - level] = share;
    }
}

static bool add_record(tally *sums, const pp_ink_model *model, const pp_record *record, pp_ink_chain *chain,
                       pp_error *error)
{
    if (pp_header_unusable(&record->header) || record->row_count == 0)
        return true;
    pp_ink_columns columns = pp_ink_find_columns(&record->header);
    if (columns.ink < 0 || columns.t < 0)
        return pp_fail(error, "%s: training needs the columns t and ink; give pentrack's output",
                       pp_header_id(&record->header));
    if (!pp_ink_unroll(chain, model, &columns, record, error))
        return false;
    sums->log_likelihood += pp_hmm_posterior(&chain->hmm, chain->posterior, sums->arc_uses, chain->work);
    for (size_t i = 0; i < record->row_count; i++) {
        const double *row = pp_record_row(record, i), *posterior = chain->posterior + i * PP_PEN_STATES;
        double next_time = pp_record_row(record, PP_MIN(i + 1, record->row_count - 1))[columns.t];
        double seconds = fmin(pp_ink_time_step(row[columns.t], next_time), 0.1); /* a gap shows no changes */
        int level = pp_ink_level(&columns, row);
        sums->rows_with_evidence += level >= 0;
        for (int state = 0; state < PP_PEN_STATES; state++) {
            sums->seconds[state] += posterior[state] * seconds;
            if (level >= 0)
                sums->levels[state][level] += posterior[state];
        }
    }
    return true;
}

/* Neighbouring levels mean nearly the same, so each count is shared with them. A rare level then goes with
 * the common one beside it, and is not left to whichever state it first drifts to. */
static void spread_levels(const double counts[PP_INK_LEVELS], double spread[PP_INK_LEVELS])
{
    for (int from = 0; from < PP_INK_LEVELS; from++) {
        double total = 0;
        for (int to = 0; to < PP_INK_LEVELS; to++)
            total += pow(neighbour_share, abs(to - from));
        for (int to = 0; to < PP_INK_LEVELS; to++)
            spread[to] += counts[from] * pow(neighbour_share, abs(to - from)) / total;
    }
}

static void reestimate(pp_ink_model *model, const tally *sums)
{
    for (int state = 0; state < PP_PEN_STATES; state++) {
        double changes = sums->arc_uses[state * PP_PEN_STATES + !state], total = PP_INK_LEVELS;
        model->leaving_rate[state] = (changes + 1) / (sums->seconds[state] + 1);
        double counts[PP_INK_LEVELS] = {0};
        spread_levels(sums->levels[state], counts);
        for (int level = 0; level < PP_INK_LEVELS; level++)
            total += counts[level];
        for (int level = 0; level < PP_INK_LEVELS; level++)
            model->output[state][level] =
                (1 - stray_share) * (counts[level] + 1) / total + stray_share / PP_INK_LEVELS;
    }
    /* Where there is no evidence Viterbi rests in the steadier state, and that must not invent ink. */
    model->leaving_rate[PP_UP] = fmin(model->leaving_rate[PP_UP], 0.9 * model->leaving_rate[PP_DOWN]);
}

bool pp_ink_train(pp_ink_model *model, const pp_records *records, pp_error *error)
{
    first_guess(model);
    pp_ink_chain chain = {0};
    bool ok = true;
    double before = -INFINITY;
    for (int round = 0; ok && round < MAX_ROUNDS; round++) {
        tally sums = {0};
        for (size_t i = 0; ok && i < records->count; i++)
            ok = add_record(&sums, model, &records->items[i], &chain, error);
        if (ok && sums.rows_with_evidence < MIN_ROWS)
            ok = pp_fail(error, "only %zu rows have ink evidence; train on at least %d",
                         sums.rows_with_evidence, MIN_ROWS);
        reestimate(model, &sums);
        if (fabs(sums.log_likelihood - before) < 1e-5 * (double)sums.rows_with_evidence)
            break;
        before = sums.log_likelihood;
    }
    pp_ink_chain_free(&chain);
    return ok;
}
