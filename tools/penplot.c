#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "cli/cli.h"
#include "draw/backdrop.h"
#include "draw/document.h"

static pp_plot_style style = {.size = 1000, .line_width = NAN};
static const char *output_path, *rotation, *backdrop_path;
static double backdrop_time = NAN;
static int format = -1;
static bool verbose;

static const pp_option options[] = {
    {"output", 'o', "FILE", "the .png, .svg or .pdf file; with %d, one file for each page",
     .text = &output_path},
    {"format", 'f', "png|svg|pdf", "the format, where no extension tells it", .choice = &format},
    {"rotate", 'r', "auto|N", "turn the writing upright, or by N degrees clockwise", .text = &rotation},
    {"air", 'a', .flag = &style.air, .help = "show the pen's moves through the air"},
    {"segments", .flag = &style.segments, .help = "mark where each segment begins"},
    {"over", 0, "FILE", "draw over a PNG picture or a frame of a Y4M stream", .text = &backdrop_path},
    {"at", 0, "SECONDS", "the time of that frame; the last one if not given", .real = &backdrop_time},
    {"plot", 'p', "SPEC", "what to draw, such as 'lines t x y'; else the #plot field", .text = &style.plot},
    {"size", 's', "PIXELS", "the longer side of a page", .integer = &style.size, .min = 64, .max = 8000},
    {"line-width", 'w', "PIXELS", "the width of the line; else it suits the writing",
     .real = &style.line_width, .min = 0.1, .max = 100},
    {"verbose", 'v', .flag = &verbose, .help = "tell each page's size and rotation"},
    {0},
};

static const cli_tool tool = {"penplot", "-o OUT [OPTION...] [FILE...]",
                              "Draws trajectories as ink, and other records as charts.", options,
                              .drains = true};

static void check_options(void)
{
    bool to_standard_output = !output_path || strcmp(output_path, "-") == 0;
    if (format < 0 && to_standard_output)
        cli_die("no picture is named; give -o FILE.png, .svg or .pdf, or --format for standard output");
    if (format < 0 && (format = pp_picture_format_of(output_path)) < 0)
        cli_die("%s: the name tells no format; end it with .png, .svg or .pdf, or give --format",
                output_path);
    if (to_standard_output)
        cli_refuse_terminal("a picture");
    if (rotation && strcmp(rotation, "auto") == 0)
        style.rotation = NAN;
    else if (rotation && !(pp_parse_number(rotation, &style.rotation) && fabs(style.rotation) <= 360))
        cli_die("--rotate: '%s' is not allowed; give auto, or degrees from -360 to 360", rotation);
    if (!isnan(backdrop_time) && !backdrop_path)
        cli_die("--at chooses a frame; give the frames with --over");
}

/* Returns how many there are. */
static size_t prepare_figures(pp_figure *figures, const pp_records *records)
{
    size_t count = 0;
    for (size_t first = 0, extent; first < records->count; first += extent) {
        const pp_record *record = &records->items[first];
        extent = pp_figure_extent(record, records->count - first);
        for (size_t i = 0; i < extent; i++)
            if (cli_is_unusable(&record[i].header))
                cli_warn("%s: unusable: %s", pp_header_id(&record[i].header),
                         pp_header_unusable(&record[i].header));
        if (pp_header_unusable(&record->header) && extent == 1)
            continue;
        pp_figure *figure = &figures[count++];
        pp_error error;
        cli_check(pp_figure_prepare(figure, record, extent, &style, &error), &error);
        if (figure->blank)
            cli_warn("%s: there is no ink%s", figure->title,
                     style.air ? "" : "; --air shows how the pen moved");
        if (verbose)
            cli_warn("%s: %gx%g, turned by %g", figure->title, figure->width, figure->height,
                     figure->rotation);
    }
    return count;
}

static void write_file(const char *path, const pp_figure *figures, size_t count)
{
    pp_error error;
    pp_output *output = cli_output(path, 0);
    if (!pp_document_write(output->stream, (pp_picture_format)format, figures, count, &error))
        cli_die("%s: %s", path ? path : "stdout", error.message);
    cli_commit(output);
}

static void write_figures(const pp_figure *figures, size_t count)
{
    const char *mark = output_path ? strstr(output_path, "%d") : NULL;
    if (!mark && count > 0)
        write_file(output_path, figures, count);
    for (size_t i = 0; mark && i < count; i++) {
        pp_error error;
        char *path = pp_format(&error, "%.*s%zu%s", (int)(mark - output_path), output_path, i + 1, mark + 2);
        cli_check(path, &error);
        write_file(path, &figures[i], 1);
        free(path);
        cli_progress("page %zu of %zu", i + 1, count);
    }
}

int main(int argc, char **argv)
{
    cli_operands operands = cli_start(&tool, argc, argv);
    check_options();
    pp_error error;
    pp_records records = {0};
    cli_check(pp_read_all(operands.paths, operands.count, &records, &error), &error);
    if (backdrop_path) {
        style.backdrop = pp_backdrop_read(backdrop_path, backdrop_time, &error);
        cli_check(style.backdrop, &error);
    }
    pp_figure *figures = pp_alloc(records.count, sizeof *figures, &error);
    cli_check(figures, &error);
    size_t count = prepare_figures(figures, &records);
    write_figures(figures, count);

    for (size_t i = 0; i < count; i++)
        pp_figure_free(&figures[i]);
    free(figures);
    cairo_surface_destroy(style.backdrop);
    pp_records_free(&records);
    return cli_finish();
}
