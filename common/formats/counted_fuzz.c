#include "formats/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_format(pp_read_svc, data, size);
    fuzz_format(pp_read_hwr, data, size);
    fuzz_format(pp_read_xy, data, size);
    return 0;
}
