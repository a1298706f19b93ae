#include "trace/writer.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "base/bytes.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/number.h"
#include "trace/binary.h"

enum { FLUSH_SIZE = 1 << 16, LONGEST_ITEM = PP_MAX_LINE + 64, MAX_STAGE = 1024 };

struct pp_writer {
    FILE *stream;
    bool binary, in_record, used;
    int failure; /* errno of the first failed write */
    size_t width, fields_written;
    char *open_chunk; /* the head of the rows chunk that is growing */
    char *end;
    char stage[MAX_STAGE];
    char buffer[FLUSH_SIZE + LONGEST_ITEM];
};

pp_writer *pp_writer_open(FILE *stream, bool binary, const char *stage, pp_error *error)
{
    pp_writer *writer = pp_alloc(1, sizeof *writer, error);
    if (writer) {
        writer->stream = stream;
        writer->binary = binary;
        writer->end = writer->buffer;
        snprintf(writer->stage, sizeof writer->stage, "%s", stage ? stage : "");
    }
    return writer;
}

void pp_writer_close(pp_writer *writer)
{
    free(writer);
}

static void close_chunk(pp_writer *writer)
{
    if (writer->open_chunk)
        pp_store_u32(writer->open_chunk + 1,
                     (uint32_t)(writer->end - writer->open_chunk - PP_CHUNK_HEAD_SIZE));
    writer->open_chunk = NULL;
}

static void open_chunk(pp_writer *writer, char tag)
{
    close_chunk(writer);
    writer->open_chunk = writer->end;
    *writer->end = tag;
    writer->end += PP_CHUNK_HEAD_SIZE;
}

static void drain(pp_writer *writer)
{
    close_chunk(writer);
    size_t size = (size_t)(writer->end - writer->buffer);
    if (!writer->failure &&
        (fwrite(writer->buffer, 1, size, writer->stream) != size || fflush(writer->stream) != 0))
        writer->failure = errno ? errno : EIO;
    writer->end = writer->buffer;
}

static void make_room(pp_writer *writer)
{
    if (writer->end - writer->buffer >= FLUSH_SIZE)
        drain(writer);
}

static void append_word(pp_writer *writer, const char *word)
{
    if (*word) {
        *writer->end++ = ' ';
        writer->end = stpcpy(writer->end, word);
    }
}

static void write_line(pp_writer *writer, const char *key, const char *const *words, size_t count)
{
    make_room(writer);
    if (writer->binary)
        open_chunk(writer, PP_CHUNK_LINE);
    *writer->end++ = '#';
    writer->end = stpcpy(writer->end, key);
    for (size_t i = 0; i < count; i++)
        append_word(writer, words[i]);
    if (writer->binary)
        close_chunk(writer);
    else
        *writer->end++ = '\n';
}

static void write_new_fields(pp_writer *writer, const pp_header *header)
{
    for (; writer->fields_written < header->field_count; writer->fields_written++) {
        const pp_field *field = &header->fields[writer->fields_written];
        write_line(writer, field->key, (const char *[]){field->value}, 1);
    }
}

/* The buffer has room for this after an #end. Draining it there would show readers a stream that looks whole.
 */
static void open_record(pp_writer *writer)
{
    writer->end = stpcpy(writer->end, writer->binary ? PP_BINARY_MAGIC : "#penpipe 1\n");
    writer->in_record = writer->used = true;
}

void pp_write_header(pp_writer *writer, const pp_header *header)
{
    open_record(writer);
    writer->width = header->column_count;
    writer->fields_written = 0;
    write_new_fields(writer, header);
    if (*writer->stage)
        write_line(writer, "stage", (const char *[]){writer->stage}, 1);
    write_line(writer, "columns", (const char *const *)header->columns, header->column_count);
}

void pp_write_row(pp_writer *writer, const double *row)
{
    make_room(writer);
    if (writer->binary && !writer->open_chunk)
        open_chunk(writer, PP_CHUNK_ROWS);
    char *end = writer->end;
    size_t width = writer->width;
    if (writer->binary) {
        for (size_t i = 0; i < width; i++, end += sizeof(double))
            pp_store_f64(end, isfinite(row[i]) ? row[i] : NAN);
    } else {
        for (size_t i = 0; i < width; i++) {
            end = pp_print_number(end, row[i]);
            *end++ = i + 1 < width ? ' ' : '\n';
        }
    }
    writer->end = end;
}

static bool report(const pp_writer *writer, pp_error *error)
{
    return !writer->failure || pp_fail(error, "cannot write the output: %s", strerror(writer->failure));
}

bool pp_write_end(pp_writer *writer, const pp_header *header, pp_error *error)
{
    write_new_fields(writer, header);
    write_line(writer, "end", NULL, 0);
    writer->in_record = false;
    return report(writer, error);
}

bool pp_write_record(pp_writer *writer, const pp_record *record, pp_error *error)
{
    pp_write_header(writer, &record->header);
    for (size_t row = 0; row < record->row_count; row++)
        pp_write_row(writer, pp_record_row(record, row));
    return pp_write_end(writer, &record->header, error);
}

bool pp_writer_flush(pp_writer *writer, pp_error *error)
{
    drain(writer);
    return report(writer, error);
}

void pp_writer_abandon(pp_writer *writer)
{
    if (writer->used && !writer->in_record)
        open_record(writer);
    drain(writer);
}
