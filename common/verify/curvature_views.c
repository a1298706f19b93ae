/* The figures of McKeague's paper, as records for penplot. */
#include "verify/curvature.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "base/stats.h"

enum { DIGITS = 5, MOST_COLUMNS = 4, SHOWN_ROUNDS = 4 };

/* Remembers a failure, so that a view can be written straight through and checked once. */
typedef struct {
    pp_records *records;
    pp_record *record; /* the one begun last; NULL after a failure */
    bool failed;
    pp_error *error;
} canvas;

static void set_field(canvas *to, const char *key, const char *value)
{
    to->failed = to->failed || !pp_header_set(&to->record->header, key, value, to->error);
}

static void set_number(canvas *to, const char *key, double value)
{
    char text[PP_NUMBER_SIZE + 1];
    *pp_print_number(text, pp_round_significant(value, 3)) = '\0';
    set_field(to, key, text);
}

static void begin(canvas *to, const char *figure, const char *id, const char *columns, const char *plot)
{
    to->record = to->failed ? NULL : pp_records_add(to->records, id, columns, to->error);
    to->failed = !to->record;
    set_field(to, "figure", figure);
    set_field(to, "plot", plot);
}

static void add_row(canvas *to, double a, double b, double c, double d)
{
    double row[MOST_COLUMNS] = {a, b, c, d};
    for (int i = 0; i < MOST_COLUMNS; i++)
        row[i] = pp_round_significant(row[i], DIGITS);
    to->failed = to->failed || !pp_record_append(to->record, row, to->error);
}

static void add_pair(canvas *to, double a, double b)
{
    add_row(to, a, b, 0, 0);
}

static const char *reference_id(const pp_curvature_model *model, size_t i)
{
    return pp_header_id(&model->enrolment->references[i].header);
}

static void set_diagnostics(canvas *to, const pp_posterior_summary *summary)
{
    static const char *const keys[PP_MOVES] = {"births_accepted", "deaths_accepted", "shifts_accepted",
                                               "slopes_accepted", "noise_accepted"};
    set_number(to, "rhat", summary->convergence.rhat);
    set_number(to, "effective_draws", summary->convergence.effective_draws);
    for (int move = 0; move < PP_MOVES; move++)
        set_number(to, keys[move], summary->acceptance[move]);
}

static void draw_posterior(canvas *to, const pp_curvature_model *model)
{
    const pp_posterior_summary *summary = &model->fit.summary;
    const pp_curvature_prior *prior = &summary->prior;
    const char *figure = "Posterior curvature";
    begin(to, figure, "buffer", "arc low high template", "band arc low high");
    set_number(to, "bandwidth", prior->bandwidth);
    for (int i = 0; i < PP_GRID; i++)
        add_row(to, (double)i / PP_STEPS, prior->curvature[i] - prior->buffer,
                prior->curvature[i] + prior->buffer, prior->curvature[i]);
    begin(to, figure, "95% of the draws", "arc low high", "band arc low high");
    for (int i = 0; i < PP_GRID; i++)
        add_row(to, (double)i / PP_STEPS, summary->low[i], summary->high[i], 0);
    begin(to, figure, "posterior mean", "arc curvature", "lines arc curvature");
    set_diagnostics(to, summary);
    for (int i = 0; i < PP_GRID; i++)
        add_pair(to, (double)i / PP_STEPS, summary->mean[i]);
}

/* Centred, and turned to the mean direction of `guide`, since the model knows neither place nor direction. */
static void add_trace(canvas *to, const pp_tangents *trace, const pp_tangents *guide)
{
    double rotation = pp_tangents_rotation(guide, trace), x[PP_GRID] = {0}, y[PP_GRID] = {0};
    for (int i = 0; i < PP_STEPS; i++) {
        x[i + 1] = x[i] + cos(2 * PP_PI * trace->heading[i] + rotation) / PP_STEPS;
        y[i + 1] = y[i] + sin(2 * PP_PI * trace->heading[i] + rotation) / PP_STEPS;
    }
    double centre_x = pp_mean(x, PP_GRID), centre_y = pp_mean(y, PP_GRID);
    for (int i = 0; i < PP_GRID; i++)
        add_row(to, i * 0.01, x[i] - centre_x, y[i] - centre_y, 0);
}

