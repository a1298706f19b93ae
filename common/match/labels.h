/* Lists of labelled signatures, and of labelled scores. See sigeval(1).
 *
 *     PATH<TAB>WRITER<TAB>genuine|forgery                a manifest
 *     SCORE[<TAB>WRITER]<TAB>genuine|forgery|random      scores
 *
 * A zeroed struct is an empty list, and the caller frees it whatever the result. */
#ifndef PP_MATCH_LABELS_H
#define PP_MATCH_LABELS_H

#include "base/input.h"

enum { PP_MAX_LABELS = 50000000 };

typedef enum { PP_GENUINE, PP_FORGERY, PP_RANDOM, PP_KINDS } pp_kind;
extern const char *const pp_kind_names[PP_KINDS];

typedef struct {
    double score;  /* INFINITY for an unusable capture */
    char *path;    /* from a manifest; a relative one is taken from the manifest's folder if it is there */
    size_t writer; /* whose signature it claims to be; writers are numbered as they appear */
    pp_kind kind;
} pp_label;

typedef struct pp_writer_name {
    size_t number;
    char name[];
} pp_writer_name;

typedef struct {
    pp_label *items;
    size_t count, capacity;
    pp_writer_name **writers;
    size_t writer_count, writer_capacity;
    void *writers_by_name;
} pp_labels;

/* Each appends to the list. An input without an entry is an error. */
bool pp_read_manifest(pp_labels *labels, pp_input *input, pp_error *error);
bool pp_read_scores(pp_labels *labels, pp_input *input, pp_error *error);

/* Takes the path over, also on failure. */
bool pp_labels_add(pp_labels *labels, pp_label label, const char *writer, pp_error *error);
void pp_labels_free(pp_labels *labels);

#endif
