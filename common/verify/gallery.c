#include "verify/gallery.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "verify/judge.h"
#include "verify/sketch.h"

enum {
    SHORTLIST = 32,
    MOST_LOADED = 256,
    START_SIZE = sizeof(pp_kept_sketches) + 256, /* of a file: enough to hold its sketches */
};

typedef struct {
    char *path, *name;
    pp_kept_sketches *sketches; /* NULL if the template must always be scored */
    pp_template *template;      /* once it is loaded */
    double distance;            /* of its nearest sketch from the current record */
} entry;

struct pp_gallery {
    entry *entries;
    size_t count, capacity, loaded;
    const char *claim;
    bool is_folder;
    pp_ranked *ranks;
    size_t rank_count, rank_capacity;
};

static void unload(pp_gallery *gallery)
{
    for (entry *e = gallery->entries; e < gallery->entries + gallery->count; e++) {
        if (e->template)
            pp_template_free(e->template);
        free(e->template);
        e->template = NULL;
    }
    gallery->loaded = 0;
}

static void free_entry(entry *e)
{
    free(e->path);
    free(e->name);
    free(e->sketches);
}

void pp_gallery_close(pp_gallery *gallery)
{
    if (!gallery)
        return;
    unload(gallery);
    for (size_t i = 0; i < gallery->count; i++)
        free_entry(gallery->entries + i);
    free(gallery->entries);
    free(gallery->ranks);
    free(gallery);
}

/* Takes the path over. */
static entry *add_entry(pp_gallery *gallery, char *path, pp_error *error)
{
    if (!path ||
        !pp_reserve(&gallery->entries, &gallery->capacity, gallery->count + 1, sizeof(entry), error)) {
        free(path);
        return NULL;
    }
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path, *dot = strrchr(name, '.');
    entry *e = gallery->entries + gallery->count++;
    *e = (entry){path,
                 .name = pp_format(error, "%.*s", (int)(dot ? (size_t)(dot - name) : strlen(name)), name)};
    if (e->name)
        pp_blank_controls(e->name);
    return e->name ? e : NULL;
}

