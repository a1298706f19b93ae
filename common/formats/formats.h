/* The file formats that ink is read from and written to. See penconv(1). */
#ifndef PP_FORMATS_FORMATS_H
#define PP_FORMATS_FORMATS_H

#include "formats/export.h"
#include "formats/import.h"

typedef struct {
    const char *name;
    const char *extensions[3];
    pp_importer *read;        /* NULL if it is only written, and for our own format */
    pp_exporter *write;       /* likewise; to be called through pp_export_records() */
    pp_ink_capacity capacity; /* without columns, the writer takes records as they are */
    bool holds_one, binary, gzipped;
} pp_file_format;

/* The names in the table's order, as an option's choices. */
#define PP_FORMAT_NAMES "pen|csv|inkml|iso|signature-pad|svc|unipen|hwr|sensor-pen|xy|xopp"

enum { PP_FORMAT_COUNT = 11 };

/* The first is the project's own. */
extern const pp_file_format pp_file_formats[PP_FORMAT_COUNT];

/* By the extension, in any letter case and before any ".gz". NULL if it names no format. */
const pp_file_format *pp_format_of_path(const char *path);

/* "a/b.svc.gz" has the stem "b" and the extension "svc". */
typedef struct {
    const char *stem, *extension;
    int stem_length, extension_length;
    bool gzipped;
} pp_file_name;

pp_file_name pp_split_file_name(const char *path);

/* Writes one file of the records, of which there is at least one. It does not gzip. */
bool pp_export_records(FILE *stream, const pp_file_format *format, const pp_record *records, size_t count,
                       pp_export *export, pp_error *error);

pp_importer pp_read_csv, pp_read_inkml, pp_read_iso, pp_read_signature_pad, pp_read_svc, pp_read_unipen,
    pp_read_hwr, pp_read_sensor_pen, pp_read_xy;
pp_exporter pp_write_csv, pp_write_inkml, pp_write_iso, pp_write_signature_pad, pp_write_svc, pp_write_unipen,
    pp_write_xopp;

#endif
