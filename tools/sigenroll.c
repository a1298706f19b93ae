#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/number.h"
#include "cli/cli.h"
#include "cli/methods.h"
#include "match/labels.h"
#include "verify/judge.h"
#include "verify/review.h"

static const char *output_path, *manifest_path, *ratings, *view;
static bool force, add, history, list;
static pp_review review;
static pp_error error;

static const pp_option options[] = {
    {"output", 'o', "FILE", "the template to write", .text = &output_path},
    {"force", 'f', .flag = &force, .help = "replace the template if it exists"},
    {"add", 'a', .flag = &add, .help = "add the signatures to the existing template"},
    {"ratings", 0, "N,N,...", "the signer's opinion of each signature, from 1 to 5; 0 leaves it out",
     .text = &ratings},
    {"history", .flag = &history, .help = "have sigverify reject a copy of any signature it accepted before"},
    {"keep-all", .flag = &review.keep_all, .help = "keep duplicates, outliers and very simple signatures"},
    {"manifest", 0, "FILE", "enrol the genuine signatures of this list, with their writers",
     .text = &manifest_path},
    {"list", .flag = &list, .help = "describe the template that is given as the operand"},
    {"export", 0, "VIEW", "write a view of that template, such as 'prototype', for penplot", .text = &view},
    {0},
};

static void report(const char *message)
{
    cli_warn("%s", message);
}

/* Takes the next of --ratings. False if it leaves the signature out. */
static bool rate(pp_header *header)
{
    double stars;
    const char *end = pp_scan_number(ratings, &stars);
    if (!end || (*end && *end != ',') || !(stars == 0 || (stars >= 1 && stars <= PP_BEST_RATING)))
        cli_die("%s: --ratings has no rating from 0 to 5 for it; give one for each signature, between commas",
                pp_header_id(header));
    char text[PP_NUMBER_SIZE + 1];
    *pp_print_number(text, stars) = 0;
    cli_check(pp_header_set(header, "rating", text, &error), &error);
    for (ratings = end + (*end == ','); *ratings == ' ';)
        ratings++;
    return stars > 0;
}

static void read_signatures(pp_records *signatures, cli_operands files, const char *writer)
{
    pp_reader *reader = cli_reader(files);
    pp_record record = {0};
    while (cli_more(pp_read_record(reader, &record, &error), &error)) {
        if (ratings && !rate(&record.header))
            continue;
        if (cli_is_unusable(&record.header)) {
            cli_warn("%s: unusable: %s", pp_header_id(&record.header), pp_header_unusable(&record.header));
            review.refused = true;
        }
        if (signatures->count == PP_MAX_JOINT_REFERENCES)
            cli_die("more than %d signatures; give fewer", PP_MAX_JOINT_REFERENCES);
        cli_check((!writer || pp_header_set(&record.header, "writer", writer, &error)) &&
                      pp_reserve(&signatures->items, &signatures->capacity, signatures->count + 1,
                                 sizeof record, &error),
                  &error);
        signatures->items[signatures->count++] = record;
        record = (pp_record){0};
    }
    pp_record_free(&record);
    pp_reader_close(reader);
}

/* Returns the number of writers. */
static size_t read_manifest(pp_records *signatures)
{
    pp_labels labels = {0};
    pp_input *input = pp_input_open(manifest_path, &error);
    cli_check(input && pp_read_manifest(&labels, input, &error), &error);
    pp_input_close(input);
    for (const pp_label *label = labels.items; label < labels.items + labels.count; label++)
        if (label->kind == PP_GENUINE)
            read_signatures(signatures, (cli_operands){(const char *const *)&label->path, 1},
                            labels.writers[label->writer]->name);
    size_t writers = labels.writer_count;
    pp_labels_free(&labels);
    return writers;
}

