/* The file formats that ink is read from and written to. See penconv(1). */
#ifndef PP_FORMATS_FORMATS_H
#define PP_FORMATS_FORMATS_H

#include "formats/import.h"

typedef struct {
    const char *name;
    const char *extensions[3];
    pp_importer *read; /* NULL if it cannot be read */
} pp_file_format;

/* The names in the table's order, as an option's choices. */
#define PP_FORMAT_NAMES "pen|svc|hwr|xy|unipen|sensor-pen"

/* The first is the project's own. */
extern const pp_file_format pp_file_formats[];

/* By the extension, in any letter case and before any ".gz". NULL if it names no format. */
const pp_file_format *pp_format_of_path(const char *path);

/* "a/b.svc.gz" has the stem "b" and the extension "svc". */
typedef struct {
    const char *stem, *extension;
    int stem_length, extension_length;
} pp_file_name;

pp_file_name pp_split_file_name(const char *path);

pp_importer pp_read_svc, pp_read_hwr, pp_read_xy, pp_read_unipen, pp_read_sensor_pen;

#endif
