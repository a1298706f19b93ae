/* Fuzzes a foreign format's reader, and the writers with what it gives. For *_fuzz.c only. */
#ifndef PP_FORMATS_FUZZ_H
#define PP_FORMATS_FUZZ_H

#include "formats/formats.h"
#include "trace/fuzz.h"

/* Only the first record is tried further, to leave the time to the reader. The input's size picks the writer.
 */
static inline bool fuzz_take(pp_record *record, void *context, pp_error *error)
{
    size_t *size = context;
    if (!*size)
        return true;
    const pp_file_format *format = &pp_file_formats[*size % PP_FORMAT_COUNT];
    *size = 0;
    if (!format->write) {
        fuzz_round_trip(record, false);
        return true;
    }
    char *bytes;
    size_t written;
    FILE *stream = open_memstream(&bytes, &written);
    pp_export export = {.iso_2014 = record->row_count % 2};
    pp_export_records(stream, format, record, 1, &export, error);
    fclose(stream);
    free(bytes);
    return true;
}

static inline void fuzz_format(pp_importer *read, const uint8_t *data, size_t size)
{
    pp_input *input = fuzz_input(data, size);
    pp_import import = {fuzz_take, .context = &size};
    pp_error error = {""};
    fuzz_require(read(input, &import, &error) || *error.message);
    pp_input_close(input);
}

#endif
