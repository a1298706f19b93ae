#include "base/container_fuzz.h"
#include "ink/model.h"

static const pp_container_kind kind = {"ink model", 1};

FUZZ_CONTAINER(&kind)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pp_ink_model model;
    pp_error error;
    if (pp_ink_model_load(&model, fuzz_file(data, size), &error))
        for (int state = 0; state < PP_PEN_STATES; state++)
            fuzz_require(model.leaving_rate[state] > 0 && isfinite(model.leaving_rate[state]));
    return 0;
}
