/* A folder of PNG files as a video. As many are decoded at once as there are threads. */
#include "video/source.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <strings.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "base/text.h"
#include "video/png.h"

enum { MAX_BATCH = 16 };

typedef struct {
    pp_source source;
    char *path;
    bool colour;
    struct dirent **entries;
    int count, next, batch;
    pp_frame frames[MAX_BATCH]; /* empty where the error beside it says why */
    pp_error errors[MAX_BATCH];
} folder_source;

static int is_png(const struct dirent *entry)
{
    const char *extension = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && extension && strcasecmp(extension, ".png") == 0;
}

/* Runs of digits compare by value; strverscmp() would take those with leading zeros for fractions. */
static int natural_order(const struct dirent **first, const struct dirent **second)
{
    static const char digits[] = "0123456789";
    const char *a = (*first)->d_name, *b = (*second)->d_name;
    int order = 0;
    while (!order && (*a || *b)) {
        if (isdigit((unsigned char)*a) && isdigit((unsigned char)*b)) {
            a += strspn(a, "0");
            b += strspn(b, "0");
            size_t a_length = strspn(a, digits), b_length = strspn(b, digits);
            order = a_length != b_length ? (int)a_length - (int)b_length : strncmp(a, b, a_length);
            a += a_length;
            b += b_length;
        } else {
            order = tolower((unsigned char)*a++) - tolower((unsigned char)*b++);
        }
    }
    return order ? order : strcmp((*first)->d_name, (*second)->d_name);
}

static void decode_batch(folder_source *folder)
{
    int count = PP_MIN(folder->batch, folder->count - folder->next);
#pragma omp parallel for num_threads(count)
    for (int i = 0; i < count; i++) {
        pp_error *error = &folder->errors[i];
        pp_frame_free(&folder->frames[i]);
        char *path = pp_format(error, "%s/%s", folder->path, folder->entries[folder->next + i]->d_name);
        pp_input *input = path ? pp_input_open(path, error) : NULL;
        if (input)
            pp_png_read(input, folder->colour, &folder->frames[i], NULL, error);
        pp_input_close(input);
        free(path);
    }
}

static pp_next read_folder(pp_source *source, pp_picture *picture, pp_error *error)
{
    folder_source *folder = (folder_source *)source;
    if (folder->next == folder->count)
        return PP_END;
    int slot = folder->next % folder->batch;
    if (slot == 0)
        decode_batch(folder);
    if (!folder->frames[slot].luma.pixels)
        return pp_fail_next(error, "%s", folder->errors[slot].message);
    picture->frame = folder->frames[slot];
    picture->frame.time = folder->next++ / source->rate;
    return PP_ITEM;
}

static void close_folder(pp_source *source)
{
    folder_source *folder = (folder_source *)source;
    for (int i = 0; i < folder->count; i++)
        free(folder->entries[i]);
    for (int i = 0; i < MAX_BATCH; i++)
        pp_frame_free(&folder->frames[i]);
    free(folder->entries);
    free(folder->path);
    free(folder);
}

pp_source *pp_folder_source(const char *path, bool colour, pp_error *error)
{
    folder_source *folder = pp_alloc(1, sizeof *folder, error);
    if (!folder)
        return NULL;
    folder->source = (pp_source){.read = read_folder, .close = close_folder, .rate = 30, .full_range = true};
    folder->colour = colour;
    folder->batch = PP_CLAMP(pp_threads(), 1, MAX_BATCH);
    folder->count = scandir(path, &folder->entries, is_png, natural_order);
    if (folder->count < 0)
        pp_error_set(error, "%s: cannot list the folder: %s", path, strerror(errno));
    else if (folder->count == 0)
        pp_error_set(error, "%s: the folder has no PNG files; for a folder of videos, use penbatch", path);
    else
        folder->path = pp_format(error, "%s", path);
    if (folder->path)
        return &folder->source;
    close_folder(&folder->source);
    return NULL;
}
