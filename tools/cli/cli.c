#include "cli.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "base/text.h"
#include "sentinel.h"

enum { MAX_OUTPUTS = 8 };

static const cli_tool *this_tool;
static int exit_status, threads;
static bool wants_help, wants_version, binary, no_stage, progress_shown;
static char stage[512];
static pp_writer *writer;
static pp_output outputs[MAX_OUTPUTS];
static volatile sig_atomic_t interrupts_to_outlive;

static const pp_option record_options[] = {
    {"binary", .flag = &binary, .help = "write the binary form of the trajectory"},
    {"no-stage", .flag = &no_stage, .help = "do not add a #stage line that names this step"},
    {0},
};

static const pp_option shared_options[] = {
    {"threads", 'j', "N", "threads to use; all processors if not given", .integer = &threads, .min = 1,
     .max = 1024},
    {"help", 'h', .flag = &wants_help, .help = "show this help"},
    {"version", .flag = &wants_version, .help = "show the version"},
    {0},
};

static void on_signal(int number)
{
    if (number == SIGINT && interrupts_to_outlive) {
        interrupts_to_outlive = 0;
        return;
    }
    for (int i = 0; i < MAX_OUTPUTS; i++)
        if (outputs[i].temporary)
            unlink(outputs[i].temporary);
    signal(number, SIG_DFL);
    raise(number);
}

