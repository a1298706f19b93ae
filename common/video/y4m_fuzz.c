#include "base/fuzz.h"
#include "video/y4m.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pp_error error;
    pp_y4m_reader *reader = pp_y4m_reader_open(fuzz_input(data, size), &error);
    pp_frame *frame;
    double last_time = 0;
    for (int count = 0; reader && pp_y4m_read(reader, &frame, &error) == PP_ITEM; count++) {
        fuzz_require(count == 0 || frame->time > last_time);
        last_time = frame->time;
    }
    pp_y4m_reader_close(reader);
    return 0;
}
