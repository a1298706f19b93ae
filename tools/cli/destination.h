/* Where penconv's records go: standard output, one file or a file each, in any format, gzipped or not. */
#ifndef PP_CLI_DESTINATION_H
#define PP_CLI_DESTINATION_H

#include "cli.h"
#include "formats/formats.h"

typedef struct {
    const pp_file_format *format;
    const char *path;   /* NULL for standard output */
    const char *folder; /* set for a file for each record */
    pp_export export;

    pp_records held; /* foreign files are written whole */
    pp_output *output;
    pp_writer *writer;
} cli_destination;

/* These die on failure. */
void cli_destination_open(cli_destination *to);
void cli_destination_add(cli_destination *to, const pp_record *record);
/* Also tells what the format could not hold. */
void cli_destination_close(cli_destination *to);

#endif
