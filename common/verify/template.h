/* A writer's template: the references, and the model that a method made of them. See pentemplate(5).
 *
 *     pp_template template;
 *     pp_template_init(&template, NULL, NULL);
 *     for (size_t i = 0; i < count; i++)
 *         pp_template_add(&template, references + i, error);
 *     pp_template_enrol(&template, error);
 *     pp_template_score(&template, questioned, &score, error);
 *     pp_template_free(&template);
 *
 * A template must not move once it is enrolled, and is freed whatever the results. */
#ifndef PP_VERIFY_TEMPLATE_H
#define PP_VERIFY_TEMPLATE_H

#include "verify/method.h"

enum { PP_BEST_RATING = 5 };

typedef struct {
    const pp_method *method;
    double settings[PP_MAX_SETTINGS];
    pp_records references; /* their fields #rating, #writer and #learned have a meaning */
    pp_container sections;

    /* These follow from the above. */
    double *ratings;
    size_t *writers;
    const char **writer_names; /* of a joint method */
    pp_enrolment enrolment;    /* writer_count is 1 unless the method is joint */
    void *model;
} pp_template;

extern const pp_container_kind pp_template_kind;

/* Without a method, the first reference chooses it. Without settings, the method's presets apply. */
void pp_template_init(pp_template *template, const pp_method *method, const double *settings);
void pp_template_free(pp_template *template);

/* Both take effect at the next pp_template_enrol(). The record is copied. */
bool pp_template_add(pp_template *template, const pp_record *reference, pp_error *error);
void pp_template_remove(pp_template *template, size_t index);

bool pp_template_enrol(pp_template *template, pp_error *error);

/* Fills enrolment.writer_count scores, each of them either finite or unusable. Threads may share the
 * template. This is the score alone: judge.h also looks for replays. */
bool pp_template_score(const pp_template *template, const pp_record *record, pp_score *scores,
                       pp_error *error);

/* These fill a zeroed template. */
bool pp_template_load(pp_template *template, const char *path, pp_error *error);
bool pp_template_parse(pp_template *template, const char *source, const void *bytes, size_t size,
                       pp_error *error);

/* Waits for, and takes, the right to replace the file: load it afterwards, and close() the result once the
 * new one is in place. Returns -1 on failure. */
int pp_template_lock(const char *path, pp_error *error);

#endif
