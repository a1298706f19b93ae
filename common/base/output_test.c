#include "base/unit.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/output.h"

static pp_error error;
static char folder[64];

static int enter_new_folder(void **state)
{
    (void)state;
    snprintf(folder, sizeof folder, "/tmp/penpipe-output-XXXXXX");
    umask(022);
    return mkdtemp(folder) ? chdir(folder) : -1;
}

/* This fails if a temporary file was left. */
static int remove_folder(void **state)
{
    (void)state;
    unlink("file");
    unlink("link");
    return rmdir(folder);
}

static pp_output begin(const char *path, unsigned flags, const char *text)
{
    pp_output output;
    require(pp_output_open(&output, path, flags, &error));
    fputs(text, output.stream);
    fflush(output.stream);
    return output;
}

static void save(const char *path, unsigned flags, const char *text)
{
    pp_output output = begin(path, flags, text);
    require(pp_output_commit(&output, &error));
}

static void assert_file(const char *expected, unsigned mode)
{
    char text[16] = "";
    struct stat status;
    FILE *stream = fopen("file", "r");
    require(stream && fgets(text, sizeof text, stream) && stat("file", &status) == 0);
    fclose(stream);
    assert_string_equal(text, expected);
    assert_int_equal(status.st_mode & 0777, mode);
}

static void a_file_changes_only_at_the_commit(void **state)
{
    (void)state;
    save("file", 0, "old");
    pp_output kept = begin("file", 0, "new"), dropped = begin("file", 0, "dropped");
    pp_output_discard(&dropped);
    assert_file("old", 0644);
    require(pp_output_commit(&kept, &error));
    assert_file("new", 0644);
}

static void a_private_mode_and_a_link_outlive_a_replacement(void **state)
{
    (void)state;
    save("file", PP_OUTPUT_PRIVATE, "old");
    require(symlink("file", "link") == 0);
    save("link", 0, "new");
    assert_file("new", 0600);
}

static void a_file_that_appears_meanwhile_is_not_replaced(void **state)
{
    (void)state;
    pp_output late = begin("file", PP_OUTPUT_NO_REPLACE, "late");
    save("file", PP_OUTPUT_NO_REPLACE, "first");
    assert_false(pp_output_commit(&late, &error));
    assert_contains(error.message, "already exists");
    assert_false(pp_output_open(&late, "file", PP_OUTPUT_NO_REPLACE, &error));
    assert_file("first", 0644);
}

static void a_failure_names_the_file_and_the_cause(void **state)
{
    (void)state;
    pp_output output = begin("/dev/full", 0, "text");
    assert_false(pp_output_commit(&output, &error));
    assert_contains(error.message, "/dev/full: cannot write: No space");
    assert_false(pp_output_open(&output, "absent/file", 0, &error));
    assert_contains(error.message, "absent/file: cannot write: No such");
}

#define in_folder(test) cmocka_unit_test_setup_teardown(test, enter_new_folder, remove_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_folder(a_file_changes_only_at_the_commit),
        in_folder(a_private_mode_and_a_link_outlive_a_replacement),
        in_folder(a_file_that_appears_meanwhile_is_not_replaced),
        in_folder(a_failure_names_the_file_and_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
