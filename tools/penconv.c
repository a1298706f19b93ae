#include <math.h>
#include <string.h>

#include "cli/cli.h"
#include "formats/formats.h"

static int from = -1, to;
static double rate = NAN;
static pp_import import;

static const pp_option options[] = {
    {"from", 'f', PP_FORMAT_NAMES, "the input's format; by its extension if not given", .choice = &from},
    {"to", 't', "pen", "the output's format", .choice = &to},
    {"rate", 0, "HZ", "points a second, for files without times", .real = &rate, .min = 0.001, .max = 1e6},
    {"level", 0, "NAME", "the UNIPEN segments that become records", .text = &import.level},
    {"include", 'I', "FILE", "a folder of files that UNIPEN files include", .text = &import.include},
    {0},
};

static bool take(const pp_record *record, void *context, pp_error *error)
{
    (void)context;
    cli_is_unusable(&record->header);
    return pp_write_record(cli_writer(), record, error);
}

static void note(const char *message, void *context)
{
    (void)context;
    cli_warn("%s", message);
}

static void convert(const char *path)
{
    const pp_file_format *format = from >= 0 ? &pp_file_formats[from] : pp_format_of_path(path);
    pp_error error;
    if (!format || !format->read) {
        pp_reader *reader = cli_reader((cli_operands){&path, 1});
        pp_record record = {0};
        while (cli_more(pp_read_record(reader, &record, &error), &error))
            cli_check(take(&record, NULL, &error), &error);
        pp_record_free(&record);
        pp_reader_close(reader);
        return;
    }
    pp_input *input = pp_input_open(path, &error);
    import.path = strcmp(path, "-") == 0 ? NULL : path;
    cli_check(input && format->read(input, &import, &error), &error);
    pp_input_close(input);
}

int main(int argc, char **argv)
{
    static const cli_tool tool = {"penconv", "[OPTION]... [FILE]...", "Convert digital ink between formats.",
                                  options, .writes_records = true};
    cli_operands files = cli_start(&tool, argc, argv);
    import.take = take;
    import.note = note;
    import.rate = isnan(rate) ? 0 : rate;
    for (size_t i = 0; i < files.count; i++)
        convert(files.paths[i]);
    if (!files.count)
        convert("-");
    return cli_finish();
}