static void read_tangents(canvas *to, const pp_record *record, pp_tangents *tangents)
{
    pp_headings headings = {0};
    bool usable;
    to->failed = to->failed || !pp_headings_from_record(&headings, record, &usable, to->error);
    pp_tangents_from(tangents, &headings);
}

static void draw_traces(canvas *to, const pp_curvature_model *model)
{
    const pp_bootstrap *bootstrap = model->fit.bootstrap;
    for (size_t i = 0; i < bootstrap->references; i++) {
        pp_tangents reference;
        read_tangents(to, model->enrolment->references + i, &reference);
        begin(to, reference_id(model, i), reference_id(model, i), "t x y", "ink");
        add_trace(to, &reference, &reference);
        for (size_t shown = 0; shown < SHOWN_ROUNDS; shown++) {
            size_t round = shown * bootstrap->rounds / SHOWN_ROUNDS;
            char id[32];
            snprintf(id, sizeof id, "simulated %zu", shown + 1);
            begin(to, reference_id(model, i), id, "t x y", "ink");
            add_trace(to, bootstrap->traces + round * bootstrap->references + i, &reference);
        }
    }
}

static void draw_warps(canvas *to, const pp_curvature_model *model)
{
    for (size_t i = 0; i < model->enrolment->count; i++) {
        begin(to, "Posterior mean time warps", reference_id(model, i), "arc warped", "lines arc warped");
        set_number(to, "noise", model->fit.curves[i].noise);
        for (int piece = 0; piece <= PP_WARP_PIECES; piece++)
            add_pair(to, (double)piece / PP_WARP_PIECES, model->fit.curves[i].warp.at[piece]);
    }
}

static void draw_chains(canvas *to, const pp_curvature_model *model)
{
    const pp_posterior_summary *summary = &model->fit.summary;
    for (int chain = 0; chain < PP_CHAINS; chain++) {
        char id[32];
        snprintf(id, sizeof id, "chain %d", chain + 1);
        begin(to, "Markov chains", id, "draw log_likelihood knots warp_spread",
              "channels draw log_likelihood knots warp_spread");
        set_diagnostics(to, summary);
        for (int i = 0, draw = chain * PP_CHAIN_DRAWS; i < PP_CHAIN_DRAWS; i++, draw++)
            add_row(to, i + 1, summary->log_likelihood[draw], summary->knots[draw],
                    summary->warp_spread[draw]);
    }
}

static void draw_quantiles(canvas *to, const pp_bootstrap *bootstrap, const pp_record *record)
{
    pp_tangents tangents;
    double distances[PP_MOST_ROUNDS], null[PP_NULL_CURVES];
    read_tangents(to, record, &tangents);
    pp_bootstrap_distances(bootstrap, &tangents, distances);
    pp_sort(distances, bootstrap->rounds);
    for (int i = 0; i < PP_NULL_CURVES; i++)
        null[i] = bootstrap->null.single[i];
    begin(to, "Q-Q plot of D against D*", pp_header_id(&record->header), "simulated observed",
          "qq simulated observed");
    for (size_t i = 0; i < bootstrap->rounds; i++)
        add_pair(to, pp_quantile(null, PP_NULL_CURVES, ((double)i + 0.5) / (double)bootstrap->rounds),
                 distances[i]);
}

bool pp_curvature_view(const void *shared, const char *view, pp_records *records, pp_error *error)
{
    const pp_curvature_model *model = shared;
    canvas to = {.records = records, .error = error};
    if (strcmp(view, "posterior") == 0)
        draw_posterior(&to, model);
    else if (strcmp(view, "traces") == 0)
        draw_traces(&to, model);
    else if (strcmp(view, "warps") == 0)
        draw_warps(&to, model);
    else if (strcmp(view, "chains") == 0)
        draw_chains(&to, model);
    else if (strcmp(view, "qq") == 0)
        for (size_t i = 0; i < model->enrolment->count; i++)
            draw_quantiles(&to, model->fit.bootstrap, model->enrolment->references + i);
    else
        return pp_fail(error, "the curvature method has no view '%s'; use %s", view, PP_CURVATURE_VIEWS);
    return !to.failed;
}

bool pp_curvature_explain(const void *model, const pp_record *record, pp_records *records, pp_error *error)
{
    canvas to = {.records = records, .error = error};
    draw_quantiles(&to, ((const pp_curvature_model *)model)->fit.bootstrap, record);
    return !to.failed;
}
