/* What the curvature method's scoring and its plots share. */
#ifndef PP_VERIFY_CURVATURE_H
#define PP_VERIFY_CURVATURE_H

#include "curvature/fit.h"
#include "verify/method.h"

typedef struct {
    const pp_enrolment *enrolment;
    pp_curvature_fit fit;
} pp_curvature_model;

#define PP_CURVATURE_VIEWS "posterior|traces|warps|qq|chains"

bool pp_curvature_view(const void *model, const char *view, pp_records *records, pp_error *error);
/* The Q-Q plot of the record's D against D*. */
bool pp_curvature_explain(const void *model, const pp_record *record, pp_records *records, pp_error *error);

#endif
