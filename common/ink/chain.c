#include "ink/chain.h"

#include <math.h>

#include "base/memory.h"

static const pp_hmm_arc arcs[PP_PEN_ARCS] = {
    {PP_UP, PP_UP}, {PP_UP, PP_DOWN}, {PP_DOWN, PP_UP}, {PP_DOWN, PP_DOWN}};

/* Without evidence, the pen's approach and exit are not ink. */
static const double in_the_air[PP_PEN_STATES] = {0.98, 0.02};

pp_ink_columns pp_ink_find_columns(const pp_header *header)
{
    return (pp_ink_columns){.t = pp_header_column(header, "t"),
                            .pen = pp_header_column(header, "pen"),
                            .ink = pp_header_column(header, "ink"),
                            .decided = pp_header_column(header, "p_down") >= 0};
}

int pp_ink_level(const pp_ink_columns *columns, const double *row)
{
    double ink = row[columns->ink];
    return isnan(ink) ? -1 : (int)PP_CLAMP(ink * PP_INK_LEVELS, 0, PP_INK_LEVELS - 1);
}

double pp_ink_time_step(double before, double now)
{
    /* Even rows of one instant may differ in state, or a known pen could be impossible. */
    return isnan(now - before) ? 1.0 / 60 : PP_CLAMP(now - before, 1e-3, 60);
}

void pp_ink_transition(const pp_ink_model *model, double seconds, double transition[PP_PEN_ARCS])
{
    double total_rate = model->leaving_rate[PP_UP] + model->leaving_rate[PP_DOWN];
    double effective_time = -expm1(-total_rate * seconds) / total_rate;
    for (int a = 0; a < PP_PEN_ARCS; a++) {
        double leaving = model->leaving_rate[arcs[a].from] * effective_time;
        transition[a] = arcs[a].from == arcs[a].to ? 1 - leaving : leaving;
    }
}

static void weigh_row(const pp_ink_model *model, const pp_ink_columns *columns, const double *row,
                      double likelihood[PP_PEN_STATES])
{
    int level = pp_ink_level(columns, row);
    bool known = columns->pen >= 0 && !isnan(row[columns->pen]) && (level < 0 || !columns->decided);
    for (int state = 0; state < PP_PEN_STATES; state++) {
        if (known)
            likelihood[state] = state == (row[columns->pen] != 0);
        else
            likelihood[state] = level < 0 ? 1 : model->output[state][level];
    }
}

bool pp_ink_unroll(pp_ink_chain *chain, const pp_ink_model *model, const pp_ink_columns *columns,
                   const pp_record *rows, pp_error *error)
{
    size_t steps = rows->row_count;
    size_t needed = steps * (PP_PEN_ARCS + 2 * PP_PEN_STATES) + pp_hmm_work_size(steps, PP_PEN_STATES);
    if (!pp_reserve(&chain->memory, &chain->capacity, needed, sizeof(double), error))
        return false;
    double *transition = chain->memory, *likelihood = transition + steps * PP_PEN_ARCS;
    chain->posterior = likelihood + steps * PP_PEN_STATES;
    chain->work = chain->posterior + steps * PP_PEN_STATES;
    double before = NAN;
    for (size_t i = 0; i < steps; i++) {
        const double *row = pp_record_row(rows, i);
        double now = columns->t < 0 ? NAN : row[columns->t];
        pp_ink_transition(model, pp_ink_time_step(before, now), transition + i * PP_PEN_ARCS);
        weigh_row(model, columns, row, likelihood + i * PP_PEN_STATES);
        before = now;
    }
    chain->hmm = (pp_hmm){.steps = steps,
                          .states = PP_PEN_STATES,
                          .arc_count = PP_PEN_ARCS,
                          .arcs = arcs,
                          .transition = transition,
                          .transition_stride = PP_PEN_ARCS,
                          .likelihood = likelihood,
                          .start = in_the_air,
                          .end = in_the_air};
    return true;
}

void pp_ink_chain_free(pp_ink_chain *chain)
{
    free(chain->memory);
    *chain = (pp_ink_chain){0};
}
