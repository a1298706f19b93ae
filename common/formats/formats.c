#include "formats/formats.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

const pp_file_format pp_file_formats[] = {
    {"pen", .extensions = {"pen"}},
    {"csv", {"csv", "tsv"}, pp_read_csv, .write = pp_write_csv},
    {"inkml",
     {"inkml", "ink", "xml"},
     pp_read_inkml,
     pp_write_inkml,
     .capacity = {"*", "unit label writer", true, true}},
    {"iso",
     {"iso", "sdi", "sign"},
     pp_read_iso,
     pp_write_iso,
     {"z pressure tilt_x tilt_y azimuth altitude rotation", "unit", .air = true},
     .binary = true},
    {"signature-pad",
     {"json"},
     pp_read_signature_pad,
     pp_write_signature_pad,
     {"pressure", .fields = "unit"},
     .holds_one = true},
    {"svc",
     {"svc"},
     pp_read_svc,
     pp_write_svc,
     {"pressure azimuth altitude", .fields = ""},
     .holds_one = true},
    {"unipen",
     {"unipen", "dat", "unp"},
     pp_read_unipen,
     pp_write_unipen,
     .capacity = {"*", "unit label writer quality", true, true}},
    {"hwr", {"hwr"}, .read = pp_read_hwr},
    {"sensor-pen", .read = pp_read_sensor_pen},
    {"xy", {"xy"}, .read = pp_read_xy},
    {"xopp",
     {"xopp"},
     NULL,
     pp_write_xopp,
     {"", "unit", .start_time = true},
     .binary = true,
     .gzipped = true},
};

pp_file_name pp_split_file_name(const char *path)
{
    const char *slash = strrchr(path, '/'), *stem = slash ? slash + 1 : path;
    int length = (int)strlen(stem);
    bool gzipped = length > 3 && strcasecmp(stem + length - 3, ".gz") == 0;
    length -= gzipped ? 3 : 0;
    for (int dot = length - 1; dot > 0; dot--)
        if (stem[dot] == '.')
            return (pp_file_name){stem, stem + dot + 1, dot, length - dot - 1, gzipped};
    return (pp_file_name){stem, stem + length, length, 0, gzipped};
}

const pp_file_format *pp_format_of_path(const char *path)
{
    pp_file_name name = pp_split_file_name(path);
    /* SVC2004's own files are called U1S1.TXT and so on. */
    if (fnmatch("U[0-9]*S[0-9]*.[Tt][Xx][Tt]*", name.stem, 0) == 0)
        name.extension = "svc";
    size_t length = (size_t)name.extension_length;
    for (const pp_file_format *format = pp_file_formats; format < pp_file_formats + PP_COUNT(pp_file_formats);
         format++) {
        for (size_t i = 0; i < PP_COUNT(format->extensions) && format->extensions[i]; i++)
            if (strlen(format->extensions[i]) == length &&
                strncasecmp(format->extensions[i], name.extension, length) == 0)
                return format;
    }
    return NULL;
}

bool pp_export_records(FILE *stream, const pp_file_format *format, const pp_record *records, size_t count,
                       pp_export *export, pp_error *error)
{
    if (format->holds_one && count > 1)
        return pp_fail(error, "%s holds one record, and there are %zu; give --split DIR", format->name,
                       count);
    if (!format->capacity.columns)
        return format->write(stream, records, count, export, error);
    pp_record *inks = pp_alloc(count, sizeof *inks, error);
    bool good = inks;
    for (size_t i = 0; good && i < count; i++)
        good = pp_export_prepare(&records[i], &format->capacity, &inks[i], export, error);
    good = good && format->write(stream, inks, count, export, error);
    for (size_t i = 0; inks && i < count; i++)
        pp_record_free(&inks[i]);
    free(inks);
    return good;
}
