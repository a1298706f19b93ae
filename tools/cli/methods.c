#include "methods.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "cli.h"

enum { MAX_OPTIONS = 56 };

static pp_option table[MAX_OPTIONS + 1];
static size_t first_setting, option_count;
static int chosen_method = -1;
static char method_names[256], helps[MAX_OPTIONS][200];

static struct {
    bool flag;
    int whole;
    double real;
} given[MAX_OPTIONS];

static size_t find_option(const char *name)
{
    size_t at = first_setting;
    while (at < option_count && strcmp(table[at].name, name) != 0)
        at++;
    return at;
}

static void add_setting(const pp_method *method, const pp_setting *setting)
{
    size_t at = find_option(setting->name);
    if (at < option_count || at == MAX_OPTIONS)
        return;
    snprintf(helps[at], sizeof helps[at], "%s: %s", method->name, setting->help);
    pp_option *option = table + option_count++;
    *option =
        (pp_option){setting->name, 0, setting->argument, helps[at], .min = setting->min, .max = setting->max};
    given[at].whole = INT_MIN;
    given[at].real = NAN;
    if (!setting->argument) {
        option->flag = &given[at].flag;
    } else if (strchr(setting->argument, '|')) {
        option->choice = &given[at].whole;
    } else if (strcmp(setting->argument, "N") == 0) {
        option->integer = &given[at].whole;
        option->max = setting->min < setting->max ? setting->max : INT_MAX;
    } else {
        option->real = &given[at].real;
    }
}

const pp_option *cli_with_method_options(const pp_option *own)
{
    while (own->name)
        table[option_count++] = *own++;
    table[option_count++] =
        (pp_option){"method", 'm', method_names, "the most accurate if not given", .choice = &chosen_method};
    first_setting = option_count;
    for (const pp_method *const *method = pp_methods; *method; method++) {
        size_t length = strlen(method_names);
        snprintf(method_names + length, sizeof method_names - length, "%s%s", length ? "|" : "",
                 (*method)->name);
        for (const pp_setting *setting = (*method)->settings; setting && setting->name; setting++)
            add_setting(*method, setting);
    }
    return table;
}

/* NAN if the option was not given. */
static double given_value(size_t at)
{
    return given[at].flag ? 1 : given[at].whole != INT_MIN ? given[at].whole : given[at].real;
}

bool cli_method_given(void)
{
    for (size_t at = first_setting; at < option_count; at++)
        if (!isnan(given_value(at)))
            return true;
    return chosen_method >= 0;
}

void cli_template_init(pp_template *template, const pp_record *sample)
{
    const pp_method *method = chosen_method >= 0 ? pp_methods[chosen_method] : pp_method_for(sample);
    pp_template_init(template, method, NULL);
    for (size_t at = first_setting; at < option_count; at++) {
        if (isnan(given_value(at)))
            continue;
        const pp_setting *setting = method->settings;
        while (setting && setting->name && strcmp(setting->name, table[at].name) != 0)
            setting++;
        if (!setting || !setting->name)
            cli_die("--%s does not apply to method %s; see --help", table[at].name, method->name);
        template->settings[setting - method->settings] = given_value(at);
    }
}

void cli_save_template(const pp_template *template, const char *path, bool replace)
{
    pp_output *output = cli_output(path, PP_OUTPUT_PRIVATE | (replace ? 0 : PP_OUTPUT_NO_REPLACE));
    pp_container_write(&template->sections, &pp_template_kind, output->stream);
    cli_commit(output);
}
