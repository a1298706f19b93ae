/* The letters that a model knows, and how UTF-8 words are spelled in them. */
#ifndef PP_READ_ALPHABET_H
#define PP_READ_ALPHABET_H

#include <iconv.h>
#include <locale.h>
#include <stdint.h>

#include "base/error.h"

enum { PP_MAX_LETTERS = 255, PP_MAX_WORD = 64 };

typedef struct {
    size_t count;
    uint32_t letters[PP_MAX_LETTERS]; /* Unicode code points */
} pp_alphabet;

typedef struct {
    size_t length;
    uint8_t letters[PP_MAX_WORD]; /* indices into the alphabet */
    int changes;                  /* how many characters were replaced or left out */
} pp_spelling;

/* While it is open, the calling thread's locale is UTF-8. Close it whatever the result of opening. */
typedef struct {
    locale_t utf8, before;
    iconv_t to_ascii;
} pp_speller;

bool pp_speller_open(pp_speller *speller, pp_error *error);
void pp_speller_close(pp_speller *speller);

/* Adds the characters of a label, but for spaces. Needs an open speller. */
bool pp_alphabet_add(pp_alphabet *alphabet, const char *label, pp_error *error);

/* A character that the alphabet lacks is taken in its other case or without its accent; spaces and
 * punctuation are left out. The length is 0 if the word cannot be spelled so, or has more than PP_MAX_WORD
 * letters. False if it is not UTF-8. */
bool pp_spell(const pp_speller *speller, const pp_alphabet *alphabet, const char *word,
              pp_spelling *spelling);

#endif
