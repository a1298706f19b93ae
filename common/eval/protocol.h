/* The verification protocol on a labelled set. Each writer's first genuine signatures are enrolled. The
 * others are tested, with the forgeries, and with the genuine signatures of all other writers as random
 * forgeries. */
#ifndef PP_EVAL_PROTOCOL_H
#define PP_EVAL_PROTOCOL_H

#include "match/labels.h"
#include "verify/template.h"

typedef struct {
    size_t writer;
    pp_kind kind;
    bool enrolled;
    bool probes; /* it is tried against the other writers' templates */
} pp_role;

/* A zeroed struct is empty, and the caller frees it whatever the results. */
typedef struct {
    pp_labels manifest;
    pp_records records;
    pp_role *roles; /* one for each record */
    size_t role_capacity;
    pp_template *templates; /* one for each writer, without a model if the writer has too few signatures */
    size_t *columns;        /* which score is each writer's; a joint method has only the first template */
} pp_signature_set;

typedef struct {
    const pp_template *blank;                    /* gives the method and its settings */
    size_t references;                           /* for each writer */
    size_t probes;                               /* the most random forgeries that each writer supplies */
    void (*progress)(size_t done, size_t total); /* or NULL */
} pp_protocol;

typedef struct {
    pp_labels scores;  /* one for each trial */
    size_t unenrolled; /* writers, whose signatures are not tested */
    size_t accepted[PP_LEVELS][PP_KINDS];
    size_t searches,
        identified; /* genuine signatures tried against every writer, and those that came first */
} pp_outcome;

/* Reads the manifest and every record of its files. */
bool pp_set_read(pp_signature_set *set, pp_input *manifest, pp_error *error);
void pp_set_free(pp_signature_set *set);

/* Fills a zeroed outcome, whose scores the caller frees whatever the result. */
bool pp_set_evaluate(pp_signature_set *set, const pp_protocol *protocol, pp_outcome *outcome,
                     pp_error *error);

#endif
