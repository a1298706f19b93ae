#include <errno.h>
#include <math.h>
#include <signal.h>
#include <string.h>

#include "cli/cli.h"
#include "synth/truth.h"
#include "video/y4m.h"

static pp_synth_scene scene;
static double size[2] = {NAN, NAN};
static const char *truth_path;
static bool describe;

static const pp_option options[] = {
    {"truth", 't', "FILE", "write the exact tip and pen state of each frame", .text = &truth_path},
    {"size", 's', "WxH", "the frame, in pixels (default 640x480)", .real = size, .min = 32, .max = 8192},
    {"fps", 0, "RATE", "frames a second", .real = &scene.rate, .min = 1, .max = 1000},
    {"grey", .flag = &scene.grey, .help = "leave out the colour"},
    {"exact", .flag = &scene.exact, .help = "take x and y as the frame's pixels"},
    {"width", 0, "MM", "the writing's longer side", .real = &scene.writing_width, .min = 1, .max = 1000},
    {"describe", .flag = &describe, .help = "print the options that the seed has chosen, and no frames"},
    {"hard", .flag = &scene.hard, .help = "let the seed choose difficult conditions too"},
    {"seed", 0, "N", "chooses all below that is not given", .integer = &scene.seed, .min = 0, .max = 2e9},

    {"pen", 0, "ballpoint|pale|metal|pencil|marker|none", "the pen", .choice = &scene.pen},
    {"pen-angle", 0, "DEGREES", "clockwise from pointing left", .real = &scene.pen_angle, .min = -180,
     .max = 180},
    {"ink-colour", 0, "R,G,B", "the ink, each from 0 to 255", .real = scene.ink_colour, .max = 255},
    {"ink-width", 0, "MM", "the line", .real = &scene.ink_width, .max = 5},
    {"hand", 0, "right|left|none", "the writing hand", .choice = &scene.hand},
    {"skin", 0, "TONE", "from pale to dark", .real = &scene.skin, .max = 1},
    {"sway", 0, "AMOUNT", "how much the hand pivots and flexes", .real = &scene.sway, .max = 3},
    {"start", 0, "away|writing", "the pen in the first frame", .choice = &scene.start},
    {"end", 0, "away|writing", "the pen in the last frame", .choice = &scene.end},

    {"paper", 0, "blank|ruled|squared|printed|used", "the sheet", .choice = &scene.paper},
    {"desk", 0, "no|yes", "show the sheet's edges and the desk", .choice = &scene.desk},
    {"second-hand", 0, "no|yes", "a hand that holds the sheet", .choice = &scene.second_hand},
    {"idle-pens", 0, "N", "pens that lie about", .integer = &scene.idle_pens, .max = PP_MAX_IDLE_PENS},
    {"brightness", 0, "GAIN", "the light", .real = &scene.brightness, .max = 2},
    {"shadow", 0, "DEPTH", "the light that a shadow takes", .real = &scene.shadow, .max = 1},
    {"shadow-angle", 0, "DEGREES", "from the pen towards the thumb", .real = &scene.shadow_angle, .min = -180,
     .max = 180},

    {"scale", 0, "PIXELS", "to a millimetre", .real = &scene.scale, .min = 0.5, .max = 100},
    {"turn", 0, "DEGREES", "of the picture, clockwise", .real = &scene.turn, .min = -360, .max = 360},
    {"tilt", 0, "DEGREES", "of the camera from straight above", .real = &scene.tilt, .max = 60},
    {"shutter", 0, "FRACTION", "of a frame's time, for motion blur", .real = &scene.shutter, .max = 1},
    {"defocus", 0, "PIXELS", "the blur's deviation", .real = &scene.defocus, .min = 0.3, .max = 20},
    {"noise", 0, "LEVELS", "the noise's deviation", .real = &scene.noise, .max = 50},
    {"flicker", 0, "DEPTH", "of the light", .real = &scene.flicker, .max = 0.5},
    {"auto-exposure", 0, "DEPTH", "how far the gain swings", .real = &scene.auto_exposure, .max = 0.5},
    {"sheet-drift", 0, "MM", "how far the sheet slides", .real = &scene.sheet_drift, .max = 30},
    {"camera-drift", 0, "MM", "how far the view sways", .real = &scene.camera_drift, .max = 30},
    {"repeat", 0, "CHANCE", "that a frame repeats the last", .real = &scene.repeat, .max = 0.9},
    {"drop", 0, "CHANCE", "that a frame is missing", .real = &scene.drop, .max = 0.9},
    {0},
};

