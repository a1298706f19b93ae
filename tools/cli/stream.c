#include "stream.h"

#include <math.h>
#include <string.h>

static void pass_on_settled(const cli_stage *stage, pp_record *pending, bool at_end)
{
    pp_error error;
    size_t settled;
    cli_check(stage->settle(stage->context, pending, at_end, &settled, &error), &error);
    if (settled == 0)
        return;
    for (size_t i = 0; i < settled; i++)
        pp_write_row(cli_writer(), pp_record_row(pending, i));
    pending->row_count -= settled;
    memmove(pending->values, pp_record_row(pending, settled),
            pending->row_count * pending->header.column_count * sizeof(double));
}

void cli_stream(cli_operands operands, const cli_stage *stage)
{
    pp_writer *writer = cli_writer();
    pp_reader *reader = cli_reader(operands);
    pp_record pending = {0};
    pp_error error;
    for (long count = 1; cli_more(pp_read_header(reader, &pending.header, &error), &error); count++) {
        cli_check(stage->begin(stage->context, &pending.header, &error), &error);
        pp_write_header(writer, &pending.header);
        double row[PP_MAX_COLUMNS];
        for (size_t i = 0; i < pending.header.column_count; i++)
            row[i] = NAN;
        while (cli_more(pp_read_row(reader, &pending.header, row, &error), &error)) {
            cli_check(pp_record_append(&pending, row, &error), &error);
            pass_on_settled(stage, &pending, false);
        }
        pass_on_settled(stage, &pending, true);
        cli_is_unusable(&pending.header);
        cli_check(pp_write_end(writer, &pending.header, &error), &error);
        pp_record_free(&pending);
        cli_progress("%ld records", count);
    }
    pp_record_free(&pending);
    pp_reader_close(reader);
}
