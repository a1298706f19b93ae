/* The checks of enrolment: captures that cannot serve, duplicates, outliers, and signatures too simple to
 * protect anybody. */
#ifndef PP_VERIFY_REVIEW_H
#define PP_VERIFY_REVIEW_H

#include "verify/template.h"

typedef struct {
    size_t first_new; /* references before this one stay, whatever is found */
    bool keep_all;    /* findings are only reported */
    void (*report)(const char *message);
    bool refused; /* the result: the references cannot make a template, and the reason was reported */
} pp_review;

/* pp_template_enrol(), after leaving out the duplicates and the outliers. */
bool pp_review_and_enrol(pp_template *template, pp_review *review, pp_error *error);

#endif
