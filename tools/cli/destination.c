#include "destination.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/gzip.h"
#include "base/memory.h"
#include "base/text.h"

enum { MAX_STEM = 200 };

static bool is_gzipped(const cli_destination *to)
{
    return to->format->gzipped || (to->path && pp_split_file_name(to->path).gzipped);
}

static void write_plain(cli_destination *to, FILE *stream, const pp_record *records, size_t count)
{
    pp_error error;
    if (to->format->write) {
        cli_check(pp_export_records(stream, to->format, records, count, &to->export, &error), &error);
        return;
    }
    pp_writer *writer = cli_writer_on(stream);
    for (size_t i = 0; i < count; i++)
        cli_check(pp_write_record(writer, &records[i], &error), &error);
    cli_check(pp_writer_flush(writer, &error), &error);
    pp_writer_close(writer);
}

static void write_records(cli_destination *to, FILE *stream, const pp_record *records, size_t count)
{
    if (!is_gzipped(to)) {
        write_plain(to, stream, records, count);
        return;
    }
    char *text;
    size_t size;
    FILE *memory = open_memstream(&text, &size);
    if (!memory)
        cli_die("out of memory");
    write_plain(to, memory, records, count);
    if (ferror(memory) || fclose(memory) != 0)
        cli_die("out of memory; write a file that is not gzipped, or give --split DIR");
    pp_error error;
    cli_check(pp_write_gzip(stream, text, size, &error), &error);
    free(text);
}

/* An id may come from a stranger's file, so it cannot name another folder, a hidden file or an option. */
static void write_own_file(cli_destination *to, const pp_record *record)
{
    char stem[MAX_STEM + 1];
    snprintf(stem, sizeof stem, "%s", pp_header_id(&record->header));
    for (char *at = stem; *at; at++)
        if ((unsigned char)*at < 0x80 && !isalnum((unsigned char)*at) && (at == stem || !strchr("-.+", *at)))
            *at = '_';
    pp_error error;
    char *path = pp_format(&error, "%s/%s.%s", to->folder, stem, to->format->extensions[0]);
    cli_check(path, &error);
    struct stat status;
    if (lstat(path, &status) == 0)
        cli_die("%s: already exists; give an empty folder, and each record an id of its own", path);
    pp_output *output = cli_output(path, PP_OUTPUT_NO_REPLACE);
    write_records(to, output->stream, record, 1);
    cli_commit(output);
    free(path);
}

void cli_destination_open(cli_destination *to)
{
    if (to->folder) {
        if (mkdir(to->folder, 0777) != 0 && errno != EEXIST)
            cli_die("%s: cannot make the folder: %s", to->folder, strerror(errno));
        return;
    }
    to->output = cli_output(to->path, 0);
    bool is_standard = to->output->stream == stdout;
    if (is_standard && to->format->binary)
        cli_refuse_terminal("binary data");
    if (!to->format->write && !is_gzipped(to))
        to->writer = is_standard ? cli_writer() : cli_writer_on(to->output->stream);
}

void cli_destination_add(cli_destination *to, const pp_record *record)
{
    pp_error error;
    if (cli_is_unusable(&record->header) && to->format->write) {
        cli_warn("%s: left out as unusable: %s", pp_header_id(&record->header),
                 pp_header_unusable(&record->header));
    } else if (to->folder) {
        write_own_file(to, record);
    } else if (to->writer) {
        cli_check(pp_write_record(to->writer, record, &error), &error);
    } else {
        pp_records *held = &to->held;
        cli_check(pp_reserve(&held->items, &held->capacity, held->count + 1, sizeof *record, &error), &error);
        held->items[held->count] = (pp_record){0};
        cli_check(pp_record_copy(&held->items[held->count++], record, &error), &error);
    }
}

void cli_destination_close(cli_destination *to)
{
    pp_error error;
    if (to->held.count)
        write_records(to, to->output->stream, to->held.items, to->held.count);
    if (to->writer && to->output->stream != stdout) {
        cli_check(pp_writer_flush(to->writer, &error), &error);
        pp_writer_close(to->writer);
    }
    if (to->writer || to->held.count)
        cli_commit(to->output);
    else if (to->output)
        pp_output_discard(to->output);
    pp_records_free(&to->held);
    if (*to->export.lost)
        cli_warn("%s does not keep: %s", to->format->name, to->export.lost);
}
