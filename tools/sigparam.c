#include <math.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "cli/cli.h"
#include "curve/derive.h"
#include "curve/features.h"
#include "curve/prepare.h"

static int by = -1, interpolation = PP_SPLINE, points, duplicates, seed = 1;
static double step = NAN, rate = NAN, stretch = 0.05;
static bool features;
static const char *examples;
static pp_preparation how;
static pp_error error;

static const pp_option options[] = {
    {"by", 0, "time|arc|affine", "resample in even steps of this", .choice = &by},
    {"points", 'n', "N", "resample to this many points", .integer = &points, .min = 2, .max = 1e7},
    {"step", 0, "SIZE", "resample at this distance, in seconds or units of length", .real = &step,
     .min = 1e-6, .max = 1e9},
    {"rate", 0, "HZ", "resample by time at this rate", .real = &rate, .min = 0.01, .max = 1e5},
    {"interpolation", 0, "linear|spline", "between the rows", .choice = &interpolation},
    {"trim", .flag = &how.trim, .help = "drop the pen's approach and exit"},
    {"smooth", 0, "SECONDS", "the sigma of a Gaussian filter", .real = &how.smoothing, .max = 1},
    {"rotate", .flag = &how.rotate, .help = "centre, and lay the long axis along x"},
    {"scale", .flag = &how.scale, .help = "centre, and scale to a radius of 1"},
    {"derive", 0, "LIST", "add columns: all, or some of " PP_DERIVED_NAMES, .text = &how.derived},
    {"bandwidth", 0, "LENGTH", "of the curvature's kernel; 0 chooses it", .real = &how.bandwidth, .max = 1e9},
    {"duplicates", 0, "N", "follow each record with so many shifted and stretched copies",
     .integer = &duplicates, .max = 10000},
    {"stretch", 0, "SHARE", "how much the copies' width and height vary", .real = &stretch, .max = 0.9},
    {"like", 0, "FILE", "vary them as much as these examples do", .text = &examples},
    {"noise", 0, "SHARE", "add Gaussian noise of this share of the radius", .real = &how.noise, .max = 1},
    {"seed", 0, "N", "for the noise", .integer = &seed, .min = 1, .max = 1e9},
    {"features", .flag = &features, .help = "print a table of global features instead of the records"},
    {0},
};

static const cli_tool tool = {
    "sigparam", "[OPTION...] [FILE...]", "Resample and normalise trajectories, and derive further channels.",
    options,    .writes_records = true,  .drains = true};

static pp_stretch measure_stretch(void)
{
    pp_records records = {0};
    cli_check(pp_read_all(&examples, 1, &records, &error), &error);
    pp_curve *curves = pp_alloc(records.count, sizeof *curves, &error);
    cli_check(curves, &error);
    pp_preparation alike = {.trim = how.trim, .rotate = how.rotate, .scale = how.scale};
    for (size_t i = 0; i < records.count; i++) {
        cli_check(pp_curve_from_record(&curves[i], &records.items[i], "x,y", &error) &&
                      pp_prepare_curve(&curves[i], &alike, &error),
                  &error);
        if (records.count < 2 || curves[i].length == 0 || pp_header_unusable(&records.items[i].header))
            cli_die("%s: --like needs two or more examples, all of them usable", examples);
    }
    pp_stretch measured = pp_stretch_of(curves, records.count);
    for (size_t i = 0; i < records.count; i++)
        pp_curve_free(&curves[i]);
    free(curves);
    pp_records_free(&records);
    return measured;
}

static void settle_options(void)
{
    int spacings = (points > 0) + !isnan(step) + !isnan(rate);
    if (spacings > 1)
        cli_die("give only one of --points, --step and --rate");
    if (!isnan(rate) && by > PP_BY_TIME)
        cli_die("--rate is for time; space an arc length with --points or --step");
    how.resample = by >= 0 || spacings;
    how.resampling = (pp_resampling){by < 0 ? PP_BY_TIME : (pp_parameter)by, (pp_interpolation)interpolation,
                                     (size_t)points,
                                     .step = !isnan(rate)   ? 1 / rate
                                             : !isnan(step) ? step
                                                            : 0};
    how.stretch =
        examples ? measure_stretch() : (pp_stretch){{1 - stretch, 1 - stretch}, {1 + stretch, 1 + stretch}};
    how.seed = (unsigned long)seed << 20; /* each record then counts on from it */
}

static void print_features(const pp_record *record)
{
    static const char *const *heading;
    const char *id = pp_header_id(&record->header);
    pp_features found = {.unusable = pp_header_unusable(&record->header)};
    cli_check(found.unusable || pp_features_of(&found, record, &error), &error);
    if (found.unusable) {
        cli_warn("%s is unusable: %s", id, found.unusable);
        cli_note_status(CLI_UNUSABLE);
        return;
    }
    for (size_t i = 0; heading != found.names && i < found.count; i++)
        printf("%s\t%s%s", i ? "" : "id", found.names[i], i + 1 < found.count ? "" : "\n");
    heading = found.names;
    fputs(id, stdout);
    for (size_t i = 0; i < found.count; i++)
        printf("\t%.6g", isnan(found.values[i]) ? NAN : found.values[i]);
    putchar('\n');
}

static void emit(const pp_record *record)
{
    cli_is_unusable(&record->header);
    if (features)
        print_features(record);
    else
        cli_check(pp_write_record(cli_writer(), record, &error), &error);
}

static void prepare(const pp_record *record)
{
    pp_record result = {0};
    for (how.duplicate = 0; how.duplicate <= (size_t)duplicates; how.duplicate++, how.seed++) {
        cli_check(pp_prepare_record(&result, record, &how, &error), &error);
        if (how.duplicate) {
            char *id = pp_format(&error, "%s~%zu", pp_header_id(&record->header), how.duplicate);
            cli_check(id && pp_header_set(&result.header, "id", id, &error), &error);
            free(id);
        }
        emit(&result);
    }
    pp_record_free(&result);
}

int main(int argc, char **argv)
{
    cli_operands operands = cli_start(&tool, argc, argv);
    settle_options();
    if (!features)
        cli_writer();
    pp_reader *reader = cli_reader(operands);
    pp_record record = {0};
    for (long count = 1; cli_more(pp_read_record(reader, &record, &error), &error); count++) {
        if (pp_header_unusable(&record.header))
            emit(&record);
        else
            prepare(&record);
        cli_progress("%ld records", count);
    }
    pp_record_free(&record);
    pp_reader_close(reader);
    return cli_finish();
}
