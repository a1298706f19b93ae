#include "base/unit.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"

static const char *printed(double value)
{
    static char text[PP_NUMBER_SIZE + 1];
    *pp_print_number(text, value) = 0;
    return text;
}

static void any_double_reads_back_exactly(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 60000; i++) {
        double value = ldexp(unit_random(&seed) - 0.5,
                             (int)(unit_random(&seed) * (i % 3 ? 60 : 2090)) - (i % 3 ? 20 : 1070));
        double expected = i % 3 == 1 ? pp_round(value, i % 13) : value, back;
        require(pp_parse_number(printed(expected), &back));
        if (back != expected || strtod(printed(expected), NULL) != expected)
            fail_msg("%a was printed as %s", expected, printed(expected));
    }
}

static void reading_agrees_with_strtod(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 60000; i++) {
        char text[80];
        snprintf(text, sizeof text, "%.*f", i % 20, (unit_random(&seed) - 0.5) * pow(10, i % 17));
        double value;
        require(pp_parse_number(text, &value));
        if (value != strtod(text, NULL))
            fail_msg("%s was read as %a", text, value);
    }
}

static void short_numbers_are_printed_short(void **state)
{
    (void)state;
    assert_string_equal(printed(274.1), "274.1");
    assert_string_equal(printed(-0.000001), "-0.000001");
    assert_string_equal(printed(1000), "1000");
    assert_string_equal(printed(-0.0), "0");
    assert_string_equal(printed(-INFINITY), "nan");
}

static void what_is_no_finite_decimal_is_refused(void **state)
{
    (void)state;
    static const char *const texts[] = {"",    "-",  ".",  "1e",    "1e999", "inf", "0x10",
                                        "1,5", "1 ", " 1", "1.2.3", "--1",   "nanx"};
    for (size_t i = 0; i < PP_COUNT(texts); i++) {
        double value;
        if (pp_parse_number(texts[i], &value))
            fail_msg("'%s' was read as %g", texts[i], value);
    }
}

static void rounding_keeps_the_digits_asked_for(void **state)
{
    (void)state;
    assert_string_equal(printed(pp_round(1.0 / 3, 2)), "0.33");
    assert_string_equal(printed(pp_round(123456789012.345, 9)), "123456789012.345");
    assert_string_equal(printed(pp_round_significant(0.00123456, 3)), "0.00123");
    assert_string_equal(printed(pp_round_significant(-123.456, 4)), "-123.5");
    assert_string_equal(printed(pp_round_significant(0, 4)), "0");
    assert_false(signbit(pp_round(-0.001, 1)));
    assert_true(isnan(pp_round_significant(NAN, 3)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_double_reads_back_exactly),
        cmocka_unit_test(reading_agrees_with_strtod),
        cmocka_unit_test(short_numbers_are_printed_short),
        cmocka_unit_test(what_is_no_finite_decimal_is_refused),
        cmocka_unit_test(rounding_keeps_the_digits_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
