/* A model that loads must also classify a frame. */
#include "base/container_fuzz.h"
#include "read/model.h"

static const pp_container_kind kind = {"letter model", 1};

FUZZ_CONTAINER(&kind)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static float frame[PP_FRAME_SIZE];
    pp_letter_model model = {0};
    pp_network_pass pass = {0};
    pp_error error;
    if (pp_letter_model_load(&model, fuzz_file(data, size), &error)) {
        const float *classes =
            pp_letter_model_classify(&model, &pass, &(pp_word_frames){frame, .count = 1}, &error);
        for (size_t state = 0; classes && state < pp_letter_model_states(&model); state++)
            fuzz_require(!isnan(pp_state_score(&model, classes, state)));
    }
    pp_network_pass_free(&pass);
    pp_letter_model_free(&model);
    return 0;
}
