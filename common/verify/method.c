#include "verify/method.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

const pp_method *const pp_methods[] = {
#define PP_METHOD(name) &pp_##name##_method,
#include "verify/method_list.h"
    NULL,
};

const pp_method *pp_method_named(const char *name)
{
    const pp_method *const *method = pp_methods;
    while (*method && strcmp((*method)->name, name) != 0)
        method++;
    return *method;
}

const pp_method *pp_method_for(const pp_record *record)
{
    for (const pp_method *const *method = pp_methods; *method; method++)
        if ((*method)->claims && (*method)->claims(record))
            return *method;
    return pp_methods[0];
}

bool pp_method_has_view(const pp_method *method, const char *view)
{
    for (const char *word = method->views; word && *word; word += *word == '|') {
        size_t length = strcspn(word, "|");
        if (strncmp(word, view, length) == 0 && !view[length])
            return true;
        word += length;
    }
    return false;
}

bool pp_setting_allows(const pp_setting *setting, double value)
{
    if (value == setting->preset)
        return true;
    if (!setting->argument)
        return value == 0 || value == 1;
    int last_word = 0;
    for (const char *bar = setting->argument; (bar = strchr(bar, '|')); bar++)
        last_word++;
    if (last_word)
        return value >= 0 && value <= last_word;
    return setting->min < setting->max ? value >= setting->min && value <= setting->max : isfinite(value);
}

void pp_score_add_field(pp_score *score, const char *name, double value)
{
    size_t length = strlen(score->fields);
    snprintf(score->fields + length, sizeof score->fields - length, "\t%s=%.4g", name, value);
}

pp_record *pp_records_add(pp_records *records, const char *id, const char *columns, pp_error *error)
{
    if (!pp_reserve(&records->items, &records->capacity, records->count + 1, sizeof(pp_record), error))
        return NULL;
    pp_record *record = records->items + records->count++;
    *record = (pp_record){0};
    bool made = pp_header_set(&record->header, "id", id, error) &&
                pp_header_add_columns(&record->header, columns, error);
    return made ? record : NULL;
}
