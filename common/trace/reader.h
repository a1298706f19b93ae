/* Reads trajectories: text or binary, gzipped or not, any number of records from any number of files.
 *
 *     pp_record record = {0};
 *     while ((next = pp_read_record(reader, &record, error)) == PP_ITEM)
 *         use(&record);
 *     pp_record_free(&record);
 *
 * A file without a record, and a record that was cut short, are errors. */
#ifndef PP_TRACE_READER_H
#define PP_TRACE_READER_H

#include "base/input.h"
#include "trace/record.h"

typedef struct pp_reader pp_reader;

/* No paths, or "-", is standard input. The paths must outlive the reader; each is opened in its turn. */
pp_reader *pp_reader_open(const char *const *paths, size_t count, pp_error *error);
/* Takes the input over, also on failure. NULL gives NULL, so that calls can be nested. */
pp_reader *pp_reader_from_input(pp_input *input, pp_error *error);
void pp_reader_close(pp_reader *reader);

/* See pp_input_before_wait(). */
void pp_reader_before_wait(pp_reader *reader, void (*call)(void *), void *context);

/* Replaces the contents of `record`, which the caller frees in the end, whatever the result. */
pp_next pp_read_record(pp_reader *reader, pp_record *record, pp_error *error);

/* Row by row: one header, then rows until PP_END. Fields that follow rows, as #unusable may, are appended
 * to the `header` given to pp_read_row(), which may have gained columns meanwhile. */
pp_next pp_read_header(pp_reader *reader, pp_header *header, pp_error *error);
pp_next pp_read_row(pp_reader *reader, pp_header *header, double *row, pp_error *error);

/* All the records of the files. The caller frees the list, whatever the result. */
typedef struct {
    pp_record *items;
    size_t count, capacity;
} pp_records;

bool pp_read_all(const char *const *paths, size_t count, pp_records *records, pp_error *error);
void pp_records_free(pp_records *records);

#endif
