#include "base/unit.h"

#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "verify/judge.h"

enum { REFERENCES = 5, WAVES = 5, ROWS = 250 };

static pp_error error;

/* A sum of waves that `writer` chooses. Each take changes them by the share `sloppiness`. */
static void sign(pp_record *record, uint64_t writer, uint64_t take, double sloppiness)
{
    double waves[2 * WAVES][3];
    for (size_t k = 0; k < PP_COUNT(waves); k++) {
        waves[k][0] = (0.5 + unit_random(&writer)) * (1 + sloppiness * (unit_random(&take) - 0.5));
        waves[k][1] = 2 * PP_PI * (1 + 5 * unit_random(&writer));
        waves[k][2] = 2 * PP_PI * unit_random(&writer) + 2 * sloppiness * (unit_random(&take) - 0.5);
    }
    *record = (pp_record){0};
    require(pp_header_add_columns(&record->header, "t x y pen", &error));
    require(pp_header_set(&record->header, "id", "made", &error));
    for (size_t i = 0; i < ROWS; i++) {
        double t = (double)i / 100, row[] = {t, 6 * t, 0, i < 100 || i > 110};
        for (size_t k = 0; k < PP_COUNT(waves); k++)
            row[1 + k % 2] += waves[k][0] * sin(waves[k][1] * t + waves[k][2]);
        require(pp_record_append(record, row, &error));
    }
}

static void enrol(pp_template *template, uint64_t writer)
{
    pp_template_init(template, NULL, NULL);
    for (uint64_t take = 1; take <= REFERENCES; take++) {
        pp_record record;
        sign(&record, writer, take, 0.3);
        require(pp_template_add(template, &record, &error));
        pp_record_free(&record);
    }
    require(pp_template_enrol(template, &error));
}

static pp_verdict judge(const pp_template *template, const pp_record *record)
{
    pp_score score;
    pp_verdict verdict;
    pp_policy policy = {.false_accepts = pp_level_rates[PP_LEVEL_NORMAL]};
    require(pp_template_score(template, record, &score, &error));
    require(pp_judge(&verdict, template, 0, record, &score, &policy, &error));
    return verdict;
}

static void move_at_random(pp_record *record, uint64_t *seed, double jitter)
{
    double angle = 2 * PP_PI * unit_random(seed), scale = exp(12 * unit_random(seed) - 6);
    double shift = 1e3 * unit_random(seed), delay = 1e3 * unit_random(seed);
    for (size_t i = 0; i < record->row_count; i++) {
        double *row = pp_record_row(record, i);
        double x = row[1] + jitter * (unit_random(seed) - 0.5),
               y = row[2] + jitter * (unit_random(seed) - 0.5);
        row[0] += delay;
        row[1] = scale * (x * cos(angle) - y * sin(angle)) + shift;
        row[2] = scale * (x * sin(angle) + y * cos(angle)) - shift;
    }
}

static void place_size_and_direction_do_not_matter(void **state)
{
    (void)state;
    for (uint64_t writer = 1, seed = 5; writer <= 8; writer++) {
        pp_template template;
        pp_record genuine, stranger;
        enrol(&template, writer);
        sign(&genuine, writer, 99, 0.3);
        sign(&stranger, writer + 100, 99, 0.3);
        pp_verdict verdict = judge(&template, &genuine);
        assert_true(verdict.accepted);
        assert_false(judge(&template, &stranger).accepted);
        move_at_random(&genuine, &seed, 0);
        assert_near(judge(&template, &genuine).score.score, verdict.score.score, 0.05);
        pp_record_free(&genuine);
        pp_record_free(&stranger);
        pp_template_free(&template);
    }
}

static void a_disguised_reference_is_a_replay(void **state)
{
    (void)state;
    for (uint64_t writer = 1, seed = 9; writer <= 8; writer++) {
        pp_template template;
        pp_record copy;
        enrol(&template, writer);
        sign(&copy, writer, 1 + writer % REFERENCES, 0.3);
        move_at_random(&copy, &seed, 0.2);
        pp_verdict verdict = judge(&template, &copy);
        assert_false(verdict.accepted);
        assert_non_null(strstr(verdict.reason, "replay"));
        pp_record_free(&copy);
        pp_template_free(&template);
    }
}

/* Each forgery is a little further off than the last, and is offered for learning. */
static void creeping_forgeries_do_not_drag_a_template(void **state)
{
    (void)state;
    pp_template learner, original;
    enrol(&learner, 3);
    enrol(&original, 3);
    int learned_count = 0, rejected_count = 0;
    for (int step = 0; step < 40; step++) {
        pp_record record;
        bool learned;
        sign(&record, 3, 77, 0.3 + 0.1 * step);
        pp_verdict before = judge(&original, &record);
        require(pp_learn(&learner, &record, &learned, &error));
        assert_int_equal(learned, before.score.score <= before.score.thresholds[PP_LEVEL_HIGH]);
        learned_count += learned;
        rejected_count += !judge(&learner, &record).accepted;
        pp_record_free(&record);
    }
    assert_in_range(learned_count, 1, 20);
    assert_int_equal(rejected_count >= 30, true);
    assert_in_range(learner.references.count, REFERENCES + 1, REFERENCES + PP_MAX_LEARNED);
    pp_template_free(&learner);
    pp_template_free(&original);
}

static bool reread(pp_template *to, const pp_template *from)
{
    char *bytes;
    size_t size;
    FILE *stream = open_memstream(&bytes, &size);
    pp_container_write(&from->sections, &pp_template_kind, stream);
    fclose(stream);
    *to = (pp_template){0};
    bool parsed = pp_template_parse(to, "memory", bytes, size, &error);
    free(bytes);
    return parsed;
}

static void a_stored_template_scores_alike_and_needs_its_sections_whole(void **state)
{
    (void)state;
    pp_template template, stored;
    pp_record record;
    enrol(&template, 4);
    sign(&record, 4, 50, 0.3);
    require(reread(&stored, &template));
    assert_near(judge(&stored, &record).score.score, judge(&template, &record).score.score, 0);
    pp_template_free(&stored);
    for (pp_section *section = template.sections.sections + 1;
         section < template.sections.sections + template.sections.count; section++) {
        section->size--;
        assert_false(reread(&stored, &template));
        section->size++;
        pp_template_free(&stored);
    }
    pp_record_free(&record);
    pp_template_free(&template);
}

static void thresholds_meet_the_levels_and_fall_with_the_rate(void **state)
{
    (void)state;
    const double thresholds[PP_LEVELS] = {3, 1, 0.5};
    for (int level = 0; level < PP_LEVELS; level++)
        assert_near(pp_threshold_at(thresholds, pp_level_rates[level]), thresholds[level], 1e-9);
    for (int halvings = 1; halvings < 60; halvings++)
        assert_true(pp_threshold_at(thresholds, ldexp(1, -halvings - 1)) <
                    pp_threshold_at(thresholds, ldexp(1, -halvings)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(place_size_and_direction_do_not_matter),
        cmocka_unit_test(a_disguised_reference_is_a_replay),
        cmocka_unit_test(creeping_forgeries_do_not_drag_a_template),
        cmocka_unit_test(a_stored_template_scores_alike_and_needs_its_sections_whole),
        cmocka_unit_test(thresholds_meet_the_levels_and_fall_with_the_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
