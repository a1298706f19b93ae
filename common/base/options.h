/* One table describes a tool's options, and drives both the parsing and the help. */
#ifndef PP_BASE_OPTIONS_H
#define PP_BASE_OPTIONS_H

#include <stdio.h>

#include "base/error.h"

enum { PP_MAX_OPTIONS = 96 };

/* Exactly one target is set, and its value before parsing is the default. A table ends with {0}. */
typedef struct {
    const char *name;
    char letter;
    const char *argument; /* as the help shows it: "FILE", "X,Y", or a choice's words "dpm|dtw" */
    const char *help;

    bool *flag;
    const char **text;
    int *choice;     /* the index of the word; negative for no default */
    int *integer;    /* outside the range for no default */
    double *real;    /* one for each part of "X,Y" or "WxH"; NAN for no default */
    double min, max; /* both 0: any value */
} pp_option;

/* Called for each option once it is stored. `value` is NULL for a flag. */
typedef void pp_option_seen(const pp_option *option, const char *value, void *context);

/* Returns the index of the first operand in the reordered argv, or -1. */
int pp_options_parse(const pp_option *table, int argc, char **argv, pp_option_seen *seen, void *context,
                     pp_error *error);

void pp_options_describe(const pp_option *table, FILE *stream);

#endif
