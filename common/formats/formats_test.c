#include "base/unit.h"

#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "formats/cells.h"
#include "formats/formats.h"

static pp_error error;
static pp_record got;

static bool keep(pp_record *record, void *context, pp_error *fault)
{
    (void)context;
    pp_record_free(&got);
    return pp_record_copy(&got, record, fault);
}

static bool read_bytes(const char *path, const void *bytes, size_t size)
{
    pp_input *input = pp_input_from_memory(path, bytes, size, &error);
    bool good = pp_format_of_path(path)->read(input, &(pp_import){.take = keep}, &error);
    pp_input_close(input);
    return good;
}

static char *write_bytes(const char *path, const pp_record *record, pp_export *export, size_t *size)
{
    char *bytes;
    FILE *stream = open_memstream(&bytes, size);
    require(pp_export_records(stream, pp_format_of_path(path), record, 1, export, &error));
    fclose(stream);
    return bytes;
}

/* Starts and ends on the paper, and has lifts of one row and of several. */
static pp_record random_ink(uint64_t *seed, const char *unit, size_t rows, double longest_step)
{
    pp_record ink = {0};
    require(pp_header_add_columns(&ink.header, "t x y pen", &error) &&
            pp_header_add(&ink.header, "unit", unit, &error));
    double time = 0, pen = 1;
    for (size_t i = 0; i < rows; i++) {
        double row[] = {time, pp_round(300 * unit_random(seed) - 100, 2),
                        pp_round(200 * unit_random(seed), 2), i + 1 < rows ? pen : 1};
        require(pp_record_append(&ink, row, &error));
        time = pp_round(time + 0.002 + longest_step * unit_random(seed), 3);
        pen = unit_random(seed) < 0.3 ? 1 - pen : pen;
    }
    return ink;
}

static void assert_same_ink(const pp_record *ink, bool with_air, double scale, double tolerance)
{
    require(got.header.column_count == 4);
    size_t j = 0;
    for (size_t i = 0; i < ink->row_count; i++) {
        const double *row = pp_record_row(ink, i);
        if (!with_air && row[PP_INK_PEN] == 0 && pp_record_row(ink, i - 1)[PP_INK_PEN] == 0)
            continue;
        require(j < got.row_count);
        const double *back = pp_record_row(&got, j++);
        assert_near(back[PP_INK_PEN], row[PP_INK_PEN], 0);
        for (int column = 0; column < PP_INK_PEN && (with_air || row[PP_INK_PEN] != 0); column++)
            assert_near(back[column], row[column] * (column ? scale : 1), column ? tolerance : 1e-9);
    }
    assert_int_equal(j, got.row_count);
}

static void ink_comes_back_from_every_format_or_the_loss_is_named(void **state)
{
    (void)state;
    static const struct {
        const char *path;
        bool air, iso_2014;
        double scale, tolerance;
    } cases[] = {
        {"a.csv", true, false, 1, 0},       {"a.inkml", true, false, 1, 0}, {"a.unipen", true, false, 1, 0},
        {"a.iso", true, false, 1, 0.0101},  {"a.iso", true, true, 1, 0},    {"a.json", false, false, 1, 0},
        {"a.svc", false, false, 100, 1e-9},
    };
    uint64_t seed = 5;
    for (size_t trial = 0; trial < 12 * PP_COUNT(cases); trial++) {
        size_t which = trial % PP_COUNT(cases), size;
        const char *unit = trial % 2 ? "mm" : "px";
        pp_record ink = random_ink(&seed, unit, 80, trial % 3 ? 0.02 : 6);
        pp_export export = {.iso_2014 = cases[which].iso_2014};
        char *bytes = write_bytes(cases[which].path, &ink, &export, &size);
        if (!read_bytes(cases[which].path, bytes, size))
            fail_msg("%s", error.message);
        assert_same_ink(&ink, cases[which].air, cases[which].scale, cases[which].tolerance);
        if (cases[which].scale == 1)
            assert_string_equal(pp_header_get(&got.header, "unit"), unit);
        assert_int_equal(*export.lost == 0, cases[which].air && cases[which].tolerance == 0);
        pp_record_free(&ink);
        free(bytes);
    }
}

static void no_part_of_a_closed_format_passes_for_the_whole(void **state)
{
    (void)state;
    static const char *const paths[] = {"a.inkml", "a.json", "a.iso", "a.iso"};
    uint64_t seed = 6;
    pp_record ink = random_ink(&seed, "px", 4, 0.02);
    for (size_t i = 0; i < PP_COUNT(paths); i++) {
        size_t size;
        char *bytes = write_bytes(paths[i], &ink, &(pp_export){.iso_2014 = i == 3}, &size);
        for (size_t cut = 0; cut + 1 < size; cut++)
            assert_false(read_bytes(paths[i], bytes, cut));
        free(bytes);
    }
    pp_record_free(&ink);
}

/* X and Y at 10000 a metre with a mean and a deviation, T that wraps round, and S in one byte or two. */
static void an_iso_record_is_read_by_its_descriptions(void **state)
{
    (void)state;
#define HEAD                       \
    "wrapperSDI\0 10\0\xc1\x20"    \
    "\x98\xe9\xc4\x11\x11\x22\x22" \
    "\x80\xe9\xc4"                 \
    "\x80\xcf\xa0"                 \
    "\0"                           \
    "\0\0"                         \
    "\0\0\2"
    static const char narrow[] = HEAD "\x80\x0a\x7f\xec\xff\xfa\1"
                                      "\x80\x14\x80\0\0\4\0";
    static const char wide[] = HEAD "\x80\x0a\x7f\xec\xff\xfa\0\1"
                                    "\x80\x14\x80\0\0\4\0\0";
    for (int i = 0; i < 2; i++) {
        require(read_bytes("a.iso", i ? wide : narrow, (i ? sizeof wide : sizeof narrow) - 1));
        require(got.row_count == 2 && got.header.column_count == 4);
        assert_memory_equal(got.values, ((double[]){0, 1, -2, 1, 0.01, 2, 0, 0}), 8 * sizeof(double));
    }
}

