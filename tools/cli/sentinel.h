/* Between two records, the output of a tool that is killed would pass for complete. A second process waits
 * for the tool's death, which no signal can hide, and then opens a record that is never closed. */
#ifndef PP_CLI_SENTINEL_H
#define PP_CLI_SENTINEL_H

#include "base/error.h"

bool cli_sentinel_post(pp_error *error);

/* Once the output says by itself how the tool ended. Does nothing if no sentinel was posted. */
void cli_sentinel_dismiss(void);

#endif
