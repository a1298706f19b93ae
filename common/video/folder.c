/* A folder of PNG files as a video. Threads decode the next few while one is being written. */
#include "video/source.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <strings.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "base/text.h"
#include "video/png.h"

enum { MAX_JOBS = 16 };

typedef struct folder_source folder_source;

typedef struct {
    const folder_source *folder;
    const char *name;
    pthread_t thread;
    bool running;
    pp_frame frame; /* empty if the error says why */
    pp_error error;
} png_job;

struct folder_source {
    pp_source source;
    char *path;
    bool colour;
    struct dirent **entries;
    int count, started, given, job_count;
    png_job jobs[MAX_JOBS];
};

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

static void *decode(void *argument)
{
    png_job *job = argument;
    pp_frame_free(&job->frame);
    char *path = pp_format(&job->error, "%s/%s", job->folder->path, job->name);
    pp_input *input = path ? pp_input_open(path, &job->error) : NULL;
    if (input)
        pp_png_read(input, job->folder->colour, &job->frame, NULL, &job->error);
    pp_input_close(input);
    free(path);
    return NULL;
}

static void await(png_job *job)
{
    if (job->running)
        pthread_join(job->thread, NULL);
    job->running = false;
}

static pp_next read_folder(pp_source *source, pp_picture *picture, pp_error *error)
{
    folder_source *folder = (folder_source *)source;
    if (folder->given == folder->count)
        return PP_END;
    for (; folder->started < PP_MIN(folder->count, folder->given + folder->job_count); folder->started++) {
        png_job *job = &folder->jobs[folder->started % folder->job_count];
        job->folder = folder;
        job->name = folder->entries[folder->started]->d_name;
        job->running = folder->job_count > 1 && pthread_create(&job->thread, NULL, decode, job) == 0;
        if (!job->running)
            decode(job);
    }
    png_job *job = &folder->jobs[folder->given % folder->job_count];
    await(job);
    if (!job->frame.luma.pixels)
        return pp_fail_next(error, "%s", job->error.message);
    picture->frame = job->frame;
    picture->frame.time = folder->given++ / source->rate;
    return PP_ITEM;
}

static void close_folder(pp_source *source)
{
    folder_source *folder = (folder_source *)source;
    for (int i = 0; i < MAX_JOBS; i++) {
        await(&folder->jobs[i]);
        pp_frame_free(&folder->jobs[i].frame);
    }
    for (int i = 0; i < folder->count; i++)
        free(folder->entries[i]);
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
    folder->job_count = pp_threads() > 1 ? PP_MIN(pp_threads() + 2, MAX_JOBS) : 1;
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
