/* Writes trajectories as text or binary. Write errors are kept, and reported by the next call that can. */
#ifndef PP_TRACE_WRITER_H
#define PP_TRACE_WRITER_H

#include <stdio.h>

#include "trace/record.h"

typedef struct pp_writer pp_writer;

/* The stream stays the caller's. `stage`, if not NULL, is copied and added to each record as #stage. */
pp_writer *pp_writer_open(FILE *stream, bool binary, const char *stage, pp_error *error);
/* Drops what was not flushed. */
void pp_writer_close(pp_writer *writer);

bool pp_write_record(pp_writer *writer, const pp_record *record, pp_error *error);

/* Row by row. The end also writes the fields that the header has gained since it was written. */
void pp_write_header(pp_writer *writer, const pp_header *header);
void pp_write_row(pp_writer *writer, const double *row);
bool pp_write_end(pp_writer *writer, const pp_header *header, pp_error *error);

bool pp_writer_flush(pp_writer *writer, pp_error *error);

/* After a failure: flushes, and leaves a record open so that no reader takes the stream for a whole one. */
void pp_writer_abandon(pp_writer *writer);

#endif
