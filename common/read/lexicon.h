/* A list of words, one a line, as a tree of their spellings' prefixes. A zeroed struct is an empty one. */
#ifndef PP_READ_LEXICON_H
#define PP_READ_LEXICON_H

#include "base/input.h"
#include "read/alphabet.h"

enum { PP_MAX_LEXICON = 5000000 };

/* The links are indices. Node 0 is the root and entry 0 is unused, so 0 means none. */
typedef struct {
    uint32_t child, sibling, entry;
    uint8_t letter;
} pp_lexicon_node;

/* Entries with one spelling, such as "bill" and "Bill", are linked with the least changed first. */
typedef struct {
    size_t text;
    uint32_t next;
    int changes;
} pp_lexicon_entry;

typedef struct {
    pp_lexicon_node *nodes;
    pp_lexicon_entry *entries;
    char *text;
    size_t node_count, node_capacity, entry_count, entry_capacity, text_size, text_capacity;
    size_t left_out;        /* words that the alphabet cannot spell */
    long first_left_out_at; /* a line number */
} pp_lexicon;

/* The caller frees the lexicon whatever the result. */
bool pp_lexicon_read(pp_lexicon *lexicon, pp_input *input, const pp_alphabet *alphabet, pp_error *error);
void pp_lexicon_free(pp_lexicon *lexicon);

static inline const char *pp_lexicon_word(const pp_lexicon *lexicon, uint32_t entry)
{
    return lexicon->text + lexicon->entries[entry].text;
}

#endif