static void handle_signals(void)
{
    struct stat input;
    interrupts_to_outlive = this_tool->drains && fstat(STDIN_FILENO, &input) == 0 && S_ISFIFO(input.st_mode);
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < PP_COUNT(numbers); i++) {
        struct sigaction inherited, action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
        if (sigaction(numbers[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is then a write error like any other */
}

static pp_option *append_options(pp_option *all, const pp_option *more)
{
    pp_option *end = all;
    while (end->name)
        end++;
    for (; more && more->name; *end++ = *more++)
        if (end == all + PP_MAX_OPTIONS)
            cli_die("has more than %d options; raise PP_MAX_OPTIONS", PP_MAX_OPTIONS);
    return end;
}

/* Only the tool's own options shape its result. Paths are left out, as they would travel with the record. */
static void add_to_stage(const pp_option *option, const char *value, void *own_options_end)
{
    bool is_path = value && (strcmp(option->argument, "FILE") == 0 || strcmp(option->argument, "DIR") == 0);
    if (option >= (const pp_option *)own_options_end || is_path)
        return;
    size_t length = strlen(stage);
    snprintf(stage + length, sizeof stage - length, " --%s%s%s", option->name, value ? " " : "",
             value ? value : "");
    pp_blank_controls(stage);
}

cli_operands cli_start(const cli_tool *tool, int argc, char **argv)
{
    this_tool = tool;
    pp_option table[PP_MAX_OPTIONS + 1] = {{0}};
    pp_option *own_end = append_options(table, tool->options);
    append_options(table, tool->writes_records ? record_options : NULL);
    append_options(table, shared_options);
    snprintf(stage, sizeof stage, "%s %s", tool->name, PP_VERSION);

    pp_error error;
    int first = pp_options_parse(table, argc, argv, add_to_stage, own_end, &error);
    cli_check(first >= 0, &error);
    if (wants_help) {
        printf("Usage: %s %s\n%s\n\nOptions:\n", tool->name, tool->usage, tool->summary);
        pp_options_describe(table, stdout);
        printf("\nSee %s(1) and penpipe(7).\n", tool->name);
    } else if (wants_version) {
        printf("%s (penpipe) %s\n", tool->name, PP_VERSION);
    }
    if (wants_help || wants_version)
        exit(cli_finish());
    pp_set_threads(threads);
    handle_signals();
    return (cli_operands){(const char *const *)argv + first, (size_t)(argc - first)};
}

static void clear_progress(void)
{
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = false;
}

void cli_progress(const char *format, ...)
{
    static double due;
    static bool on_terminal;
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    double now = (double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec;
    if (due == 0) {
        on_terminal = isatty(STDERR_FILENO);
        due = now + 0.5;
    }
    if (!on_terminal || now < due)
        return;
    due = now + 0.2;
    char text[72];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    pp_blank_controls(text);
    fprintf(stderr, "\r%s: %s\033[K\r", this_tool->name, text);
    progress_shown = true;
}

static void say(const char *format, va_list arguments)
{
    pp_error text;
    vsnprintf(text.message, sizeof text.message, format, arguments);
    pp_blank_controls(text.message);
    clear_progress();
    fprintf(stderr, "%s: %s\n", this_tool->name, text.message);
}

void cli_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

void cli_die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    if (writer)
        pp_writer_abandon(writer);
    for (int i = 0; i < MAX_OUTPUTS; i++)
        pp_output_discard(&outputs[i]);
    fflush(stdout);
    cli_sentinel_dismiss();
    _exit(CLI_ERROR); /* not exit(): other threads may still be at work */
}

void cli_fail(const pp_error *error)
{
    cli_die("%s", error->message);
}

void cli_note_status(int status)
{
    static const int gravity[] = {[CLI_SUCCESS] = 0, [CLI_REJECTED] = 1, [CLI_UNUSABLE] = 2, [CLI_ERROR] = 3};
    if (gravity[status] > gravity[exit_status])
        exit_status = status;
}

static void flush_output(void *unused)
{
    (void)unused;
    pp_error error;
    if (writer)
        cli_check(pp_writer_flush(writer, &error), &error);
    if (fflush(stdout) != 0 || ferror(stdout))
        cli_die("cannot write the output: %s", strerror(errno));
}

int cli_finish(void)
{
    clear_progress();
    if (writer && exit_status == CLI_ERROR)
        pp_writer_abandon(writer);
    flush_output(NULL);
    cli_sentinel_dismiss();
    pp_writer_close(writer);
    writer = NULL;
    return exit_status;
}

void cli_refuse_terminal(const char *what)
{
    if (isatty(STDOUT_FILENO))
        cli_die("will not write %s to a terminal; pipe the output to another tool or redirect it to a file",
                what);
}

pp_output *cli_output(const char *path, unsigned flags)
{
    for (pp_output *output = outputs; output < outputs + MAX_OUTPUTS; output++) {
        if (!output->stream) {
            pp_error error;
            cli_check(pp_output_open(output, path, flags, &error), &error);
            return output;
        }
    }
    cli_die("%s: more than %d output files are open", path, MAX_OUTPUTS);
}

void cli_commit(pp_output *output)
{
    pp_error error;
    cli_check(pp_output_commit(output, &error), &error);
}

pp_reader *cli_reader(cli_operands operands)
{
    pp_error error;
    pp_reader *reader = pp_reader_open(operands.paths, operands.count, &error);
    cli_check(reader, &error);
    pp_reader_before_wait(reader, flush_output, NULL);
    return reader;
}

pp_writer *cli_writer_on(FILE *stream)
{
    if (binary && stream == stdout)
        cli_refuse_terminal("binary data");
    pp_error error;
    pp_writer *opened = pp_writer_open(stream, binary, no_stage ? NULL : stage, &error);
    cli_check(opened, &error);
    return opened;
}

pp_writer *cli_writer(void)
{
    if (!writer) {
        pp_error error;
        cli_check(isatty(STDOUT_FILENO) || cli_sentinel_post(&error), &error);
        writer = cli_writer_on(stdout);
    }
    return writer;
}

bool cli_is_unusable(const pp_header *header)
{
    bool unusable = pp_header_unusable(header);
    if (unusable)
        cli_note_status(CLI_UNUSABLE);
    return unusable;
}

void cli_filter(cli_operands operands, cli_change *change, void *context)
{
    pp_writer *output = cli_writer();
    pp_reader *reader = cli_reader(operands);
    pp_record record = {0};
    pp_error error;
    for (long count = 1; cli_more(pp_read_record(reader, &record, &error), &error); count++) {
        if (!pp_header_unusable(&record.header))
            cli_check(change(&record, context, &error), &error);
        cli_is_unusable(&record.header);
        cli_check(pp_write_record(output, &record, &error), &error);
        cli_progress("%ld records", count);
    }
    pp_record_free(&record);
    pp_reader_close(reader);
}
