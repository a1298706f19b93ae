/* What a verification method provides. Each lives in its own file and is listed in method_list.h.
 *
 * A method turns references into sections of a template, and those sections into a model that scores
 * records. All else is shared: files, kept references, replay detection, levels, learning, identification.
 * No method is given a record that is marked #unusable. */
#ifndef PP_VERIFY_METHOD_H
#define PP_VERIFY_METHOD_H

#include "base/container.h"
#include "trace/reader.h"

enum { PP_MAX_SETTINGS = 16, PP_MAX_REFERENCES = 100, PP_MAX_JOINT_REFERENCES = 100000 };

/* Becomes the option --NAME of sigenroll and sigeval, and is kept in the template. Methods may share a name.
 * An `argument` such as "dpm|cdpm" makes a choice, whose value is the word's index; "N" makes an integer;
 * NULL a flag; all else a real number. A table ends with {0}. */
typedef struct {
    const char *name, *argument, *help;
    double preset, min, max;
} pp_setting;

typedef struct {
    const pp_record *references; /* raw, as the user gave them */
    size_t count;
    const double *ratings;  /* the signer's trust in each reference, in (0, 1]; never NULL */
    const double *settings; /* in the order of the method's table */
    const size_t *writers;  /* for a joint method: each reference's writer, below writer_count */
    size_t writer_count;
} pp_enrolment;

typedef struct {
    double score;             /* lower is more genuine; NaN is never accepted */
    const char *unusable;     /* a constant string that says why the record cannot be judged, or NULL */
    char fields[160];         /* further output; see pp_score_add_field() */
    const double *thresholds; /* optional: replaces the method's, where they depend on the capture */
} pp_score;

/* The levels aim to accept 10%, 3% and 0.5% of skilled forgeries. */
typedef enum { PP_LEVEL_LOW, PP_LEVEL_NORMAL, PP_LEVEL_HIGH, PP_LEVELS } pp_level;

typedef struct {
    const char *name;
    const pp_setting *settings;   /* or NULL */
    size_t min_references;        /* 0 means 1 */
    bool joint;                   /* one template is trained over many writers, named by #writer */
    bool takes_fragments;         /* made for short, simple curves, which enrolment would else refuse */
    bool log_odds;                /* the score is ln P(record | forgery) / P(record | genuine) */
    double thresholds[PP_LEVELS]; /* falling; a score up to the threshold is accepted */

    /* Optional: whether this method is the default for records of this kind. */
    bool (*claims)(const pp_record *record);

    /* Adds sections whose names start with the method's name and a dot. */
    bool (*enrol)(const pp_enrolment *enrolment, pp_container *sections, pp_error *error);

    /* Checks the sections, which come from a file, and builds the model. Both arguments outlive the model. */
    void *(*load)(const pp_container *sections, const pp_enrolment *enrolment, pp_error *error);
    void (*release)(void *model);

    /* Fills one zeroed score, or one for each writer if the method is joint. Threads may share the model. */
    bool (*score)(const void *model, const pp_record *record, pp_score *scores, pp_error *error);

    /* Optional, for finding outliers: the log odds that a reference is a forgery of the others, and whether
     * its shape is still theirs, so that it may be the writer's own variant. */
    double (*stray)(const void *model, size_t reference);
    bool (*is_variant)(const void *model, size_t reference);

    /* Optional, for sigenroll --export: writes the prototype or diagnostics as records for penplot.
     * `views` lists the words that `view` may be, as "prototype|posterior". See pp_records_add(). */
    const char *views;
    bool (*export_view)(const void *model, const char *view, pp_records *records, pp_error *error);

    /* Optional, for sigverify --explain: appends records that show how this record meets the model. */
    bool (*explain)(const void *model, const pp_record *record, pp_records *records, pp_error *error);
} pp_method;

bool pp_method_has_view(const pp_method *method, const char *view);
bool pp_setting_allows(const pp_setting *setting, double value);

/* Appends "<TAB>name=value" to the line that sigverify prints. */
void pp_score_add_field(pp_score *score, const char *name, double value);

/* Appends an empty record with that id and columns such as "t x y", and returns it, or NULL. */
pp_record *pp_records_add(pp_records *records, const char *id, const char *columns, pp_error *error);

/* All methods, ending with NULL. */
extern const pp_method *const pp_methods[];

/* NULL if there is none of that name. */
const pp_method *pp_method_named(const char *name);
/* The most accurate method for records of this kind. */
const pp_method *pp_method_for(const pp_record *record);

#define PP_METHOD(name) extern const pp_method pp_##name##_method;
#include "verify/method_list.h"
#undef PP_METHOD

#endif
