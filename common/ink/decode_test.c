#include "base/unit.h"

#include <string.h>

#include "ink/decode.h"
#include "ink/train.h"

static pp_error error;
enum { T, INK, PEN, P_DOWN };

static pp_ink_model weak_model(void)
{
    pp_ink_model model = {.leaving_rate = {2, 4}};
    for (int level = 0; level < PP_INK_LEVELS; level++)
        model.output[PP_DOWN][level] = model.output[PP_UP][PP_INK_LEVELS - 1 - level] =
            (1 + 0.95 * tanh((level - 7.5) / 3)) / PP_INK_LEVELS;
    return model;
}

/* Uneven steps, and stretches without evidence. */
static void simulate(pp_record *record, const pp_ink_model *model, size_t rows, uint64_t seed)
{
    require(pp_header_add_columns(&record->header, "t ink pen", &error));
    int state = PP_UP;
    double t = 0;
    for (size_t i = 0; i < rows; i++) {
        double step = 0.002 + 0.02 * unit_random(&seed), chance = unit_random(&seed);
        if (unit_random(&seed) < model->leaving_rate[state] * step)
            state = !state;
        int level = 0;
        while (level < PP_INK_LEVELS - 1 && (chance -= model->output[state][level]) > 0)
            level++;
        double row[] = {t += step, i % 500 > 450 ? NAN : (level + 0.5) / PP_INK_LEVELS, NAN};
        require(pp_record_append(record, row, &error));
    }
}

static void streaming_equals_decoding_at_once(void **state)
{
    (void)state;
    enum { ROWS = 6000 };
    static pp_ink_decoder decoder;
    static int path[ROWS];
    decoder.model = weak_model();
    pp_record whole = {0}, pending = {0};
    simulate(&whole, &decoder.model, ROWS, 1);
    pp_ink_chain chain = {0};
    pp_ink_columns columns = pp_ink_find_columns(&whole.header);
    require(pp_ink_unroll(&chain, &decoder.model, &columns, &whole, &error));
    require(pp_hmm_best_path(&chain.hmm, path, chain.work));
    pp_hmm_posterior(&chain.hmm, chain.posterior, NULL, chain.work);

    require(pp_header_copy(&pending.header, &whole.header, &error));
    require(pp_ink_begin(&decoder, &pending.header, &error));
    size_t done = 0, settled;
    for (size_t i = 0; i <= ROWS; i++) {
        if (i < ROWS) {
            const double *in = pp_record_row(&whole, i), row[] = {in[T], in[INK], NAN, NAN};
            require(pp_record_append(&pending, row, &error));
        }
        require(pp_ink_settle(&decoder, &pending, i == ROWS, &settled, &error));
        for (size_t k = 0; k < settled; k++, done++) {
            assert_near(pp_record_row(&pending, k)[PEN], path[done], 0);
            assert_near(pp_record_row(&pending, k)[P_DOWN], chain.posterior[2 * done + PP_DOWN], 7e-4);
        }
        pending.row_count -= settled;
        memmove(pending.values, pp_record_row(&pending, settled), pending.row_count * 4 * sizeof(double));
        assert_true(pending.row_count < 200);
    }
    assert_int_equal(done, ROWS);
    pp_ink_chain_free(&chain);
    pp_ink_decoder_free(&decoder);
    pp_record_free(&whole);
    pp_record_free(&pending);
}

static void training_recovers_the_model(void **state)
{
    (void)state;
    pp_ink_model truth = weak_model(), fitted;
    pp_record record = {0};
    simulate(&record, &truth, 30000, 2);
    require(pp_ink_train(&fitted, &(pp_records){.items = &record, .count = 1}, &error));
    for (int pen = 0; pen < PP_PEN_STATES; pen++) {
        assert_near(fitted.leaving_rate[pen] / truth.leaving_rate[pen], 1, 0.2);
        double misplaced = 0; /* the first guess misplaces 0.1, and the sharing between levels a little */
        for (int level = 0; level < PP_INK_LEVELS; level++)
            misplaced += fabs(fitted.output[pen][level] - truth.output[pen][level]) / 2;
        assert_near(misplaced, 0, 0.06);
    }
    pp_record_free(&record);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(streaming_equals_decoding_at_once),
        cmocka_unit_test(training_recovers_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
