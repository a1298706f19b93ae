#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "cli/cli.h"
#include "match/alignment.h"
#include "match/collection.h"

enum { DIGITS = 7, DISTANCES_HELD = 1 << 18, LEAST_ROWS = 16 };

static int method, cost, band = -1;
static double slope = NAN, penalty;
static bool normalise, exhaustive, scalar;
static const char *path_file;
static pp_selection selection;
static pp_matching matching;
static pp_error error;

static const pp_option options[] = {
    {"method", 'm', "dpm|cdpm|dtw", "match displacements, also between points, or values", .choice = &method},
    {"channels", 'c', "LIST", "the columns to compare; x,y if not given", .text = &selection.channels},
    {"cost", 0, "squared|l1", "of the difference between two points", .choice = &cost},
    {"band", 'b', "N", "the greatest shift from the straight path, in points", .integer = &band, .max = 1e9},
    {"slope", 0, "S", "keep the path's slope from either corner within 1/S and S", .real = &slope, .min = 1,
     .max = 1000},
    {"penalty", 0, "COST", "for each step that is not diagonal", .real = &penalty, .max = 1e30},
    {"weights", 0, "COLUMN", "multiply each point's costs by this column", .text = &selection.weights},
    {"exhaustive", .flag = &exhaustive, .help = "let cdpm search every cell; many times slower"},
    {"scalar", .flag = &scalar, .help = "run dpm and dtw cell by cell in plain C, for comparison"},
    {"standardise", .flag = &selection.standardise, .help = "bring each channel to mean 0 and deviation 1"},
    {"normalise", .flag = &normalise, .help = "divide the distance by the sum of the lengths"},
    {"path", 'p', "FILE", "write the warping paths there; - puts them in place of the distances",
     .text = &path_file},
    {0},
};

static const cli_tool tool = {"sigmatch", "[OPTION...] A B",
                              "Print the elastic distance from every record of A to every record of B.",
                              .options = options};

static void collect(pp_collection *collection, const char *const *path)
{
    pp_reader *reader = cli_reader((cli_operands){path, 1});
    cli_check(pp_collect(collection, reader, &selection, &error), &error);
    pp_reader_close(reader);
    for (size_t i = 0; i < collection->count; i++) {
        if (collection->members[i].unusable) {
            cli_warn("%s is unusable: %s", collection->members[i].id, collection->members[i].unusable);
            cli_note_status(CLI_UNUSABLE);
        }
    }
}

static void check_limits(const pp_collection *a, const pp_collection *b)
{
    if (!a->longest || !b->longest)
        return;
    if (selection.weights && !a->weighted && !b->weighted)
        cli_die("--weights: no record has a column '%s'; see their #columns lines", selection.weights);
    if (!pp_match_check(&a->sequences[a->longest->sequence], &b->sequences[b->longest->sequence], &matching,
                        path_file, &error))
        cli_die("%s against %s: %s", a->longest->id, b->longest->id, error.message);
}

static char *format_distance(char text[PP_NUMBER_SIZE + 1], const pp_member *a, const pp_member *b,
                             double distance)
{
    distance /= normalise ? (double)(a->curve.length + b->curve.length) : 1;
    *pp_print_number(text, pp_round_significant(distance, DIGITS)) = 0;
    return text;
}

static void print_distance(const pp_member *a, const pp_member *b, double distance)
{
    char text[PP_NUMBER_SIZE + 1];
    const char *const parts[] = {a->id, "\t", b->id, "\t", format_distance(text, a, b, distance), "\n"};
    for (size_t i = 0; i < PP_COUNT(parts); i++)
        for (const char *byte = parts[i]; *byte; byte++)
            putchar_unlocked(*byte);
}

/* Some rows of A at a time, so that memory does not grow with the number of pairs. */
static void match_all(const pp_collection *a, const pp_collection *b)
{
    size_t width = b->sequence_count, rows = PP_MAX(DISTANCES_HELD / (width + 1), (size_t)LEAST_ROWS);
    double *distances = pp_alloc(PP_MIN(rows, a->sequence_count), width * sizeof *distances, &error);
    cli_check(distances, &error);
    for (const pp_member *one = a->members; one < a->members + a->count && !ferror(stdout); one++) {
        size_t row = one->sequence % rows;
        if (!one->unusable && row == 0) {
            cli_progress("%zu of %zu records", one->sequence, a->sequence_count);
            cli_check(pp_match_all(a->sequences + one->sequence,
                                   PP_MIN(rows, a->sequence_count - one->sequence), b->sequences, width,
                                   &matching, distances, &error),
                      &error);
        }
        for (const pp_member *other = b->members; other < b->members + b->count; other++)
            print_distance(one, other,
                           one->unusable || other->unusable ? NAN : distances[row * width + other->sequence]);
    }
    free(distances);
}

static double write_path(pp_writer *writer, const pp_collection *a, const pp_member *one,
                         const pp_collection *b, const pp_member *other)
{
    pp_record record = {0};
    pp_path path = {0};
    double distance;
    char text[PP_NUMBER_SIZE + 1], *id = pp_format(&error, "%s against %s", one->id, other->id);
    cli_check(
        id &&
            pp_match(&a->sequences[one->sequence], &b->sequences[other->sequence], &matching, &distance,
                     &path, &error) &&
            pp_header_set(&record.header, "id", id, &error) &&
            pp_header_set(&record.header, "distance", format_distance(text, one, other, distance), &error) &&
            pp_header_add_columns(&record.header, PP_ALIGNMENT_COLUMNS, &error) &&
            pp_alignment_record(&record, &one->curve, &other->curve, &path, &error) &&
            pp_write_record(writer, &record, &error),
        &error);
    free(id);
    pp_path_free(&path);
    pp_record_free(&record);
    return distance;
}

static void match_with_paths(const pp_collection *a, const pp_collection *b)
{
    pp_output *output = cli_output(path_file, 0);
    pp_writer *writer = pp_writer_open(output->stream, false, NULL, &error);
    cli_check(writer, &error);
    for (const pp_member *one = a->members; one < a->members + a->count; one++) {
        for (const pp_member *other = b->members; other < b->members + b->count; other++) {
            double distance = one->unusable || other->unusable ? NAN : write_path(writer, a, one, b, other);
            if (output->stream != stdout)
                print_distance(one, other, distance);
        }
        cli_progress("%td of %zu records", one - a->members, a->count);
    }
    cli_check(pp_writer_flush(writer, &error), &error);
    pp_writer_close(writer);
    cli_commit(output);
}

int main(int argc, char **argv)
{
    cli_operands operands = cli_start(&tool, argc, argv);
    if (operands.count != 2)
        cli_die("give two streams, A and B; - is standard input, and cat joins files");
    matching = (pp_matching){(pp_matcher)method,
                             (pp_cost)cost,
                             band < 0 ? 0 : fmax(band, PP_NARROWEST_BAND),
                             isnan(slope) ? 0 : slope,
                             penalty,
                             exhaustive,
                             scalar};
    pp_collection a = {0}, second = {0},
                  *b = strcmp(operands.paths[0], operands.paths[1]) == 0 ? &a : &second;
    collect(&a, &operands.paths[0]);
    if (b != &a)
        collect(b, &operands.paths[1]);
    check_limits(&a, b);
    if (path_file)
        match_with_paths(&a, b);
    else
        match_all(&a, b);
    pp_collection_free(&a);
    pp_collection_free(&second);
    return cli_finish();
}
