#include "vision/preview.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"

struct pp_preview {
    const char *path;
    pp_video_format format;
    pp_frame frame;
    sem_t news; /* a frame has come, or the end */
    atomic_bool busy, closed;
    atomic_int owners;
};

static void release(pp_preview *preview)
{
    if (atomic_fetch_sub(&preview->owners, 1) > 1)
        return;
    sem_destroy(&preview->news);
    pp_frame_free(&preview->frame);
    free(preview);
}

static void *show_frames(void *argument)
{
    pp_preview *preview = argument;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL); /* above all SIGPIPE, from a viewer that quits */
    FILE *stream = fopen(preview->path, "w");
    if (stream) {
        setvbuf(stream, NULL, _IONBF, 0); /* leaves exit() nothing to flush into a full pipe */
        pp_y4m_writer writer;
        pp_error ignored;
        bool good = pp_y4m_begin(&writer, stream, &preview->format, &ignored);
        while (good) {
            preview->busy = false;
            good = sem_wait(&preview->news) == 0 && !preview->closed &&
                   pp_y4m_write(&writer, &preview->frame, &ignored);
        }
        pp_y4m_abandon(&writer);
        fclose(stream);
    }
    release(preview);
    return NULL;
}

pp_preview *pp_preview_open(const char *path, const pp_video_format *format, pp_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISFIFO(status.st_mode)) {
        pp_error_set(error, "%s: is not a named pipe; make one with mkfifo, or use --overlay for a file",
                     path);
        return NULL;
    }
    pp_preview *preview = pp_alloc(1, sizeof *preview, error);
    if (!preview)
        return NULL;
    *preview = (pp_preview){.path = path, .format = *format, .busy = true, .owners = 2};
    sem_init(&preview->news, 0, 0);
    pthread_t thread;
    if (pp_frame_alloc(&preview->frame, format->width, format->height, format->colour, error)) {
        if (pthread_create(&thread, NULL, show_frames, preview) == 0) {
            pthread_detach(thread);
            return preview;
        }
        pp_error_set(error, "cannot start a thread for the preview; leave the preview out");
    }
    preview->owners = 1;
    release(preview);
    return NULL;
}

static void copy_plane(const pp_image *from, pp_image *to)
{
    for (int y = 0; y < to->height; y++)
        memcpy(pp_image_row(to, y), pp_image_row(from, y), (size_t)to->width);
}

void pp_preview_offer(pp_preview *preview, const pp_frame *frame)
{
    if (atomic_exchange(&preview->busy, true))
        return;
    copy_plane(&frame->luma, &preview->frame.luma);
    copy_plane(&frame->blue, &preview->frame.blue);
    copy_plane(&frame->red, &preview->frame.red);
    preview->frame.time = frame->time;
    sem_post(&preview->news);
}

void pp_preview_close(pp_preview *preview)
{
    if (!preview)
        return;
    preview->closed = true;
    sem_post(&preview->news);
    release(preview);
}
