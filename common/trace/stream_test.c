#include "base/unit.h"

#include <string.h>

#include "base/gzip.h"
#include "base/memory.h"
#include "trace/reader.h"
#include "trace/writer.h"

static pp_error error;

/* Reads to the end and keeps the last record. Returns the number of records, or -1. */
static int read_bytes(const void *bytes, size_t size, pp_record *last)
{
    pp_reader *reader = pp_reader_from_input(pp_input_from_memory("memory", bytes, size, &error), &error);
    pp_record record = {0};
    int count = 0;
    pp_next next;
    for (; (next = pp_read_record(reader, &record, &error)) == PP_ITEM; count++) {
        pp_record_free(last);
        require(pp_record_copy(last, &record, &error));
    }
    pp_record_free(&record);
    pp_reader_close(reader);
    return next == PP_END ? count : -1;
}

static char *write_sample(pp_record *record, size_t rows, bool binary, size_t *size)
{
    uint64_t seed = 7;
    require(pp_header_add_columns(&record->header, "t x y pen force", &error));
    require(pp_header_set(&record->header, "id", "a b\tc\n#end", &error));
    for (size_t i = 0; i < rows; i++) {
        double row[] = {(double)i / 100, unit_random(&seed), -1e300 * unit_random(&seed), (double)(i % 2),
                        NAN};
        require(pp_record_append(record, row, &error));
    }
    char *bytes;
    FILE *stream = open_memstream(&bytes, size);
    pp_writer *writer = pp_writer_open(stream, binary, NULL, &error);
    require(pp_write_record(writer, record, &error) && pp_writer_flush(writer, &error));
    pp_writer_close(writer);
    fclose(stream);
    return bytes;
}

static size_t gzip(char **bytes, size_t size)
{
    char *packed;
    size_t packed_size;
    FILE *stream = open_memstream(&packed, &packed_size);
    require(pp_write_gzip(stream, *bytes, size, &error));
    fclose(stream);
    free(*bytes);
    *bytes = packed;
    return packed_size;
}

static void every_encoding_returns_the_same_values_and_joins(void **state)
{
    (void)state;
    for (int encoding = 0; encoding < 4; encoding++) {
        pp_record record = {0}, got = {0};
        size_t size;
        char *bytes = write_sample(&record, 9000, encoding & 1, &size);
        if (encoding & 2)
            size = gzip(&bytes, size);
        char *twice = malloc(2 * size);
        require(twice);
        memcpy(twice, bytes, size);
        memcpy(twice + size, bytes, size);
        require(read_bytes(twice, 2 * size, &got) == 2);
        assert_string_equal(pp_header_id(&got.header), "a b c #end");
        assert_int_equal(got.row_count, record.row_count);
        assert_memory_equal(got.values, record.values, record.row_count * 5 * sizeof(double));
        pp_record_free(&record);
        pp_record_free(&got);
        free(bytes);
        free(twice);
    }
}

static void no_prefix_passes_for_a_whole_record(void **state)
{
    (void)state;
    for (int encoding = 0; encoding < 4; encoding++) {
        pp_record record = {0}, got = {0};
        size_t size;
        char *bytes = write_sample(&record, 3, encoding & 1, &size);
        if (encoding & 2)
            size = gzip(&bytes, size);
        for (size_t cut = 0; cut < size - (encoding == 0); cut++)
            assert_int_equal(read_bytes(bytes, cut, &got), -1);
        pp_record_free(&record);
        pp_record_free(&got);
        free(bytes);
    }
}

static void rows_as_people_type_them_are_read(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "0 1 2\n1 3 4.5\n",
        "\xef\xbb\xbf  0\t1  2 \r\n\r\n1 +3 45e-1",
        "# my note\r0 1 2\r1 3. 4.50\r",
        "#columns t x y\n0 1 2\n# between\n1 3 4.5\n#end\n\n",
    };
    for (size_t i = 0; i < PP_COUNT(texts); i++) {
        pp_record got = {0};
        require(read_bytes(texts[i], strlen(texts[i]), &got) == 1);
        assert_int_equal(got.row_count, 2);
        assert_memory_equal(got.values, ((double[]){0, 1, 2, 1, 3, 4.5}), 6 * sizeof(double));
        assert_string_equal(pp_header_id(&got.header), "memory:1");
        pp_record_free(&got);
    }
}

static void bad_text_names_its_line_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"0 1 2\n1 2,5 3\n", "memory:2: '2,5' is not a number"},
        {"0 1 2 1 9\n", "memory:1: the row has 5 fields"},
        {"0 1 2\n0 1\n", "memory:2: the row has 2 fields"},
        {"0 inf 2\n", "memory:1: 'inf' is not a number"},
        {"#penpipe 2\n", "version '2'"},
        {"#penpipe 1\n0 1 2\n#penpipe 1\n0 1 2\n#end\n", "memory:3: the record was cut short"},
        {"#columns t x x\n", "named twice"},
        {"YUV4MPEG2 W2 H2\n", "pentrack"},
        {"\n\n", "empty"},
        {"#penpipe 1\n#end\x01\n#penpipe\x7f"
         "2\n",
         "version '2'"},
    };
    for (size_t i = 0; i < PP_COUNT(cases); i++) {
        pp_record got = {0};
        assert_int_equal(read_bytes(cases[i][0], strlen(cases[i][0]), &got), -1);
        assert_contains(error.message, cases[i][1]);
        pp_record_free(&got);
    }
}

static void a_field_after_the_rows_belongs_to_the_record(void **state)
{
    (void)state;
    static const char text[] = "#penpipe 1\n#columns t x y\n0 1 2\n#unusable too short\n#end\n";
    pp_record got = {0};
    require(read_bytes(text, strlen(text), &got) == 1);
    assert_string_equal(pp_header_unusable(&got.header), "too short");
    pp_record_free(&got);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_returns_the_same_values_and_joins),
        cmocka_unit_test(no_prefix_passes_for_a_whole_record),
        cmocka_unit_test(rows_as_people_type_them_are_read),
        cmocka_unit_test(bad_text_names_its_line_and_cause),
        cmocka_unit_test(a_field_after_the_rows_belongs_to_the_record),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
