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
} pp_synth_truth_log;

/* The sources must outlive the log, which the caller frees whatever the result. */
bool pp_synth_truth_open(pp_synth_truth_log *log, FILE *stream, const pp_synth_film *film,
                         const pp_record *sources, pp_error *error);
bool pp_synth_truth_add(pp_synth_truth_log *log, double time, const pp_synth_truth *truth, pp_error *error);
bool pp_synth_truth_end(pp_synth_truth_log *log, pp_error *error);
void pp_synth_truth_free(pp_synth_truth_log *log);

#endif
