/* The templates that a record is held against: one file, or a folder of them. In a large folder the sketches
 * pick a shortlist, and only its templates are read whole and scored. */
#ifndef PP_VERIFY_GALLERY_H
#define PP_VERIFY_GALLERY_H

#include "verify/template.h"

enum { PP_MAX_TEMPLATES = 1000000, PP_MAX_RANKS = 100 };

typedef struct pp_gallery pp_gallery;

/* The pointers last until the next pp_gallery_rank(). */
typedef struct {
    const char *name; /* the file's without its extension, or a joint template's writer */
    const char *path;
    pp_template *template;
    size_t writer;
    pp_score score;
    double deviate;
} pp_ranked;

/* With a claim, only the writer of that name is a candidate. */
pp_gallery *pp_gallery_open(const char *path, const char *claim, pp_error *error);
void pp_gallery_close(pp_gallery *gallery);

/* Whether there are writers to choose from. */
bool pp_gallery_identifies(const pp_gallery *gallery);

/* Gives one or more candidates, the most likely first and the unusable last: `wanted` or more, if there are
 * as many. */
bool pp_gallery_rank(pp_gallery *gallery, const pp_record *record, size_t wanted, pp_ranked **ranks,
                     size_t *count, pp_error *error);

/* Reads the candidate's template again, as another process may have changed it, and scores the record anew.
 */
bool pp_ranked_refresh(pp_ranked *candidate, const pp_record *record, pp_error *error);

#endif
