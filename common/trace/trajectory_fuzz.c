#include "trace/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pp_error error;
    pp_reader *reader = pp_reader_from_input(fuzz_input(data, size), &error);
    pp_record record = {0};
    for (int count = 0; pp_read_record(reader, &record, &error) == PP_ITEM; count++)
        if (count < 4)
            fuzz_round_trip(&record, size % 2);
    pp_record_free(&record);
    pp_reader_close(reader);
    return 0;
}
