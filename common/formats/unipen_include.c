/* A file from a stranger must not make us read outside the folders of its data set. */
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "base/text.h"
#include "formats/unipen.h"

static char *find_inside(const char *folder, const char *name)
{
    pp_error unused;
    char *root = realpath(folder, NULL);
    char *joined = root ? pp_format(&unused, "%s/%s", root, name) : NULL;
    char *path = joined ? realpath(joined, NULL) : NULL;
    struct stat status;
    if (path && (strncmp(path, root, strlen(root)) != 0 || path[strlen(root)] != '/' ||
                 stat(path, &status) != 0 || !S_ISREG(status.st_mode))) {
        free(path);
        path = NULL;
    }
    free(joined);
    free(root);
    return path;
}

/* In the input's own folder, then in the folder "include" beside a folder "data" above it. */
static char *find_near(const char *input_path, const char *name)
{
    char *folder = realpath(input_path, NULL), *path = NULL;
    if (!folder)
        return NULL;
    char *slash = strrchr(folder, '/');
    *slash = 0;
    path = find_inside(folder, name);
    while (!path && (slash = strrchr(folder, '/'))) {
        *slash = 0;
        pp_error unused;
        char *beside = strcmp(slash + 1, "data") == 0 ? pp_format(&unused, "%s/include", folder) : NULL;
        path = beside ? find_inside(beside, name) : NULL;
        free(beside);
    }
    free(folder);
    return path;
}

char *pp_unipen_find_include(const char *name, const pp_import *import, pp_error *error)
{
    char *path = import->include ? find_inside(import->include, name) : NULL;
    if (!path && import->path)
        path = find_near(import->path, name);
    if (!path)
        pp_error_set(
            error,
            "the included file '%.200s' is not inside this file's folder or its set's include folder; "
            "name the folder that holds it with --include",
            name);
    return path;
}
