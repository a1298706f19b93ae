#include <math.h>
#include <string.h>
#include <strings.h>

#include "cli/destination.h"

static int from = -1, to = -1, edition, time_unit = -1, decimal = -1;
static double rate = NAN;
static bool flip_y;
static pp_import import;
static cli_destination destination;

static const pp_option options[] = {
    {"from", 'f', PP_FORMAT_NAMES, "the input's format; else by its extension, else pen", .choice = &from},
    {"to", 't', PP_FORMAT_NAMES, "the output's format; else by its extension, else pen", .choice = &to},
    {"output", 'o', "FILE", "write to this file", .text = &destination.path},
    {"split", 0, "DIR", "write each record to a file in this folder, named by its id",
     .text = &destination.folder},
    {"flip-y", .flag = &flip_y, .help = "turn the ink upside down, for a file whose y runs the other way"},
    {"rate", 0, "HZ", "points a second, for files without times", .real = &rate, .min = 0.001, .max = 1e6},
    {"time-unit", 0, "s|ms|us|ns", "the unit of a CSV file's times", .choice = &time_unit},
    {"decimal", 0, "point|comma", "a CSV file's decimal mark", .choice = &decimal},
    {"level", 0, "NAME", "the UNIPEN segments that become records, or 'set'", .text = &import.level},
    {"include", 'I', "DIR", "a folder of files that UNIPEN files include", .text = &import.include},
    {"edition", 0, "2007|2014", "the edition of ISO 19794-7 to write", .choice = &edition},
    {0},
};

static void negate_column(pp_record *record, const char *name)
{
    int column = pp_header_column(&record->header, name);
    for (size_t i = 0; i < record->row_count && column >= 0; i++)
        pp_record_row(record, i)[column] = 0 - pp_record_row(record, i)[column];
}

static bool take(pp_record *record, void *context, pp_error *error)
{
    (void)context, (void)error;
    static long count;
    if (flip_y) {
        negate_column(record, "y");
        negate_column(record, "page_y");
    }
    cli_destination_add(&destination, record);
    cli_progress("%ld records", ++count);
    return true;
}

static void note(const char *message, void *context)
{
    (void)context;
    cli_warn("%s", message);
}

static const pp_file_format *choose_format(int chosen, const char *path)
{
    const pp_file_format *format = chosen >= 0 ? &pp_file_formats[chosen]
                                   : path      ? pp_format_of_path(path)
                                               : NULL;
    return format ? format : pp_file_formats;
}

static void convert(const char *path)
{
    const pp_file_format *format = choose_format(from, path);
    pp_error error;
    if (format == pp_file_formats) {
        pp_reader *reader = cli_reader((cli_operands){&path, 1});
        static pp_record record;
        while (cli_more(pp_read_record(reader, &record, &error), &error))
            take(&record, NULL, &error);
        pp_reader_close(reader);
        return;
    }
    if (!format->read)
        cli_die("%s: %s is written but not read; give another format", path, format->name);
    pp_input *input = pp_input_open(path, &error);
    import.path = strcmp(path, "-") == 0 ? NULL : path;
    cli_check(input && format->read(input, &import, &error), &error);
    pp_input_close(input);
}

static bool has_extension(const char *path, const char *extension)
{
    return path && strncasecmp(pp_split_file_name(path).extension, extension, strlen(extension)) == 0;
}

static void apply_options(void)
{
    import.take = take;
    import.note = note;
    import.rate = isnan(rate) ? 0 : rate;
    import.time_unit = time_unit < 0 ? 0  : pow(1000, -time_unit);
    import.decimal_mark = decimal < 0 ? 0 : ".,"[decimal];
    const char *path = destination.path;
    destination.format = choose_format(to, path);
    destination.export.iso_2014 = edition == 1;
    destination.export.tabs = has_extension(path, "tsv");
    if (to < 0 && (has_extension(path, "svg") || has_extension(path, "png") || has_extension(path, "pdf")))
        cli_die("%s: pictures are not ink files; draw one with penplot", path);
    if (destination.format != pp_file_formats && !destination.format->write)
        cli_die("%s is read but not written; give another format to --to", destination.format->name);
    if (path && destination.folder)
        cli_die("--output and --split both say where to write; give one of them");
}

int main(int argc, char **argv)
{
    static const cli_tool tool = {"penconv", "[OPTION]... [FILE]...", "Convert digital ink between formats.",
                                  options,   .writes_records = true,  .drains = true};
    cli_operands files = cli_start(&tool, argc, argv);
    apply_options();
    cli_destination_open(&destination);
    for (size_t i = 0; i < files.count; i++)
        convert(files.paths[i]);
    if (!files.count)
        convert("-");
    cli_destination_close(&destination);
    return cli_finish();
}
