/* Fits the pen model by Baum-Welch (Munich 2.3.2). It needs no labels, and obeys a known pen. */
#ifndef PP_INK_TRAIN_H
#define PP_INK_TRAIN_H

#include "ink/model.h"
#include "trace/reader.h"

/* Unusable captures are left out. */
bool pp_ink_train(pp_ink_model *model, const pp_records *records, pp_error *error);

#endif
