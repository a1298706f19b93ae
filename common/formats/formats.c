#include "formats/formats.h"

#include <string.h>
#include <strings.h>

#include "base/memory.h"

const pp_file_format pp_file_formats[] = {
    {"pen", {"pen"}, NULL},
    {"svc", {"svc"}, pp_read_svc},
    {"hwr", {"hwr"}, pp_read_hwr},
    {"xy", {"xy"}, pp_read_xy},
    {"unipen", {"unipen", "dat", "unp"}, pp_read_unipen},
    {"sensor-pen", {"json"}, pp_read_sensor_pen},
};

pp_file_name pp_split_file_name(const char *path)
{
    const char *slash = strrchr(path, '/'), *stem = slash ? slash + 1 : path;
    int length = (int)strlen(stem);
    if (length > 3 && strcasecmp(stem + length - 3, ".gz") == 0)
        length -= 3;
    for (int dot = length - 1; dot > 0; dot--)
        if (stem[dot] == '.')
            return (pp_file_name){stem, stem + dot + 1, dot, length - dot - 1};
    return (pp_file_name){stem, stem + length, length, 0};
}

const pp_file_format *pp_format_of_path(const char *path)
{
    pp_file_name name = pp_split_file_name(path);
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
