#include "base/unit.h"

#include "learn/matrix.h"
#include "learn/network.h"

static pp_error error;

static void the_vector_product_equals_the_plain_one(void **state)
{
    (void)state;
    enum { MOST = 48 };
    uint64_t seed = 1;
    static float left[MOST * MOST], right[MOST * MOST], fast[MOST * MOST], plain[MOST * MOST];
    for (int i = 0; i < MOST * MOST; i++) {
        left[i] = (float)unit_random(&seed) - 0.5F;
        right[i] = (float)unit_random(&seed) - 0.5F;
    }
    for (size_t rows = 1; rows < 20; rows++) {
        size_t inner = 1 + (size_t)(unit_random(&seed) * MOST), width = PP_MATRIX_BLOCK * (1 + rows % 3);
        pp_matrix matrix = {left, rows, inner, rows % 2 ? inner : 1, rows % 2 ? 1 : rows};
        pp_multiply(&matrix, right, width, fast);
        pp_multiply_plain(&matrix, right, width, plain);
        for (size_t i = 0; i < rows * width; i++)
            assert_near(fast[i], plain[i], 1e-5);
    }
}

enum { ROWS = 64 };

/* Classifies points by the sign of x times y, and leaves the gradient. Returns the share that was right. */
static double try_quadrants(const pp_network *network, pp_network_pass *pass, uint64_t *seed)
{
    static float inputs[2 * ROWS];
    for (int i = 0; i < 2 * ROWS; i++)
        inputs[i] = 2 * (float)unit_random(seed) - 1;
    float *scores = pp_network_run(network, pass, inputs, ROWS, &error);
    require(scores);
    double right = 0;
    for (size_t row = 0; row < ROWS; row++, scores += pp_network_outputs(network)) {
        size_t wanted = inputs[2 * row] * inputs[2 * row + 1] > 0;
        pp_log_softmax(scores, 2);
        right += scores[wanted] > scores[!wanted];
        for (size_t i = 0; i < pp_network_outputs(network); i++)
            scores[i] = i < 2 ? expf(scores[i]) - (float)(i == wanted) : 0;
    }
    return right / ROWS;
}

static void learns_what_no_line_divides_and_survives_storage(void **state)
{
    (void)state;
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    pp_network network, loaded;
    pp_network_pass pass = {0};
    pp_network_trainer trainer = {0};
    uint64_t seed = 2;
    require(pp_network_create(&network, (size_t[]){2, 16, 16, 2}, 3, random, &error));
    assert_true(try_quadrants(&network, &pass, &seed) < 0.8);
    for (int step = 0; step < 300; step++) {
        try_quadrants(&network, &pass, &seed);
        require(pp_network_learn(&network, &trainer, &pass, 0.01, &error));
    }
    pp_container container = {0};
    require(pp_network_put(&network, &container, &error) && pp_network_get(&loaded, &container, &error));
    assert_true(try_quadrants(&loaded, &pass, &seed) > 0.92);
    pp_container_free(&container);
    pp_network_free(&network);
    pp_network_free(&loaded);
    pp_network_pass_free(&pass);
    pp_network_trainer_free(&trainer);
    gsl_rng_free(random);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_vector_product_equals_the_plain_one),
        cmocka_unit_test(learns_what_no_line_divides_and_survives_storage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
