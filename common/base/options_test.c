#include "base/unit.h"

#include <string.h>

#include "base/memory.h"
#include "base/options.h"

static pp_error error;
static bool quiet;
static const char *name;
static int method, count;
static double tip[2];
static char *arguments[16];

static const pp_option table[] = {
    {"quiet", 'q', .flag = &quiet, .help = "say less"},
    {"name", 0, "TEXT", "a name", .text = &name},
    {"method", 'm', "dpm|dtw", "a method", .choice = &method},
    {"count", 'n', "N", "a count", .integer = &count, .min = 1, .max = 1000000},
    {"tip", 0, "X,Y", "a point", .real = tip},
    {0},
};

static int parse(const char *line)
{
    static char words[128];
    snprintf(words, sizeof words, "tool %s", line);
    int argc = 0;
    for (char *word = strtok(words, " "); word; word = strtok(NULL, " "))
        arguments[argc++] = word;
    arguments[argc] = NULL;
    return pp_options_parse(table, argc, arguments, NULL, NULL, &error);
}

static void options_are_stored_wherever_they_stand(void **state)
{
    (void)state;
    int first = parse("a -qn5 --name=x --tip -1.5,2 b --method dtw -- -c");
    require(first > 0);
    assert_true(quiet && count == 5 && method == 1 && tip[0] == -1.5 && tip[1] == 2);
    assert_string_equal(name, "x");
    assert_string_equal(arguments[first], "a");
    assert_string_equal(arguments[first + 1], "b");
    assert_string_equal(arguments[first + 2], "-c");
    assert_true(parse("--tip 0x240") > 0 && tip[0] == 0 && tip[1] == 240);
}

static void a_refusal_names_the_value_and_what_is_allowed(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"--method dt", "'dt' is not known; give one of dpm|dtw"},
        {"-n 0", "'0' is not allowed; give a whole number from 1 to 1000000"},
        {"-n 1.5", "'1.5' is not allowed"},
        {"-n nan", "'nan' is not allowed"},
        {"--tip 1", "give X,Y"},
        {"--tip 1,2,3", "give X,Y"},
        {"--name", "--name needs a value"},
        {"--quiet=1", "takes no value"},
        {"-z", "-z is not an option"},
        {"--zebra", "--zebra is not an option"},
    };
    for (size_t i = 0; i < PP_COUNT(cases); i++) {
        assert_int_equal(parse(cases[i][0]), -1);
        assert_contains(error.message, cases[i][1]);
    }
}

static void the_help_shows_ranges_and_defaults(void **state)
{
    (void)state;
    char help[1024] = "";
    method = 0;
    count = 3;
    FILE *stream = fmemopen(help, sizeof help, "w");
    pp_options_describe(table, stream);
    fclose(stream);
    assert_contains(help, "-m, --method dpm|dtw      a method (default dpm)\n");
    assert_contains(help, "a count [1 to 1000000] (default 3)\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_are_stored_wherever_they_stand),
        cmocka_unit_test(a_refusal_names_the_value_and_what_is_allowed),
        cmocka_unit_test(the_help_shows_ranges_and_defaults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
