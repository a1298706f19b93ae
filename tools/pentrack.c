#include <string.h>

#include "cli/cli.h"
#include "vision/capture.h"
#include "vision/preview.h"
#include "vision/tip_file.h"

static pp_capture_settings settings = PP_CAPTURE_DEFAULTS;
static const char *load_path, *save_path, *overlay_path, *preview_path;
static bool rings_bell, wants_summary;

static const pp_option options[] = {
    {"once", .flag = &settings.once, .help = "stop after one signature"},
    {"split", .flag = &settings.split, .help = "write one record for each signature"},
    {"pause", 0, "SECONDS", "the pause that ends a signature", .real = &settings.pause, .min = 0.3,
     .max = 60},
    {"timeout", 0, "SECONDS", "give up if nobody has written by then", .real = &settings.timeout, .min = 0.1,
     .max = 1e6},
    {"box", 0, "X,Y,W,H", "take only a pen that starts in this box", .real = settings.box},
    {"bell", .flag = &rings_bell, .help = "ring when the pen is found and when it is lost"},
    {"evidence", 0, "change|ring|none", "how ink is measured; none gives rows at once",
     .choice = &settings.evidence},
    {"wait", 0, "SECONDS", "the longest wait for hidden ink", .real = &settings.wait, .min = 0.5, .max = 600},
    {"rectify", .flag = &settings.rectifies, .help = "find the sheet's edges, and give page_x page_y in mm"},
    {"corners", 0, "X1,Y1,X2,Y2,X3,Y3,X4,Y4", "rectify with these corners, clockwise from the top left",
     .real = settings.corners},
    {"sheet", 0, "W,H", "the sheet's size in mm (default 210,297)", .real = settings.sheet_size, .min = 1,
     .max = 1e5},
    {"tip", 0, "X,Y", "where the ballpoint is in the first frame", .real = settings.tip},
    {"load-pen", 0, "FILE", "start with a saved template of the pen", .text = &load_path},
    {"save-pen", 0, "FILE", "save the template of the pen that wrote", .text = &save_path},
    {"overlay", 0, "FILE", "write annotated frames", .text = &overlay_path},
    {"preview", 0, "FILE", "the same into a named pipe, dropping frames for a slow viewer",
     .text = &preview_path},
    {"summary", .flag = &wants_summary, .help = "end with figures on standard error"},
    {0},
};

static const cli_tool tool = {"pentrack",
                              "[OPTION...] [FRAMES]",
                              "Finds and follows the pen in frames, and measures the ink that it leaves.",
                              options,
                              .writes_records = true,
                              .drains = true};

static void load_pen(void)
{
    static pp_tip pen;
    pp_container container = {0};
    pp_error error;
    cli_check(pp_container_load(&container, &pp_tip_kind, load_path, &error) &&
                  pp_tip_read(&pen, &container, &error),
              &error);
    pp_container_free(&container);
    settings.pen = &pen;
}

static void save_pen(const pp_tip *pen)
{
    pp_output *output = cli_output(save_path, 0);
    pp_error error;
    cli_check(pp_tip_write(pen, output->stream, &error), &error);
    cli_commit(output);
}

static void summarise(const pp_capture_state *state)
{
    cli_warn("%ld frames in %.1f s, %ld repeated, %ld with a tip; %ld records of %ld rows, %ld inked, %ld "
             "never uncovered; "
             "mean confidence %.2f; the sheet moved %.1f px",
             state->frames, state->seconds, state->repeated_frames, state->tracked_frames, state->records,
             state->rows, state->inked_rows, state->unjudged_rows,
             state->rows ? state->confidence_sum / (double)state->rows : 0, state->drift);
}

static void track_frames(pp_y4m_reader *reader, pp_capture *capture)
{
    const pp_capture_state *state = pp_capture_state_of(capture);
    pp_error error, ignored;
    pp_y4m_writer overlay;
    pp_output *overlay_file = overlay_path ? cli_output(overlay_path, 0) : NULL;
    cli_check(!overlay_file || pp_y4m_begin(&overlay, overlay_file->stream, pp_y4m_format(reader), &error),
              &error);
    pp_preview *preview = preview_path ? pp_preview_open(preview_path, pp_y4m_format(reader), &error) : NULL;
    cli_check(preview || !preview_path, &error);

    pp_frame *frame;
    pp_next next = PP_ITEM;
    while (!state->done && (next = pp_y4m_read(reader, &frame, &error)) == PP_ITEM) {
        bool was_locked = state->locked;
        cli_check(pp_capture_frame(capture, frame, &error) && pp_writer_flush(cli_writer(), &error), &error);
        cli_check(!overlay_file || pp_y4m_write(&overlay, frame, &error), &error);
        if (preview)
            pp_preview_offer(preview, frame);
        if (rings_bell && state->locked != was_locked)
            fputc('\a', stderr);
        cli_progress("%.0f s, %s", state->seconds, state->locked ? "following the pen" : "looking for a pen");
    }
    if (next == PP_FAILED) {
        pp_capture_drain(capture, &ignored);
        cli_fail(&error);
    }
    pp_preview_close(preview);
    if (overlay_file) {
        cli_check(pp_y4m_end(&overlay, &error), &error);
        cli_commit(overlay_file);
    }
}

int main(int argc, char **argv)
{
    cli_operands operands = cli_start(&tool, argc, argv);
    if (operands.count > 1)
        cli_die("%s: only one stream of frames is read; run pentrack once for each", operands.paths[1]);
    if (overlay_path && strcmp(overlay_path, "-") == 0)
        cli_die("--overlay: standard output carries the trajectory; name a file");
    settings.annotates = overlay_path || preview_path;
    if (load_path)
        load_pen();

    pp_error error;
    pp_y4m_reader *reader =
        pp_y4m_reader_open(pp_input_open(operands.count ? operands.paths[0] : NULL, &error), &error);
    cli_check(reader, &error);
    pp_capture *capture = pp_capture_open(&settings, pp_y4m_format(reader), cli_writer(), &error);
    cli_check(capture, &error);
    track_frames(reader, capture);
    cli_check(pp_capture_finish(capture, &error), &error);

    const pp_capture_state *state = pp_capture_state_of(capture);
    const char *name = pp_y4m_format(reader)->name;
    if (state->unusable) {
        cli_warn("%s%s%s", name, *name ? ": " : "", state->unusable);
        cli_note_status(CLI_UNUSABLE);
    }
    if (save_path && pp_capture_pen(capture))
        save_pen(pp_capture_pen(capture));
    if (wants_summary)
        summarise(state);
    pp_capture_close(capture);
    pp_y4m_reader_close(reader);
    return cli_finish();
}
