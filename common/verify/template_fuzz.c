/* A template of any method that loads must also score. */
#include "base/container_fuzz.h"
#include "verify/sketch.h"
#include "verify/template.h"

FUZZ_CONTAINER(&pp_template_kind)

/* Identification reads only the start of each file. */
static void screen_start(const uint8_t *data, size_t size)
{
    pp_container sections = {0};
    pp_kept_sketches kept;
    pp_error error;
    double distance;
    if (pp_container_parse_start(&sections, &pp_template_kind, "fuzz", data, size, &error) &&
        pp_sketches_restore(&sections, &kept, &error) &&
        pp_sketch_screen(&(pp_sketch){{1}}, (const pp_kept_sketches *[]){&kept}, 1, &distance, &error))
        fuzz_require(distance >= 0);
    pp_container_free(&sections);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    screen_start(data, PP_MIN(size, 2 * sizeof(pp_kept_sketches)));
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
