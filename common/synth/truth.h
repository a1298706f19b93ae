/* Writes the truth about a film as trajectories: one record for each sheet, one row for each frame that shows
 * the tip. */
#ifndef PP_SYNTH_TRUTH_H
#define PP_SYNTH_TRUTH_H

#include "synth/film.h"
#include "trace/writer.h"

typedef struct {
    pp_writer *writer;
    const pp_record *sources; /* what is filmed; their ids and labels carry over */
    pp_header header;
    size_t begun; /* records */
} pp_truth_log;

/* The sources must outlive the log, which the caller frees whatever the result. */
bool pp_truth_open(pp_truth_log *log, FILE *stream, const pp_film *film, const pp_record *sources,
                   pp_error *error);
bool pp_truth_add(pp_truth_log *log, double time, const pp_truth *truth, pp_error *error);
bool pp_truth_end(pp_truth_log *log, pp_error *error);
void pp_truth_free(pp_truth_log *log);

#endif
