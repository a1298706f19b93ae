/* Scanned or photographed signatures to ordered curves. */
#include <string.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/cli.h"
#include "scan/trace.h"
#include "video/png.h"

static const cli_tool tool = {
    .name = "pentrace",
    .usage = "[PNG...]",
    .summary = "Traces the strokes of a scanned or photographed signature.",
    .options = (const pp_option[]){{0}},
    .writes_records = true,
};

static bool trace_picture(pp_input *input, pp_records *records, pp_error *error)
{
    if (!pp_reserve(&records->items, &records->capacity, records->count + 1, sizeof(pp_record), error))
        return false;
    pp_record *record = &records->items[records->count++];
    *record = (pp_record){0};
    char *id = pp_format(error, records->count > 1 ? "%s:%zu" : "%s", pp_input_name(input), records->count);
    pp_frame frame = {0};
    bool ok = id && pp_header_set(&record->header, "id", id, error) &&
              pp_png_read(input, false, &frame, NULL, error) && pp_trace_scan(&frame.luma, record, error);
    pp_frame_free(&frame);
    free(id);
    return ok;
}

/* Pictures may be joined with cat. Other bytes after a picture are ignored, as viewers ignore them. */
static bool trace_file(const char *path, pp_records *records, pp_error *error)
{
    pp_input *input = pp_input_open(path, error);
    bool ok = input;
    for (bool more = ok; more;) {
        const unsigned char *bytes;
        ssize_t size = trace_picture(input, records, error) ? pp_input_peek(input, 4, &bytes, error) : -1;
        ok = size >= 0;
        more = size >= 4 && memcmp(bytes, "\x89PNG", 4) == 0;
    }
    pp_input_close(input);
    return ok;
}

int main(int argc, char **argv)
{
    cli_operands files = cli_start(&tool, argc, argv);
    size_t count = PP_MAX(files.count, 1);
    pp_writer *writer = cli_writer();

#pragma omp parallel for ordered schedule(dynamic) num_threads(pp_threads()) if (count > 1)
    for (size_t i = 0; i < count; i++) {
        pp_error error;
        pp_records records = {0};
        bool traced = trace_file(files.count ? files.paths[i] : NULL, &records, &error);
#pragma omp ordered
        {
            cli_check(traced, &error);
            for (const pp_record *record = records.items; record < records.items + records.count; record++) {
                if (cli_is_unusable(&record->header))
                    cli_warn("%s: %s", pp_header_id(&record->header), pp_header_unusable(&record->header));
                cli_check(pp_write_record(writer, record, &error), &error);
            }
            cli_progress("%zu of %zu files", i + 1, count);
        }
        pp_records_free(&records);
    }
    return cli_finish();
}
