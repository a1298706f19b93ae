#include "base/unit.h"

#include <string.h>

#include "base/container.h"

static const pp_container_kind kind = {"sample", 2};
static const double doubles[] = {0.1, -1e300, INFINITY};
static const float floats[] = {0.25F, -3};
static pp_error error;

static char *write_sample(size_t *size)
{
    pp_container container = {0};
    require(pp_container_put_text(&container, "text", "old", &error));
    require(pp_container_put_doubles(&container, "doubles", doubles, 3, &error));
    require(pp_container_put_text(&container, "text", "new", &error));
    require(pp_container_put_doubles(&container, "nan", &(double){NAN}, 1, &error));
    require(pp_container_put_floats(&container, "floats", floats, 2, &error));
    char *bytes;
    FILE *stream = open_memstream(&bytes, size);
    pp_container_write(&container, &kind, stream);
    fclose(stream);
    pp_container_free(&container);
    return bytes;
}

static bool parses(const pp_container_kind *wanted, const char *bytes, size_t size)
{
    pp_container container = {0};
    bool parsed = pp_container_parse(&container, wanted, "memory", bytes, size, &error);
    pp_container_free(&container);
    return parsed;
}

static void sections_come_back(void **state)
{
    (void)state;
    size_t size, count;
    char *bytes = write_sample(&size);
    pp_container container = {0};
    require(pp_container_parse(&container, &kind, "memory", bytes, size, &error));
    assert_string_equal(pp_container_text(&container, "text"), "new");
    double read[3];
    require(pp_container_get_doubles(&container, "doubles", read, 3, &error));
    assert_memory_equal(read, doubles, sizeof doubles);
    float *made = pp_container_new_floats(&container, "floats", &count, &error);
    assert_int_equal(count, 2);
    assert_memory_equal(made, floats, sizeof floats);
    assert_false(pp_container_get_doubles(&container, "doubles", read, 2, &error));
    assert_false(pp_container_get_doubles(&container, "nan", read, 1, &error));
    assert_null(pp_container_new_floats(&container, "absent", &count, &error));
    pp_container_free(&container);

    require(pp_container_parse_start(&container, &kind, "memory", bytes, size - 1, &error));
    assert_int_equal(container.count, 3);
    pp_container_free(&container);
    free(made);
    free(bytes);
}

static void every_flipped_bit_and_every_cut_is_refused(void **state)
{
    (void)state;
    size_t size;
    char *bytes = write_sample(&size);
    for (size_t at = 0; at < size; at++) {
        assert_false(parses(&kind, bytes, at));
        for (int bit = 0; bit < 8; bit++) {
            bytes[at] ^= (char)(1 << bit);
            assert_false(parses(&kind, bytes, size));
            bytes[at] ^= (char)(1 << bit);
        }
    }
    assert_false(parses(&kind, bytes, size + 1));
    free(bytes);
}

static void other_kinds_and_later_versions_are_refused(void **state)
{
    (void)state;
    size_t size;
    char *bytes = write_sample(&size);
    assert_true(parses(&(pp_container_kind){"sample", 3}, bytes, size));
    assert_false(parses(&(pp_container_kind){"sample", 1}, bytes, size));
    assert_non_null(strstr(error.message, "upgrade"));
    assert_false(parses(&(pp_container_kind){"other", 2}, bytes, size));
    free(bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sections_come_back),
        cmocka_unit_test(every_flipped_bit_and_every_cut_is_refused),
        cmocka_unit_test(other_kinds_and_later_versions_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
