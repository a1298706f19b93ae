#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "cli/cli.h"
#include "cli/methods.h"
#include "eval/protocol.h"
#include "match/rates.h"

enum { MAX_FARS = 16, DIGITS = 7 };

static bool from_scores, higher;
static int references = 5, probes = -1, resamples = 1000;
static const char *far_list = "10,1,0.1", *det_path, *scores_path;
static double fars[MAX_FARS];
static size_t far_count, trials_of[PP_KINDS];
static pp_error error;

static const pp_option options[] = {
    {"scores", 's', .flag = &from_scores,
     .help = "the input is SCORE [WRITER] genuine|forgery|random, not a manifest"},
    {"higher", .flag = &higher, .help = "among those scores, a higher one is more genuine"},
    {"references", 'n', "N", "genuine signatures to enrol for each writer", .integer = &references, .min = 1,
     .max = 1000},
    {"random", 0, "N", "random forgeries from each writer; all if not given", .integer = &probes, .max = 1e6},
    {"far", 0, "LIST", "give the FRR at these FARs, in percent", .text = &far_list},
    {"resamples", 0, "N", "for the 95% intervals", .integer = &resamples, .max = 1e5},
    {"det", 0, "FILE", "write the DET curves there; - puts them in place of the report", .text = &det_path},
    {"write-scores", 0, "FILE", "the same for the score of every trial", .text = &scores_path},
    {0},
};