static void enrol(pp_template *template, const pp_records *signatures, size_t writers)
{
    if (add)
        cli_check(pp_template_load(template, output_path, &error), &error);
    else
        cli_template_init(template, signatures->items);
    const pp_method *method = template->method;
    if (writers > 1 && !method->joint)
        cli_die("%s: lists %zu writers, and method %s enrols one; make a template for each", manifest_path,
                writers, method->name);
    if (history && method->joint)
        cli_die("--history does not apply to method %s, which is trained over all writers", method->name);
    review.first_new = template->references.count;
    for (size_t i = 0; i < signatures->count; i++) {
        pp_header_remove(&signatures->items[i].header, "learned");
        cli_check(pp_template_add(template, signatures->items + i, &error), &error);
    }
    cli_check(pp_review_and_enrol(template, &review, &error), &error);
    if (review.refused)
        return;
    if (signatures->count && template->references.count == review.first_new)
        cli_die("%s: no signature was added; give --keep-all to add them in spite of that", output_path);
    cli_check(!history || pp_start_history(template, &error), &error);
}

static void make_template(cli_operands files)
{
    struct stat status;
    if (!output_path)
        cli_die("name the template with -o FILE; see --help");
    if (add && cli_method_given())
        cli_die("--add keeps the template's method and settings; leave those options out");
    if (strcmp(output_path, "-") == 0)
        cli_refuse_terminal("a template");
    bool exists = stat(output_path, &status) == 0 && S_ISREG(status.st_mode);
    if (exists && !force && !add)
        cli_die("%s: already exists; give --add to extend it or --force to replace it", output_path);

    pp_records signatures = {0};
    size_t writers = manifest_path ? read_manifest(&signatures) : 1;
    if (files.count || !(manifest_path || (add && history)))
        read_signatures(&signatures, files, NULL);
    if (ratings && *ratings)
        cli_die("--ratings has more ratings than there are signatures; give one for each");
    if (!signatures.count && !(add && history))
        cli_die("there is no signature to enrol");

    /* The lock comes after the reading, which may wait for a camera. */
    int lock = exists || add ? pp_template_lock(output_path, &error) : -1;
    cli_check(lock >= 0 || !(exists || add), &error);
    pp_template template = {0};
    if (!review.refused)
        enrol(&template, &signatures, writers);
    if (review.refused)
        cli_note_status(CLI_UNUSABLE);
    else
        cli_save_template(&template, output_path, force || add);
    if (lock >= 0)
        close(lock);
    pp_template_free(&template);
    pp_records_free(&signatures);
}

static void describe(const pp_template *template)
{
    printf("method\t%s\n", template->method->name);
    for (size_t i = 0; template->method->settings && template->method->settings[i].name; i++)
        printf("setting\t%s\t%g\n", template->method->settings[i].name, template->settings[i]);
    for (size_t i = 0; i < template->references.count; i++) {
        const pp_header *header = &template->references.items[i].header;
        printf("%s\t%s\t%g\n", pp_header_get(header, "learned") ? "learned" : "reference",
               pp_header_id(header), template->ratings[i] * PP_BEST_RATING);
    }
    if (pp_has_history(template))
        printf("history\t%zu\n", pp_history_length(template));
}

static void export_view(const pp_template *template)
{
    const pp_method *method = template->method;
    if (!pp_method_has_view(method, view))
        cli_die("--export: method %s has no view '%s'%s%s", method->name, view,
                method->views ? "; give one of " : "", method->views ? method->views : "");
    pp_records records = {0};
    cli_check(method->export_view(template->model, view, &records, &error), &error);
    for (size_t i = 0; i < records.count; i++)
        cli_check(pp_write_record(cli_writer(), records.items + i, &error), &error);
    pp_records_free(&records);
}

int main(int argc, char **argv)
{
    const cli_tool tool = {"sigenroll", "-o TEMPLATE [OPTION]... [FILE]...",
                           "Make a writer's template from genuine signatures.",
                           .options = cli_with_method_options(options)};
    cli_operands files = cli_start(&tool, argc, argv);
    review.report = report;
    if (!list && !view) {
        make_template(files);
        return cli_finish();
    }
    if (files.count != 1 || output_path)
        cli_die("--list and --export take one template as the operand, and write to standard output");
    pp_template template = {0};
    cli_check(pp_template_load(&template, files.paths[0], &error), &error);
    (list ? describe : export_view)(&template);
    pp_template_free(&template);
    return cli_finish();
}