static const cli_tool tool = {"pensynth", "[OPTION...] [FILE...]",
                              "Renders Y4M footage of a hand that writes the trajectories.",
                              .options = options};

static void print_choice(const pp_option *option)
{
    const char *word = option->argument;
    for (int i = 0; i < *option->choice; i++)
        word = strchr(word, '|') + 1;
    printf("%.*s", (int)strcspn(word, "|"), word);
}

static void print_scene(void)
{
    const pp_option *option = options;
    while (option->integer != &scene.seed)
        option++;
    for (; option->name; option++) {
        printf("--%s ", option->name);
        if (option->choice)
            print_choice(option);
        else if (option->integer)
            printf("%d", *option->integer);
        else if (option->real == scene.ink_colour)
            printf("%.0f,%.0f,%.0f", option->real[0], option->real[1], option->real[2]);
        else
            printf("%.3g", *option->real);
        putchar('\n');
    }
}

/* A reader that has had enough is no failure. The truth is then still written to the end. */
static bool keep_writing(bool written, const pp_error *error)
{
    cli_check(written || errno == EPIPE, error);
    return written;
}

static void write_film(pp_synth_film *film, const pp_record *records)
{
    pp_error error;
    pp_synth_truth_log log = {0};
    pp_output *truth_file = truth_path ? cli_output(truth_path, 0) : NULL;
    cli_check(!truth_file || pp_synth_truth_open(&log, truth_file->stream, film, records, &error), &error);
    pp_video_format format = {scene.width, scene.height, scene.rate, .colour = !scene.grey};
    snprintf(format.name, sizeof format.name, "%s", pp_header_id(&records->header));

    signal(SIGPIPE, SIG_IGN);
    pp_y4m_writer video;
    bool wanted = keep_writing(pp_y4m_begin(&video, stdout, &format, &error), &error);
    const pp_frame *frame;
    pp_synth_truth truth;
    while ((wanted || truth_file) && pp_synth_film_next(film, &frame, &truth)) {
        wanted = wanted && keep_writing(pp_y4m_write(&video, frame, &error), &error);
        cli_check(!truth_file || pp_synth_truth_add(&log, frame->time, &truth, &error), &error);
        cli_progress("%.1f s", frame->time);
    }
    if (truth_file) {
        cli_check(pp_synth_truth_end(&log, &error), &error);
        cli_commit(truth_file);
    }
    if (!wanted || !keep_writing(pp_y4m_end(&video, &error), &error))
        clearerr(stdout);
    pp_y4m_abandon(&video);
    pp_synth_truth_free(&log);
}

static bool all_usable(const pp_records *records)
{
    for (const pp_record *record = records->items; record < records->items + records->count; record++) {
        if (cli_is_unusable(&record->header)) {
            cli_warn("%s: unusable: %s", pp_header_id(&record->header), pp_header_unusable(&record->header));
            return false;
        }
    }
    return true;
}

int main(int argc, char **argv)
{
    scene = pp_synth_scene_default();
    cli_operands operands = cli_start(&tool, argc, argv);
    if (!isnan(size[0])) {
        scene.width = (int)lround(size[0]);
        scene.height = (int)lround(size[1]);
    }
    if (truth_path && strcmp(truth_path, "-") == 0)
        cli_die("--truth: the frames go to standard output; give the truth a file");
    if (!describe)
        cli_refuse_terminal("frames");
    pp_error error;
    pp_records records = {0};
    cli_check(pp_read_all(operands.paths, operands.count, &records, &error), &error);
    if (all_usable(&records)) {
        pp_synth_film *film = pp_synth_film_open(&scene, records.items, records.count, &error);
        cli_check(film, &error);
        scene = *pp_synth_film_scene(film);
        if (describe)
            print_scene();
        else
            write_film(film, records.items);
        pp_synth_film_close(film);
    }
    pp_records_free(&records);
    return cli_finish();
}