static bool is_stdout(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

static void check_options(cli_operands operands)
{
    for (const char *text = far_list; *text; text += *text == ',') {
        double *far = &fars[far_count];
        text = far_count++ < MAX_FARS ? pp_scan_number(text, far) : NULL;
        if (!text || (*text && *text != ',') || !(*far >= 0 && *far <= 100))
            cli_die("--far: '%s' is not allowed; give up to %d percentages, such as 1,0.1", far_list,
                    MAX_FARS);
    }
    if (operands.count > 1)
        cli_die("give one list; cat joins several");
    if (from_scores ? cli_method_given() : higher)
        cli_die("--higher goes with --scores, and --method and its settings with a manifest");
    if (is_stdout(det_path) && is_stdout(scores_path))
        cli_die("--det and --write-scores cannot both be standard output; name a file for one");
}

static void show_progress(size_t done, size_t total)
{
    cli_progress("%zu of %zu signatures", done, total);
}

static void run_protocol(pp_input *manifest, pp_outcome *outcome)
{
    pp_signature_set set = {0};
    cli_check(pp_set_read(&set, manifest, &error), &error);
    const pp_record *sample = set.records.items;
    while (pp_header_unusable(&sample->header) && sample + 1 < set.records.items + set.records.count)
        sample++;
    pp_template blank;
    cli_template_init(&blank, sample);
    pp_protocol protocol = {&blank, (size_t)references, probes < 0 ? SIZE_MAX : (size_t)probes,
                            show_progress};
    cli_check(pp_set_evaluate(&set, &protocol, outcome, &error), &error);
    if (outcome->unenrolled)
        cli_warn("left out %zu writers with fewer than %d usable genuine signatures", outcome->unenrolled,
                 references);
    pp_set_free(&set);
}

/* Inside, a lower score is always more genuine. This turns a score either way. */
static double turned(double score)
{
    return higher && isfinite(score) ? 0 - score : score;
}

static void find_rates(pp_labels *scores, pp_rates rates[PP_KINDS], const char *source)
{
    for (pp_label *label = scores->items; label < scores->items + scores->count; label++)
        trials_of[label->kind]++;
    if (trials_of[PP_GENUINE] == 0 || trials_of[PP_GENUINE] == scores->count)
        cli_die("%s: there is no %s to test; error rates need both kinds%s", source,
                trials_of[PP_GENUINE] ? "forgery" : "genuine signature",
                from_scores ? "" : ", besides the references");
    pp_trial *trials = pp_alloc(scores->count, sizeof *trials, &error);
    cli_check(trials, &error);
    for (pp_kind kind = PP_FORGERY; kind < PP_KINDS; kind++) {
        size_t count = 0;
        for (const pp_label *label = scores->items; label < scores->items + scores->count; label++)
            if (label->kind == PP_GENUINE || label->kind == kind)
                trials[count++] = (pp_trial){turned(label->score), label->writer, label->kind == PP_GENUINE};
        cli_check(!trials_of[kind] || pp_rates_of(&rates[kind], trials, count, (size_t)resamples, &error),
                  &error);
    }
    free(trials);
}

static void write_scores(const pp_labels *scores)
{
    pp_output *output = cli_output(scores_path, 0);
    for (const pp_label *label = scores->items; label < scores->items + scores->count; label++) {
        char text[PP_NUMBER_SIZE + 1] = "unusable";
        if (isfinite(label->score))
            *pp_print_number(text, label->score) = 0;
        fprintf(output->stream, "%s\t%s\t%s\n", text, scores->writers[label->writer]->name,
                pp_kind_names[label->kind]);
    }
    cli_commit(output);
}

static void write_det(const pp_rates rates[PP_KINDS])
{
    pp_output *output = cli_output(det_path, 0);
    pp_writer *writer = pp_writer_open(output->stream, false, NULL, &error);
    cli_check(writer, &error);
    for (pp_kind kind = PP_FORGERY; kind < PP_KINDS; kind++) {
        if (!trials_of[kind])
            continue;
        pp_header header = {0};
        cli_check(pp_header_set(&header, "id", kind == PP_RANDOM ? "random forgeries" : "skilled forgeries",
                                &error) &&
                      pp_header_set(&header, "figure", "Detection error trade-off", &error) &&
                      pp_header_set(&header, "plot", "det far frr", &error) &&
                      pp_header_add_columns(&header, "threshold far frr", &error),
                  &error);
        pp_write_header(writer, &header);
        for (size_t i = 0; i < rates[kind].point_count; i++) {
            const pp_operating_point *point = &rates[kind].points[i];
            pp_write_row(writer,
                         (double[]){turned(point->threshold), pp_round_significant(point->far, DIGITS),
                                    pp_round_significant(point->frr, DIGITS)});
        }
        cli_check(pp_write_end(writer, &header, &error), &error);
        pp_header_free(&header);
    }
    cli_check(pp_writer_flush(writer, &error), &error);
    pp_writer_close(writer);
    cli_commit(output);
}

static void print_estimate(const char *prefix, const char *name, pp_estimate estimate)
{
    if (isnan(estimate.low))
        printf("%s%s\t%.3f\n", prefix, name, 100 * estimate.value);
    else
        printf("%s%s\t%.3f\t%.3f\t%.3f\n", prefix, name, 100 * estimate.value, 100 * estimate.low,
               100 * estimate.high);
}

static void print_rates(const pp_rates *rates, const char *prefix, bool by_writer)
{
    print_estimate(prefix, "eer", rates->eer);
    if (by_writer && !isnan(rates->writer_eer.value))
        print_estimate(prefix, "writer_eer", rates->writer_eer);
    printf("%sthreshold\t%.10g\n", prefix, turned(rates->threshold));
    for (size_t i = 0; i < far_count; i++) {
        pp_operating_point point = pp_rates_at_far(rates, fars[i] / 100);
        printf("%sfrr_at_far_%g\t%.3f\n", prefix, fars[i], 100 * point.frr);
        printf("%sthreshold_at_far_%g\t%.10g\n", prefix, fars[i], turned(point.threshold));
    }
}

static void print_decisions(const pp_outcome *outcome)
{
    static const char *const levels[PP_LEVELS] = {"low", "normal", "high"};
    static const char *const errors[PP_KINDS] = {"frr", "far", "random_far"};
    for (int level = 0; level < PP_LEVELS; level++) {
        for (pp_kind kind = 0; kind < PP_KINDS; kind++) {
            size_t accepted = outcome->accepted[level][kind], all = trials_of[kind];
            if (all)
                printf("%s_%s\t%.3f\n", levels[level], errors[kind],
                       100.0 * (double)(kind == PP_GENUINE ? all - accepted : accepted) / (double)all);
        }
    }
    if (outcome->searches && trials_of[PP_RANDOM])
        printf("identified\t%.3f\n", 100.0 * (double)outcome->identified / (double)outcome->searches);
}

static void print_report(const pp_outcome *outcome, const pp_rates rates[PP_KINDS])
{
    const pp_labels *scores = &outcome->scores;
    size_t unusable = 0;
    for (size_t i = 0; i < scores->count; i++)
        unusable += scores->items[i].kind != PP_RANDOM && scores->items[i].score == INFINITY;
    printf("writers\t%zu\n", scores->writer_count);
    for (pp_kind kind = 0; kind < PP_KINDS; kind++)
        printf("%s\t%zu\n", pp_kind_names[kind], trials_of[kind]);
    printf("unusable\t%zu\n", unusable);
    for (pp_kind kind = PP_FORGERY; kind < PP_KINDS; kind++)
        if (trials_of[kind])
            print_rates(&rates[kind], kind == PP_RANDOM ? "random_" : "", *scores->writers[0]->name);
    if (!from_scores)
        print_decisions(outcome);
}

int main(int argc, char **argv)
{
    const cli_tool tool = {"sigeval", "[OPTION...] [LIST]",
                           "Measure a verifier's error rates from labelled signatures, or from scores.",
                           .options = cli_with_method_options(options)};
    cli_operands operands = cli_start(&tool, argc, argv);
    check_options(operands);
    pp_input *input = pp_input_open(operands.count ? operands.paths[0] : NULL, &error);
    cli_check(input, &error);
    pp_outcome outcome = {0};
    if (from_scores)
        cli_check(pp_read_scores(&outcome.scores, input, &error), &error);
    else
        run_protocol(input, &outcome);
    pp_rates rates[PP_KINDS] = {{0}};
    find_rates(&outcome.scores, rates, pp_input_name(input));
    if (scores_path)
        write_scores(&outcome.scores);
    if (det_path)
        write_det(rates);
    if (!is_stdout(scores_path) && !is_stdout(det_path))
        print_report(&outcome, rates);
    for (pp_kind kind = 0; kind < PP_KINDS; kind++)
        pp_rates_free(&rates[kind]);
    pp_labels_free(&outcome.scores);
    pp_input_close(input);
    return cli_finish();
}