static void cells_are_read_with_either_mark_and_groups(void **state)
{
    (void)state;
    static const struct {
        const char *cell;
        char mark;
        pp_cell_kind kind;
        double value;
    } cases[] = {
        {"1,5", 0, PP_CELL_NUMBER, 1.5},
        {"0,125", 0, PP_CELL_NUMBER, 0.125},
        {"1.234,5", 0, PP_CELL_NUMBER, 1234.5},
        {"1,234.5", 0, PP_CELL_NUMBER, 1234.5},
        {"1 234,5", 0, PP_CELL_NUMBER, 1234.5},
        {"1,234,567", 0, PP_CELL_NUMBER, 1234567},
        {"1,234", '.', PP_CELL_NUMBER, 1234},
        {"-1,234", ',', PP_CELL_NUMBER, -1.234},
        {"1.234", ',', PP_CELL_NUMBER, 1234},
        {"1,5E-02", 0, PP_CELL_NUMBER, 0.015},
        {"1,234", 0, PP_CELL_AMBIGUOUS, 0},
        {"1.2.2027", 0, PP_CELL_TEXT, 0},
        {"1 2", 0, PP_CELL_TEXT, 0},
        {"N/A", 0, PP_CELL_EMPTY, 0},
    };
    for (size_t i = 0; i < PP_COUNT(cases); i++) {
        double value;
        char shown;
        if (pp_cell_number(cases[i].cell, cases[i].mark, &value, &shown) != cases[i].kind ||
            (cases[i].kind == PP_CELL_NUMBER && value != cases[i].value))
            fail_msg("'%s' was read as %g", cases[i].cell, value);
    }
}

static void bad_files_name_their_line_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"a.svc", "3\n1 2 3 1\n", "a.svc:2: the file ends after 1 of its 3 points"},
        {"a.svc", "1\n1 2 3 1\n1 2 4 1\n", "a.svc:3: expected the number of points"},
        {"a.svc", "2\n1 2 3 1\n1 2 4 1 5 6 7\n", "a.svc:3: the line has 7 fields"},
        {"a.csv", "0,1,2\n", "no row names the columns x and y"},
        {"a.csv", "t,x,y\n0,1,5,2,5\n",
         "a.csv:2: the row has 5 cells and the heading has 3; if the numbers have decimal commas"},
        {"a.csv", "t;x;y\r\n\r\n0;1,200;3\r\n", "a.csv:3: '1,200' may have decimals or thousands"},
        {"a.csv", "t;x;y\n0;1.5;3\n10;1.234;5\n20;1.234.567;7\n", "a.csv:3: '1.234' may have decimals"},
        {"a.csv", "t;x;y\n0;1,5;3\n10;1,234;5\n20;1,234,567;7\n", "a.csv:3: '1,234' may have decimals"},
        {"a.csv", "time,x,y\n0,1,1\n1,2,2\n", "leaves their unit open"},
        {"a.csv", "t,x,X,y\n0,1,1,1\n", "two columns mean 'x'"},
        {"a.csv", "t,x,y,pen\n0,1,1,2\n", "'2' is not a pen state"},
        {"a.csv", "t,x,y\n0,1,\"1\n", "never closed"},
        {"a.inkml", "<ink>\n<trace>1 2,3</trace></ink>", "a.inkml:2: the point '3' has 1 values"},
        {"a.inkml", "<ink><trace contextRef='#c'>1 2</trace></ink>", "not defined"},
        {"a.inkml", "<!DOCTYPE ink [<!ENTITY a 'b'>]><ink/>", "DOCTYPE"},
        {"a.inkml", "<svg/>", "has no InkML traces"},
        {"a.unipen", ".SEGMENT WORD 0-1\n.PEN_DOWN\n1 2\n", "a.unipen:1: the segment's range '0-1'"},
        {"a.unipen", ".COORD X Y a\x7f\n.PEN_DOWN\n1 2 3\n", "cannot name a column"},
        {"a.json", "[{\"points\":[{\"x\":1,\"y\":2}]}]", "stroke 1: point 1 lacks"},
        {"a.json", "[[[1,2,3]]]", "recording 1, sample 1"},
    };
    for (size_t i = 0; i < PP_COUNT(cases); i++) {
        assert_false(read_bytes(cases[i][0], cases[i][1], strlen(cases[i][1])));
        assert_contains(error.message, cases[i][2]);
    }
}

static void the_names_for_the_option_follow_the_table(void **state)
{
    (void)state;
    char names[] = PP_FORMAT_NAMES;
    size_t count = 0;
    for (char *name = strtok(names, "|"); name; name = strtok(NULL, "|"))
        assert_string_equal(name, pp_file_formats[count++].name);
    assert_int_equal(count, PP_FORMAT_COUNT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ink_comes_back_from_every_format_or_the_loss_is_named),
        cmocka_unit_test(no_part_of_a_closed_format_passes_for_the_whole),
        cmocka_unit_test(an_iso_record_is_read_by_its_descriptions),
        cmocka_unit_test(cells_are_read_with_either_mark_and_groups),
        cmocka_unit_test(bad_files_name_their_line_and_cause),
        cmocka_unit_test(the_names_for_the_option_follow_the_table),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    pp_record_free(&got);
    return failed;
}