static bool read_sketches(entry *e, int folder, const char *file, pp_error *error)
{
    unsigned char start[START_SIZE];
    int descriptor = openat(folder, file, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    ssize_t size = descriptor < 0 ? -1 : read(descriptor, start, sizeof start);
    if (size < 0)
        pp_error_set(error, "%s: cannot read: %s", e->path, strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    pp_container sections = {0};
    bool ok = size >= 0 &&
              pp_container_parse_start(&sections, &pp_template_kind, e->path, start, (size_t)size, error) &&
              (e->sketches = pp_alloc(1, sizeof *e->sketches, error)) &&
              pp_sketches_restore(&sections, e->sketches, error);
    pp_container_free(&sections);
    return ok;
}

/* Other files may lie among the templates, but one that is named *.sig must be sound. */
static bool add_file(pp_gallery *gallery, const char *path, int folder, const char *file, pp_error *error)
{
    if (gallery->count == PP_MAX_TEMPLATES)
        return pp_fail(error, "%s: more than %d templates; split the folder", path, PP_MAX_TEMPLATES);
    entry *e = add_entry(gallery, pp_format(error, "%s/%s", path, file), error);
    if (!e)
        return false;
    bool claimed = !gallery->claim || strcmp(e->name, gallery->claim) == 0;
    if (claimed && read_sketches(e, folder, file, error))
        return true;
    free_entry(gallery->entries + --gallery->count);
    const char *extension = strrchr(file, '.');
    return !claimed || !extension || strcmp(extension, ".sig") != 0;
}

static bool add_folder(pp_gallery *gallery, const char *path, DIR *folder, pp_error *error)
{
    for (const struct dirent *file; errno = 0, file = readdir(folder);)
        if (file->d_name[0] != '.' && !add_file(gallery, path, dirfd(folder), file->d_name, error))
            return false;
    if (errno)
        return pp_fail(error, "%s: cannot read: %s", path, strerror(errno));
    if (!gallery->count && gallery->claim)
        return pp_fail(error, "%s: there is no template of %s; check --claim", path, gallery->claim);
    return gallery->count ||
           pp_fail(error, "%s: the folder holds no template; make some with sigenroll", path);
}

static bool load(pp_gallery *gallery, entry *e, pp_error *error)
{
    if (e->template)
        return true;
    gallery->loaded++;
    e->template = pp_alloc(1, sizeof *e->template, error);
    return e->template && pp_template_load(e->template, e->path, error);
}

pp_gallery *pp_gallery_open(const char *path, const char *claim, pp_error *error)
{
    pp_gallery *gallery = pp_alloc(1, sizeof *gallery, error);
    if (!gallery)
        return NULL;
    DIR *folder = opendir(path);
    gallery->claim = claim;
    gallery->is_folder = folder;
    bool ok = folder ? add_folder(gallery, path, folder, error)
                     : add_entry(gallery, pp_format(error, "%s", path), error) &&
                           load(gallery, gallery->entries, error);
    if (folder)
        closedir(folder);
    if (ok)
        return gallery;
    pp_gallery_close(gallery);
    return NULL;
}

bool pp_gallery_identifies(const pp_gallery *gallery)
{
    return !gallery->claim && (gallery->is_folder || gallery->entries->template->method->joint);
}

static int by_distance(const void *one, const void *other)
{
    const entry *a = one, *b = other;
    return a->distance != b->distance ? (a->distance < b->distance ? -1 : 1) : strcmp(a->path, b->path);
}

/* Puts the templates without sketches first, and the others in the order of their likeness to the record. */
static bool screen(pp_gallery *gallery, const pp_record *record, pp_error *error)
{
    pp_signature signature = {0};
    pp_sketch sketch;
    bool drawable = !pp_header_unusable(&record->header) && pp_is_pen_path(record);
    bool ok = !drawable || pp_signature_prepare(&signature, record, error);
    drawable = drawable && ok && !signature.unusable;
    ok = ok && (!drawable || pp_sketch_of(&sketch, &signature, error));
    pp_curve_free(&signature.curve);

    const pp_kept_sketches **sets = pp_alloc(gallery->count, sizeof(const pp_kept_sketches *), error);
    double *distances = pp_alloc(gallery->count, sizeof *distances, error);
    ok = ok && sets && distances;
    for (size_t i = 0; ok && i < gallery->count; i++)
        sets[i] = gallery->entries[i].sketches;
    ok = ok && (!drawable || pp_sketch_screen(&sketch, sets, gallery->count, distances, error));
    for (size_t i = 0; ok && i < gallery->count; i++)
        gallery->entries[i].distance = sets[i]->count ? distances[i] : -1;
    if (ok)
        qsort(gallery->entries, gallery->count, sizeof *gallery->entries, by_distance);
    free(sets);
    free(distances);
    return ok;
}

static bool add_candidates(pp_gallery *gallery, const entry *e, const pp_record *record, pp_error *error)
{
    pp_template *template = e->template;
    size_t writers = template->enrolment.writer_count;
    pp_score *scores = pp_alloc(writers, sizeof *scores, error);
    bool ok = scores && pp_template_score(template, record, scores, error) &&
              pp_reserve(&gallery->ranks, &gallery->rank_capacity, gallery->rank_count + writers,
                         sizeof *gallery->ranks, error);
    for (size_t writer = 0; ok && writer < writers; writer++) {
        const char *name = template->method->joint ? template->writer_names[writer] : e->name;
        if (!gallery->claim || strcmp(name, gallery->claim) == 0)
            gallery->ranks[gallery->rank_count++] = (pp_ranked){
                name, e->path, template, writer, scores[writer], pp_score_deviate(scores + writer)};
    }
    free(scores);
    return ok;
}

static int by_likelihood(const void *one, const void *other)
{
    const pp_ranked *a = one, *b = other;
    return a->deviate != b->deviate ? (a->deviate < b->deviate ? -1 : 1) : strcmp(a->name, b->name);
}

bool pp_gallery_rank(pp_gallery *gallery, const pp_record *record, size_t wanted, pp_ranked **ranks,
                     size_t *count, pp_error *error)
{
    size_t places = PP_MAX(wanted, SHORTLIST);
    if (gallery->loaded > MOST_LOADED)
        unload(gallery);
    if (gallery->count > places && !screen(gallery, record, error))
        return false;
    gallery->rank_count = 0;
    for (entry *e = gallery->entries; places && e < gallery->entries + gallery->count; e++) {
        if (!load(gallery, e, error) || !add_candidates(gallery, e, record, error))
            return false;
        places -= e->distance >= 0;
    }
    if (!gallery->rank_count)
        return pp_fail(error, "%s: holds no writer called %s; check --claim", gallery->entries->path,
                       gallery->claim);
    qsort(gallery->ranks, gallery->rank_count, sizeof *gallery->ranks, by_likelihood);
    *ranks = gallery->ranks;
    *count = gallery->rank_count;
    return true;
}

bool pp_ranked_refresh(pp_ranked *candidate, const pp_record *record, pp_error *error)
{
    pp_template *template = candidate->template;
    if (template->method->joint)
        return pp_fail(error, "%s: method %s is trained over all writers, and cannot be updated by one",
                       candidate->path, template->method->name);
    pp_template_free(template);
    return pp_template_load(template, candidate->path, error) &&
           (!template->method->joint || pp_fail(error, "%s: was replaced; try again", candidate->path)) &&
           pp_template_score(template, record, &candidate->score, error);
}
