/* Reads a record as one word or as several. The gaps within a printed word can be as wide as those between
 * words, so a record is parted at a gap only if its parts read better, by a margin that falls with the width.
 */
#ifndef PP_READ_PHRASE_H
#define PP_READ_PHRASE_H

#include "read/gaps.h"
#include "read/search.h"

typedef struct {
    size_t first, end; /* points of the curve */
    pp_reading best;
} pp_phrase_word;

/* Zero it, and set the first four. */
typedef struct {
    pp_word_search *search;
    unsigned source; /* of the search's model */
    size_t wanted;   /* readings of each word */
    bool one_word;
    pp_phrase_word *words;
    pp_reading *readings; /* `wanted` for each word, of which the unused have no word */
    size_t word_count, word_capacity, reading_capacity;
    pp_curve curve;
    pp_gaps gaps;
    double margin;
} pp_phrase;

/* There are no words if nothing in the record is like one. */
bool pp_phrase_read(pp_phrase *phrase, const pp_record *record, pp_error *error);

/* Prints a line "id, words, cost" for each reading. After the best come those that differ from it in one
 * word, the best first. This uses the readings up. */
void pp_phrase_print(pp_phrase *phrase, const char *id, FILE *stream);

/* Leaves the search open. */
void pp_phrase_free(pp_phrase *phrase);

#endif
