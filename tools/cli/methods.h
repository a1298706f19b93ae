/* For the tools that make templates: the options that choose a method and its settings, and saving. */
#ifndef PP_CLI_METHODS_H
#define PP_CLI_METHODS_H

#include "base/options.h"
#include "verify/template.h"

/* The tool's own options, then --method and the settings of all methods. For cli_tool.options. */
const pp_option *cli_with_method_options(const pp_option *own);

/* After cli_start(): whether any of those was given. */
bool cli_method_given(void);

/* pp_template_init() as the options ask. `sample` picks the method if none was named. Dies if a setting that
 * was given belongs to another method. */
void cli_template_init(pp_template *template, const pp_record *sample);

/* Writes the file whole or not at all, for its owner's eyes only. */
void cli_save_template(const pp_template *template, const char *path, bool replace);

#endif
