#include "verify/template.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/number.h"
#include "trace/writer.h"
#include "verify/sketch.h"

const pp_container_kind pp_template_kind = {"signature template", 1};

void pp_template_init(pp_template *template, const pp_method *method, const double *settings)
{
    *template = (pp_template){.method = method};
    for (size_t i = 0; method && method->settings && method->settings[i].name; i++)
        template->settings[i] = settings ? settings[i] : method->settings[i].preset;
}

static void forget_model(pp_template *template)
{
    if (template->model)
        template->method->release(template->model);
    free(template->ratings);
    free(template->writers);
    free(template->writer_names);
    template->model = NULL;
    template->ratings = NULL;
    template->writers = NULL;
    template->writer_names = NULL;
}

void pp_template_free(pp_template *template)
{
    forget_model(template);
    pp_records_free(&template->references);
    pp_container_free(&template->sections);
    *template = (pp_template){0};
}

/* Moves the record into the template. */
static bool take_reference(pp_template *template, pp_record *record, pp_error *error)
{
    pp_records *list = &template->references;
    size_t most = template->method->joint ? PP_MAX_JOINT_REFERENCES : PP_MAX_REFERENCES;
    if (list->count == most)
        return pp_fail(error, "%s: a template holds at most %zu references; give fewer",
                       pp_header_id(&record->header), most);
    if (!pp_reserve(&list->items, &list->capacity, list->count + 1, sizeof *list->items, error))
        return false;
    list->items[list->count++] = *record;
    *record = (pp_record){0};
    return true;
}

bool pp_template_add(pp_template *template, const pp_record *reference, pp_error *error)
{
    const pp_header *header = &reference->header;
    if (pp_header_unusable(header))
        return pp_fail(error, "%s: unusable: %s", pp_header_id(header), pp_header_unusable(header));
    if (!template->method)
        pp_template_init(template, pp_method_for(reference), NULL);
    forget_model(template);
    pp_record copy = {0};
    bool added = pp_record_copy(&copy, reference, error) &&
                 pp_header_set(&copy.header, "id", pp_header_id(header), error) &&
                 take_reference(template, &copy, error);
    pp_record_free(&copy);
    return added;
}

void pp_template_remove(pp_template *template, size_t index)
{
    pp_records *list = &template->references;
    forget_model(template);
    pp_record_free(list->items + index);
    memmove(list->items + index, list->items + index + 1, (--list->count - index) * sizeof *list->items);
}

static bool read_rating(const pp_header *header, double *rating, pp_error *error)
{
    const char *text = pp_header_get(header, "rating");
    double stars = PP_BEST_RATING;
    if (text && !(pp_parse_number(text, &stars) && stars >= 1 && stars <= PP_BEST_RATING))
        return pp_fail(error, "%s: '%s' is no rating; give a number from 1 to %d", pp_header_id(header), text,
                       PP_BEST_RATING);
    *rating = stars / PP_BEST_RATING;
    return true;
}

static bool number_writer(pp_template *template, size_t reference, pp_error *error)
{
    const pp_header *header = &template->references.items[reference].header;
    const char *name = pp_header_get(header, "writer");
    if (!name)
        return pp_fail(error, "%s: method %s must know the writer; add a #writer line, or use --manifest",
                       pp_header_id(header), template->method->name);
    size_t writer = 0, *count = &template->enrolment.writer_count;
    while (writer < *count && strcmp(template->writer_names[writer], name) != 0)
        writer++;
    if (writer == *count)
        template->writer_names[(*count)++] = name;
    template->writers[reference] = writer;
    return true;
}

static bool describe_enrolment(pp_template *template, pp_error *error)
{
    const pp_method *method = template->method;
    size_t count = template->references.count, least = method ? PP_MAX(method->min_references, 1) : 1;
    if (!method || count < least)
        return pp_fail(error, "the method needs %zu or more signatures, and has %zu; give more", least,
                       count);
    template->ratings = pp_alloc(count, sizeof *template->ratings, error);
    template->writers = pp_alloc(count, sizeof *template->writers, error);
    template->writer_names = pp_alloc(count, sizeof *template->writer_names, error);
    template->enrolment = (pp_enrolment){template->references.items, count,
                                         template->ratings,          template->settings,
                                         template->writers,          method->joint ? 0 : 1};
    bool ok = template->ratings && template->writers && template->writer_names;
    for (size_t i = 0; ok && i < count; i++)
        ok = read_rating(&template->references.items[i].header, template->ratings + i, error) &&
             (!method->joint || number_writer(template, i, error));
    return ok;
}

static bool store_references(pp_template *template, pp_error *error)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    if (!stream)
        return pp_fail(error, "out of memory");
    pp_writer *writer = pp_writer_open(stream, true, NULL, error);
    bool ok = writer;
    for (size_t i = 0; ok && i < template->references.count; i++)
        ok = pp_write_record(writer, template->references.items + i, error);
    ok = ok && pp_writer_flush(writer, error) &&
         pp_container_put(&template->sections, "references", bytes, size, error);
    pp_writer_close(writer);
    fclose(stream);
    free(bytes);
    return ok;
}

