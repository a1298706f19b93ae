/* Manifests and lists of scores. */
#include "base/fuzz.h"
#include "match/labels.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (int scores = 0; scores < 2; scores++) {
        pp_input *input = fuzz_input(data, size);
        pp_labels labels = {0};
        pp_error error;
        bool good = (scores ? pp_read_scores : pp_read_manifest)(&labels, input, &error);
        for (size_t i = 0; good && i < labels.count; i++)
            fuzz_require(labels.items[i].kind < PP_KINDS && labels.items[i].writer < labels.writer_count);
        pp_labels_free(&labels);
        pp_input_close(input);
    }
    return 0;
}
