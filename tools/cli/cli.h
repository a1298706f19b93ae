/* What all tools share: options, messages and exit statuses. Only here and in tools/ does code print or exit.
 */
#ifndef PP_CLI_H
#define PP_CLI_H

#include "base/options.h"
#include "base/output.h"
#include "trace/reader.h"
#include "trace/writer.h"

enum { CLI_SUCCESS = 0, CLI_REJECTED = 1, CLI_ERROR = 2, CLI_UNUSABLE = 3 };

typedef struct {
    const char *name, *usage, *summary;
    const pp_option *options; /* --help, --version and -j are added */
    bool writes_records;      /* adds --binary and --no-stage */
    bool drains;              /* reading from a pipe, it outlives one Ctrl-C to finish what is sent */
} cli_tool;

typedef struct {
    const char *const *paths;
    size_t count;
} cli_operands;

/* Parses the command line. Exits after --help, --version or a bad option. */
cli_operands cli_start(const cli_tool *tool, int argc, char **argv);

/* Flushes the output and returns the status for main(): the gravest that was noted, by 2, 3, 1, 0. */
int cli_finish(void);
void cli_note_status(int status);

/* "tool: message" on standard error. The last two exit with status 2. */
void cli_warn(const char *format, ...) PP_PRINTF(1);
_Noreturn void cli_die(const char *format, ...) PP_PRINTF(1);
_Noreturn void cli_fail(const pp_error *error);

static inline void cli_check(bool succeeded, const pp_error *error)
{
    if (!succeeded)
        cli_fail(error);
}

/* For `while (cli_more(pp_read_record(...), &error))`. */
static inline bool cli_more(pp_next next, const pp_error *error)
{
    cli_check(next != PP_FAILED, error);
    return next == PP_ITEM;
}

/* A line that rewrites itself, only on a terminal and after half a second of work. Cheap to call. */
void cli_progress(const char *format, ...) PP_PRINTF(1);

/* Dies if standard output is a terminal. `what` is "frames", say. */
void cli_refuse_terminal(const char *what);

/* pp_output_open() for a file whose temporary is removed if the tool dies or is interrupted. */
pp_output *cli_output(const char *path, unsigned flags);
void cli_commit(pp_output *output);

/* A reader that flushes the output before it waits. The caller closes it. */
pp_reader *cli_reader(cli_operands operands);

/* The one writer on standard output, which cli_finish() closes. */
pp_writer *cli_writer(void);

/* A writer like it on another stream, for the caller to flush and close. */
pp_writer *cli_writer_on(FILE *stream);

/* Whether the record is an unusable capture; if so, status 3 is noted. */
bool cli_is_unusable(const pp_header *header);

/* The loop of a filter that changes whole records in place. Unusable ones pass through unchanged. */
typedef bool cli_change(pp_record *record, void *context, pp_error *error);
void cli_filter(cli_operands operands, cli_change *change, void *context);

#endif
