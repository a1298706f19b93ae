#include "base/container_fuzz.h"
#include "vision/tip_file.h"

FUZZ_CONTAINER(&pp_tip_kind)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static pp_tip tip;
    pp_container container = {0};
    pp_error error;
    if (pp_container_parse(&container, &pp_tip_kind, "fuzz", data, size, &error))
        pp_tip_read(&tip, &container, &error);
    pp_container_free(&container);
    return 0;
}
