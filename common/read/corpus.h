/* The labelled words that letter models are trained on. A zeroed struct is an empty corpus. */
#ifndef PP_READ_CORPUS_H
#define PP_READ_CORPUS_H

#include "read/alphabet.h"
#include "read/frames.h"

typedef struct {
    pp_curve curve;
    pp_spelling spelling;
    size_t frame_count;
} pp_corpus_word;

typedef struct {
    unsigned source; /* see pp_word_source() */
    pp_alphabet alphabet;
    pp_corpus_word *words;
    size_t count, capacity;
    size_t left_out; /* records that held no word */
} pp_corpus;

/* Adds a record, whose #label says what is written in it. */
bool pp_corpus_add(pp_corpus *corpus, const pp_speller *speller, const pp_record *record, pp_error *error);
void pp_corpus_free(pp_corpus *corpus);

/* Estimates how many frames each letter takes, from the lengths of whole words. */
void pp_corpus_letter_lengths(const pp_corpus *corpus, double lengths[PP_MAX_LETTERS]);

#endif
