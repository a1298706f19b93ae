#include <math.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/methods.h"
#include "verify/gallery.h"
#include "verify/judge.h"

static int level = -1, top;
static double far = NAN, stake = NAN, usual_stake = 100;
static const char *claim, *explanation_path;
static bool learn;
static pp_policy policy;
static pp_error error;

static const pp_option options[] = {
    {"level", 'l', "low|normal|high", "strictness; normal if not given", .choice = &level},
    {"far", 0, "PERCENT", "the share of skilled forgeries to accept, instead of a level", .real = &far,
     .min = 0.001, .max = 50},
    {"stake", 0, "AMOUNT", "what is at risk; above the usual stake, strictness rises", .real = &stake,
     .max = 1e15},
    {"usual-stake", 0, "AMOUNT", "what the level is meant for", .real = &usual_stake, .min = 0.001,
     .max = 1e15},
    {"evidence", 0, "LOG_ODDS", "another biometric's log odds of an impostor, added to the score",
     .real = &policy.evidence, .min = -100, .max = 100},
    {"learn", .flag = &learn, .help = "add clearly genuine signatures to the template"},
    {"allow-copies", .flag = &policy.allow_copies, .help = "do not reject replayed signatures"},
    {"top", 'k', "K", "when identifying, list the K likeliest writers", .integer = &top, .min = 1,
     .max = PP_MAX_RANKS},
    {"claim", 0, "NAME", "verify against this writer of a folder or a joint template", .text = &claim},
    {"explain", 0, "FILE", "write records that show each comparison, for penplot", .text = &explanation_path},
    {0},
};

/* The expected loss to a forger stays the same as the stake rises. */
static double wanted_false_accepts(void)
{
    if (level >= 0 && !isnan(far))
        cli_die("--level and --far both set the threshold; give one of them");
    double rate = isnan(far) ? pp_level_rates[level >= 0 ? level : PP_LEVEL_NORMAL] : far / 100;
    return stake > usual_stake ? rate * usual_stake / stake : rate;
}

/* Decides again under the lock, so that two processes cannot both accept one signature. */
static void update_template(pp_ranked *best, const pp_record *record, pp_verdict *verdict)
{
    int lock = pp_template_lock(best->path, &error);
    cli_check(lock >= 0 && pp_ranked_refresh(best, record, &error) &&
                  pp_judge(verdict, best->template, best->writer, record, &best->score, &policy, &error),
              &error);
    bool remembered = verdict->accepted && pp_has_history(best->template), learned = false;
    cli_check(!remembered || pp_remember(best->template, record, &error), &error);
    cli_check(!(verdict->accepted && learn) || pp_learn(best->template, record, &learned, &error), &error);
    if (remembered || learned)
        cli_save_template(best->template, best->path, true);
    if (learned)
        pp_score_add_field(&verdict->score, "learned", 1);
    close(lock);
}

static void explain(const pp_template *template, const pp_record *record, pp_writer *writer)
{
    if (!template->method->explain)
        cli_die("--explain does not apply to method %s", template->method->name);
    pp_records records = {0};
    cli_check(template->method->explain(template->model, record, &records, &error), &error);
    for (size_t i = 0; i < records.count; i++)
        cli_check(pp_write_record(writer, records.items + i, &error), &error);
    pp_records_free(&records);
}

static void verify(pp_gallery *gallery, const pp_record *record, pp_writer *explanation)
{
    pp_ranked *ranks;
    size_t count;
    pp_verdict verdict;
    cli_check(pp_gallery_rank(gallery, record, (size_t)top, &ranks, &count, &error) &&
                  pp_judge(&verdict, ranks->template, ranks->writer, record, &ranks->score, &policy, &error),
              &error);
    if (explanation && !verdict.score.unusable)
        explain(ranks->template, record, explanation);
    if (verdict.accepted && (learn || pp_has_history(ranks->template)))
        update_template(ranks, record, &verdict);

    const char *unusable = verdict.score.unusable;
    cli_note_status(unusable ? CLI_UNUSABLE : verdict.accepted ? CLI_SUCCESS : CLI_REJECTED);
    printf("%s\t%s\t%.6g\t%.6g", pp_header_id(&record->header),
           unusable           ? "unusable"
           : verdict.accepted ? "accept"
                              : "reject",
           verdict.score.score, verdict.threshold);
    if (pp_gallery_identifies(gallery))
        printf("\t%s", verdict.accepted ? ranks->name : "nobody");
    for (size_t i = 0; i < count && i < (size_t)top && !ranks[i].score.unusable; i++)
        printf("\t%s\t%.6g", ranks[i].name, ranks[i].score.score);
    if (pp_gallery_identifies(gallery) && !verdict.accepted && !unusable)
        printf("\tnearest=%s", ranks->name);
    if (unusable || *verdict.reason)
        printf("\treason=%s", unusable ? unusable : verdict.reason);
    printf("%s\n", unusable ? "" : verdict.score.fields);
}

int main(int argc, char **argv)
{
    static const cli_tool tool = {"sigverify", "[OPTION]... TEMPLATE|FOLDER [FILE]...",
                                  "Accept or reject signatures, or tell whose they are.", options,
                                  .drains = true};
    cli_operands operands = cli_start(&tool, argc, argv);
    if (!operands.count)
        cli_die("name a template, or a folder of them; see --help");
    policy.false_accepts = wanted_false_accepts();
    pp_gallery *gallery = pp_gallery_open(operands.paths[0], claim, &error);
    cli_check(gallery, &error);
    pp_output *output = explanation_path ? cli_output(explanation_path, 0) : NULL;
    pp_writer *explanation = output ? pp_writer_open(output->stream, false, NULL, &error) : NULL;
    cli_check(explanation || !output, &error);

    pp_reader *reader = cli_reader((cli_operands){operands.paths + 1, operands.count - 1});
    pp_record record = {0};
    while (cli_more(pp_read_record(reader, &record, &error), &error))
        verify(gallery, &record, explanation);
    if (output) {
        cli_check(pp_writer_flush(explanation, &error), &error);
        cli_commit(output);
    }
    pp_writer_close(explanation);
    pp_record_free(&record);
    pp_reader_close(reader);
    pp_gallery_close(gallery);
    return cli_finish();
}
