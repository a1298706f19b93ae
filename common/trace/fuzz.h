/* The property that fuzz targets ask of every record that a parser gives. For *_fuzz.c only. */
#ifndef PP_TRACE_FUZZ_H
#define PP_TRACE_FUZZ_H

#include <math.h>

#include "base/fuzz.h"
#include "trace/reader.h"
#include "trace/writer.h"

/* Written and read again, it is one record with the same fields, columns and values. */
static inline void fuzz_round_trip(const pp_record *record, bool binary)
{
    char *bytes;
    size_t size;
    pp_error error;
    FILE *stream = open_memstream(&bytes, &size);
    pp_writer *writer = pp_writer_open(stream, binary, NULL, &error);
    fuzz_require(writer && pp_write_record(writer, record, &error) && pp_writer_flush(writer, &error));
    pp_writer_close(writer);
    fclose(stream);

    pp_reader *reader = pp_reader_from_input(fuzz_input((const uint8_t *)bytes, size), &error);
    pp_record copy = {0};
    fuzz_require(pp_read_record(reader, &copy, &error) == PP_ITEM);
    fuzz_require(copy.row_count == record->row_count &&
                 copy.header.field_count == record->header.field_count &&
                 copy.header.column_count == record->header.column_count);
    for (size_t i = 0; i < copy.row_count * copy.header.column_count; i++)
        fuzz_require(isfinite(record->values[i]) ? copy.values[i] == record->values[i]
                                                 : isnan(copy.values[i]));
    fuzz_require(pp_read_record(reader, &copy, &error) == PP_END);
    pp_record_free(&copy);
    pp_reader_close(reader);
    free(bytes);
}

#endif
