/* A template of any method that loads must also score. */
#include "base/container_fuzz.h"
#include "verify/template.h"

FUZZ_CONTAINER(&pp_template_kind)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pp_template template = {0};
    pp_error error;
    if (pp_template_parse(&template, "fuzz", data, size, &error)) {
        pp_score *scores = pp_alloc(template.enrolment.writer_count, sizeof *scores, &error);
        if (scores && pp_template_score(&template, template.references.items, scores, &error))
            fuzz_require(scores->unusable || isfinite(scores->score));
        free(scores);
    }
    pp_template_free(&template);
    return 0;
}