static bool restore_references(pp_template *template, pp_error *error)
{
    const pp_container *sections = &template->sections;
    const pp_section *section = pp_container_find(sections, "references");
    if (!section)
        return pp_container_fail(sections, "references", error);
    pp_reader *reader = pp_reader_from_input(
        pp_input_from_memory(sections->source, section->bytes, section->size, error), error);
    pp_record record = {0};
    pp_next next = PP_FAILED;
    while (reader && (next = pp_read_record(reader, &record, error)) == PP_ITEM)
        if (!take_reference(template, &record, error))
            break;
    pp_record_free(&record);
    pp_reader_close(reader);
    return next == PP_END;
}

/* Settings go by name, so that a method may gain one. An absent one keeps its preset. */
static bool transfer_settings(pp_template *template, bool storing, pp_error *error)
{
    const pp_setting *table = template->method->settings;
    for (size_t i = 0; table && table[i].name; i++) {
        char name[PP_NAME_SIZE];
        snprintf(name, sizeof name, "set.%s", table[i].name);
        double *value = template->settings + i;
        if (storing && !isnan(*value) &&
            !pp_container_put_doubles(&template->sections, name, value, 1, error))
            return false;
        if (!storing && pp_container_find(&template->sections, name) &&
            !(pp_container_get_doubles(&template->sections, name, value, 1, error) &&
              pp_setting_allows(table + i, *value)))
            return pp_container_fail(&template->sections, name, error);
    }
    return true;
}

static bool load_model(pp_template *template, pp_error *error)
{
    template->model = template->method->load(&template->sections, &template->enrolment, error);
    return template->model;
}

bool pp_template_enrol(pp_template *template, pp_error *error)
{
    forget_model(template);
    pp_container old = template->sections, *sections = &template->sections;
    *sections = (pp_container){0};
    const pp_section *history = pp_container_find(&old, "history");
    /* The sketches come first, as identification reads no further in most files. */
    bool ok = describe_enrolment(template, error) &&
              pp_sketches_store(sections, &template->enrolment, error) &&
              pp_container_put_text(sections, "method", template->method->name, error) &&
              transfer_settings(template, true, error) && store_references(template, error) &&
              template->method->enrol(&template->enrolment, sections, error) &&
              (!history || pp_container_put(sections, "history", history->bytes, history->size, error));
    pp_container_free(&old);
    return ok && load_model(template, error);
}

static bool restore(pp_template *template, pp_error *error)
{
    pp_container sections = template->sections;
    const char *name = pp_container_text(&sections, "method");
    if (!name)
        return pp_container_fail(&sections, "method", error);
    if (!pp_method_named(name))
        return pp_fail(error, "%s: this release has no method '%s'; upgrade penpipe", sections.source, name);
    pp_template_init(template, pp_method_named(name), NULL);
    template->sections = sections;
    return transfer_settings(template, false, error) && restore_references(template, error) &&
           describe_enrolment(template, error) && load_model(template, error);
}

bool pp_template_load(pp_template *template, const char *path, pp_error *error)
{
    return pp_container_load(&template->sections, &pp_template_kind, path, error) && restore(template, error);
}

bool pp_template_parse(pp_template *template, const char *source, const void *bytes, size_t size,
                       pp_error *error)
{
    return pp_container_parse(&template->sections, &pp_template_kind, source, bytes, size, error) &&
           restore(template, error);
}

bool pp_template_score(const pp_template *template, const pp_record *record, pp_score *scores,
                       pp_error *error)
{
    size_t count = template->enrolment.writer_count;
    const char *unusable = pp_header_unusable(&record->header);
    if (!unusable && pp_method_for(record) != pp_method_for(template->references.items))
        unusable = "the record is of another kind (pen path, scan or sensor) than the references";
    memset(scores, 0, count * sizeof *scores);
    if (!unusable && !template->method->score(template->model, record, scores, error))
        return false;
    if (!unusable)
        unusable = scores->unusable;
    for (size_t i = 0; i < count; i++) {
        if (!scores[i].thresholds)
            scores[i].thresholds = template->method->thresholds;
        if (unusable || !isfinite(scores[i].score)) {
            scores[i].unusable = unusable ? unusable : "the record gives no score";
            scores[i].score = NAN;
        }
    }
    return true;
}

int pp_template_lock(const char *path, pp_error *error)
{
    for (;;) {
        struct stat locked, named;
        int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
        bool ok = descriptor >= 0 && flock(descriptor, LOCK_EX) == 0 && fstat(descriptor, &locked) == 0 &&
                  stat(path, &named) == 0;
        /* Whoever held the lock may have put a new file in this one's place. */
        if (ok && S_ISREG(locked.st_mode) && locked.st_ino == named.st_ino && locked.st_dev == named.st_dev)
            return descriptor;
        bool replaced = ok && S_ISREG(locked.st_mode);
        pp_error_set(error, "%s: cannot update the template: %s", path,
                     ok ? "not a regular file" : strerror(errno));
        if (descriptor >= 0)
            close(descriptor);
        if (!replaced)
            return -1;
    }
}
