#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

static bool fail_and_discard(pp_output *output, pp_error *error)
{
    if (errno == EEXIST && output->flags & PP_OUTPUT_NO_REPLACE)
        pp_error_set(error, "%s: already exists; choose another name or give --force", output->path);
    else
        pp_error_set(error, "%s: cannot write: %s", output->path, strerror(errno ? errno : EIO));
    pp_output_discard(output);
    return false;
}

/* Not mkstemp, whose mode ignores the umask. */
static FILE *open_temporary(pp_output *output, const struct stat *existing, pp_error *error)
{
    const char *slash = strrchr(output->path, '/');
    int folder_length = slash ? (int)(slash + 1 - output->path) : 0, descriptor = -1;
    bool is_private = output->flags & PP_OUTPUT_PRIVATE;
    for (int attempt = 0; descriptor < 0; attempt++) {
        char *name =
            pp_format(error, "%.*s.penpipe-%ld-%d.tmp", folder_length, output->path, (long)getpid(), attempt);
        if (!name)
            return NULL;
        descriptor =
            open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_private || existing ? 0600 : 0666);
        if (descriptor >= 0) {
            output->temporary = name;
        } else {
            free(name);
            if (errno != EEXIST)
                return NULL;
        }
    }
    if (existing && !is_private)
        fchmod(descriptor, existing->st_mode & 0777);
    FILE *stream = fdopen(descriptor, "w");
    if (!stream)
        close(descriptor);
    return stream;
}

bool pp_output_open(pp_output *output, const char *path, unsigned flags, pp_error *error)
{
    bool standard = !path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
    struct stat status;
    bool exists = !standard && stat(path, &status) == 0, regular = exists && S_ISREG(status.st_mode);
    /* Through a symbolic link, the target is replaced and the link stays. */
    char *target = regular && !(flags & PP_OUTPUT_NO_REPLACE) ? realpath(path, NULL) : NULL;
    *output = (pp_output){.path = target ? target : pp_format(error, "%s", standard ? "stdout" : path),
                          .flags = flags};
    if (!output->path)
        return false;
    if (standard)
        output->stream = stdout;
    else if (exists && !regular)
        output->stream = fopen(path, "w");
    else if (exists && flags & PP_OUTPUT_NO_REPLACE)
        errno = EEXIST;
    else if (!exists || access(path, W_OK) == 0) /* renaming would replace a write-protected file */
        output->stream = open_temporary(output, exists ? &status : NULL, error);
    return output->stream || fail_and_discard(output, error);
}

static bool put_in_place(const pp_output *output)
{
    if (output->flags & PP_OUTPUT_NO_REPLACE) {
        if (link(output->temporary, output->path) == 0)
            return true;
        /* FAT and some network file systems have no links. EEXIST comes first on those too. */
        if (errno != EPERM && errno != ENOTSUP)
            return false;
    }
    return rename(output->temporary, output->path) == 0;
}

bool pp_output_commit(pp_output *output, pp_error *error)
{
    if (fflush(output->stream) != 0 || ferror(output->stream))
        return fail_and_discard(output, error);
    if (output->temporary && (fsync(fileno(output->stream)) != 0 || !put_in_place(output)))
        return fail_and_discard(output, error);
    pp_output_discard(output);
    return true;
}

void pp_output_discard(pp_output *output)
{
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    if (output->temporary)
        unlink(output->temporary);
    free(output->temporary);
    free(output->path);
    *output = (pp_output){0};
}
