/* The records of a stream, made ready for matching. A zeroed struct is an empty collection. */
#ifndef PP_MATCH_COLLECTION_H
#define PP_MATCH_COLLECTION_H

#include "match/match.h"
#include "trace/reader.h"

typedef struct {
    const char *channels; /* NULL for the position, or for a sensor pen's channels */
    const char *weights;  /* the column of weights, in the records that have it; or NULL */
    bool standardise;     /* each channel of each record, to mean 0 and deviation 1 */
} pp_selection;

typedef struct {
    char *id;
    char *unusable; /* why it cannot be matched, or NULL */
    pp_curve curve, weights;
    size_t sequence; /* its index among the usable ones */
} pp_member;

typedef struct {
    pp_member *members;
    size_t count, capacity;
    pp_sequence *sequences; /* of the usable members */
    size_t sequence_count, sequence_capacity;
    const pp_member *longest; /* or NULL */
    bool weighted;
} pp_collection;

/* Reads to the end of the stream. The caller frees the collection whatever the result. */
bool pp_collect(pp_collection *collection, pp_reader *reader, const pp_selection *selection, pp_error *error);
void pp_collection_free(pp_collection *collection);

#endif
