#include "formats/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_format(pp_read_signature_pad, data, size);
    fuzz_format(pp_read_sensor_pen, data, size);
    return 0;
}
