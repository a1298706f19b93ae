#include "base/unit.h"

#include <string.h>
#include <unistd.h>

#include "base/gzip.h"
#include "base/input.h"
#include "base/text.h"

static pp_error error;

static char *gzip(const char *bytes, size_t size, size_t *packed_size)
{
    char *packed;
    FILE *stream = open_memstream(&packed, packed_size);
    require(pp_write_gzip(stream, bytes, size, &error));
    fclose(stream);
    return packed;
}

static void lines_survive_any_ending_at_any_place_in_the_buffer(void **state)
{
    (void)state;
    enum { LINES = 40000 };
    static const char *const endings[] = {"\n", "\r\n", "\r"};
    char *text;
    size_t sizes[2];
    uint64_t seed = 3;
    FILE *stream = open_memstream(&text, &sizes[0]);
    for (int i = 0; i < LINES; i++)
        fprintf(stream, "%0*d%s", 1 + i % 23, i, endings[(int)(3 * unit_random(&seed))]);
    fclose(stream);
    char *forms[] = {text, gzip(text, sizes[0], &sizes[1])}, *line;
    for (int form = 0; form < 2; form++) {
        pp_input *input = pp_input_from_memory("memory", forms[form], sizes[form], &error);
        for (int i = 0; i < LINES; i++) {
            require(pp_input_line(input, &line, &error) == PP_ITEM);
            assert_int_equal(strtol(line, NULL, 10), i);
        }
        assert_int_equal(pp_input_line(input, &line, &error), PP_END);
        assert_int_equal(pp_input_line_number(input), LINES);
        pp_input_close(input);
        free(forms[form]);
    }
}

static void the_longest_line_is_read_and_a_longer_one_refused(void **state)
{
    (void)state;
    static char text[2 * PP_MAX_LINE + 2];
    memset(text, 'a', sizeof text);
    text[PP_MAX_LINE] = '\n';
    pp_input *input = pp_input_from_memory("memory", text, sizeof text, &error);
    char *line;
    require(pp_input_line(input, &line, &error) == PP_ITEM);
    assert_int_equal(strlen(line), PP_MAX_LINE);
    assert_int_equal(pp_input_line(input, &line, &error), PP_FAILED);
    assert_contains(error.message, "memory:2: the line is longer than the limit");
    pp_input_close(input);
}

static void damaged_gzip_is_refused(void **state)
{
    (void)state;
    size_t size, got;
    char *packed = gzip("0 1 2\n", 6, &size);
    packed[size - 6] ^= 1;
    pp_input *input = pp_input_from_memory("memory", packed, size, &error);
    assert_null(pp_input_read_all(input, 100, &got, &error));
    assert_contains(error.message, "damaged");
    pp_input_close(input);
    free(packed);
}

static void a_whole_file_is_read_only_up_to_its_limit(void **state)
{
    (void)state;
    for (size_t limit = 4; limit <= 5; limit++) {
        size_t size;
        pp_input *input = pp_input_from_memory("memory", "hello", 5, &error);
        char *text = pp_input_read_all(input, limit, &size, &error);
        assert_string_equal(text ? text : "refused", limit == 5 ? "hello" : "refused");
        free(text);
        pp_input_close(input);
    }
}

static void count_wait(void *count)
{
    ++*(int *)count;
}

static void a_line_is_given_while_its_pipe_stays_open(void **state)
{
    (void)state;
    int ends[2], waits = 0;
    require(pipe(ends) == 0 && write(ends[1], "a\r", 2) == 2);
    char path[32], *line;
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    pp_input *input = pp_input_open(path, &error);
    require(input);
    pp_input_before_wait(input, count_wait, &waits);
    alarm(60);
    require(pp_input_line(input, &line, &error) == PP_ITEM);
    assert_string_equal(line, "a");
    require(write(ends[1], "\nb\n", 3) == 3 && pp_input_line(input, &line, &error) == PP_ITEM);
    assert_string_equal(line, "b");
    alarm(0);
    assert_int_equal(waits, 2);
    pp_input_close(input);
    close(ends[0]);
    close(ends[1]);
}

static void only_well_formed_utf8_has_a_length(void **state)
{
    (void)state;
    static const char *const good[] = {"a", "\xc3\xa9", "\xe6\x9d\x8e", "\xf0\x9f\x96\x8a"};
    static const char *const bad[] = {
        "\x01", "\xe9 ", "\xc0\xaf", "\xed\xa0\x80", "\xef\xbf\xbf", "\xf4\x90\x80\x80", "\xe6\x9d", NULL};
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(pp_utf8_length(good[i]), i + 1);
    for (size_t i = 0; bad[i]; i++)
        assert_int_equal(pp_utf8_length(bad[i]), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_survive_any_ending_at_any_place_in_the_buffer),
        cmocka_unit_test(the_longest_line_is_read_and_a_longer_one_refused),
        cmocka_unit_test(damaged_gzip_is_refused),
        cmocka_unit_test(a_whole_file_is_read_only_up_to_its_limit),
        cmocka_unit_test(a_line_is_given_while_its_pipe_stays_open),
        cmocka_unit_test(only_well_formed_utf8_has_a_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
