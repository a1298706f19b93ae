#include "base/options.h"

#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/number.h"

enum { FIRST_CODE = 256, HELP_COLUMN = 28 };

static bool has_range(const pp_option *option)
{
    return option->min < option->max;
}

static bool in_range(const pp_option *option, double value)
{
    return has_range(option) ? value >= option->min && value <= option->max : !isnan(value);
}

/* The index-th word of "a|b|c" and its length, or NULL. */
static const char *choice_word(const char *words, int index, int *length)
{
    for (; index > 0; index--) {
        words = strchr(words, '|');
        if (!words)
            return NULL;
        words++;
    }
    *length = (int)strcspn(words, "|");
    return words;
}

static bool store_choice(const pp_option *option, const char *value)
{
    const char *word;
    for (int index = 0, length; (word = choice_word(option->argument, index, &length)); index++) {
        if (strncmp(word, value, (size_t)length) == 0 && !value[length]) {
            *option->choice = index;
            return true;
        }
    }
    return false;
}

static int count_parts(const pp_option *option)
{
    int count = strcmp(option->argument, "WxH") == 0 ? 2 : 1;
    for (const char *at = option->argument; *at; at++)
        count += *at == ',';
    return count;
}

static bool store_reals(const pp_option *option, const char *value)
{
    for (int part = 0, count = count_parts(option); part < count; part++, value++) {
        value = pp_scan_number(value, &option->real[part]);
        if (!value || !in_range(option, option->real[part]) ||
            (part + 1 < count ? *value != ',' && *value != 'x' : *value))
            return false;
    }
    return true;
}

static bool store_integer(const pp_option *option, const char *value)
{
    double number;
    if (!pp_parse_number(value, &number) || !in_range(option, number) || fabs(number) > INT_MAX ||
        number != floor(number))
        return false;
    *option->integer = (int)number;
    return true;
}

static bool store(const pp_option *option, const char *value, pp_error *error)
{
    if (option->flag) {
        *option->flag = true;
        return true;
    }
    if (option->text) {
        *option->text = value;
        return true;
    }
    if (option->choice)
        return store_choice(option, value) || pp_fail(error, "--%s: '%s' is not known; give one of %s",
                                                      option->name, value, option->argument);
    if (option->integer ? store_integer(option, value) : store_reals(option, value))
        return true;
    const char *wanted = option->integer           ? "a whole number"
                         : count_parts(option) > 1 ? option->argument
                                                   : "a number";
    pp_error_set(error, "--%s: '%s' is not allowed; give %s", option->name, value, wanted);
    if (has_range(option))
        pp_error_set(error, "%s from %.10g to %.10g", error->message, option->min, option->max);
    return false;
}

int pp_options_parse(const pp_option *table, int argc, char **argv, pp_option_seen *seen, void *context,
                     pp_error *error)
{
    struct option names[PP_MAX_OPTIONS + 1] = {{0}};
    char letters[2 * PP_MAX_OPTIONS + 2] = ":", *letter = letters + 1;
    for (int i = 0; i < PP_MAX_OPTIONS && table[i].name; i++) {
        names[i] = (struct option){table[i].name, !table[i].flag, NULL,
                                   table[i].letter ? table[i].letter : FIRST_CODE + i};
        if (table[i].letter) {
            *letter++ = table[i].letter;
            if (!table[i].flag)
                *letter++ = ':';
        }
    }
    optind = opterr = 0;
    for (int code; (code = getopt_long(argc, argv, letters, names, NULL)) != -1;) {
        if (code == ':')
            return pp_fail_next(error, "%s needs a value; see --help", argv[optind - 1]);
        if (code == '?' && optopt > 0 && (optopt >= FIRST_CODE || (optopt != ':' && strchr(letters, optopt))))
            return pp_fail_next(error, "%s: the option takes no value; see --help", argv[optind - 1]);
        if (code == '?' && optopt != 0)
            return pp_fail_next(error, "-%c is not an option; see --help", optopt);
        if (code == '?')
            return pp_fail_next(error, "%s is not an option; see --help", argv[optind - 1]);
        int index = 0;
        while (names[index].val != code)
            index++;
        if (!store(&table[index], optarg, error))
            return -1;
        if (seen)
            seen(&table[index], table[index].flag ? NULL : optarg, context);
    }
    return optind;
}

static void describe_default(const pp_option *option, FILE *stream)
{
    int length = 0;
    if (option->choice && *option->choice >= 0) {
        const char *word = choice_word(option->argument, *option->choice, &length);
        fprintf(stream, " (default %.*s)", length, word ? word : "");
    } else if (option->text && *option->text) {
        fprintf(stream, " (default %s)", *option->text);
    } else if (option->integer || (option->real && count_parts(option) == 1)) {
        double value = option->integer ? *option->integer : *option->real;
        if (has_range(option))
            fprintf(stream, " [%.10g to %.10g]", option->min, option->max);
        if (in_range(option, value))
            fprintf(stream, " (default %.10g)", value);
    }
}

void pp_options_describe(const pp_option *table, FILE *stream)
{
    for (const pp_option *option = table; option->name; option++) {
        int width = option->letter ? fprintf(stream, "  -%c, ", option->letter) : fprintf(stream, "      ");
        width += fprintf(stream, "--%s %s", option->name, option->flag ? "" : option->argument);
        if (width >= HELP_COLUMN) {
            fputc('\n', stream);
            width = 0;
        }
        fprintf(stream, "%*s%s", HELP_COLUMN - width, "", option->help);
        describe_default(option, stream);
        fputc('\n', stream);
    }
}
