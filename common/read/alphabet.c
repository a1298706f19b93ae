#include "read/alphabet.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <wctype.h>

bool pp_speller_open(pp_speller *speller, pp_error *error)
{
    *speller = (pp_speller){.utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0)};
    if (!speller->utf8)
        return pp_fail(error, "cannot load the locale C.UTF-8: %s", strerror(errno));
    speller->before = uselocale(speller->utf8);
    iconv_t to_ascii = iconv_open("ASCII//TRANSLIT", "UTF-8");
    if ((intptr_t)to_ascii == -1)
        return pp_fail(error, "cannot convert from UTF-8: %s", strerror(errno));
    speller->to_ascii = to_ascii;
    return true;
}

void pp_speller_close(pp_speller *speller)
{
    if (speller->to_ascii)
        iconv_close(speller->to_ascii);
    if (speller->utf8) {
        uselocale(speller->before);
        freelocale(speller->utf8);
    }
    *speller = (pp_speller){0};
}

static int find(const pp_alphabet *alphabet, wint_t character)
{
    for (size_t i = 0; i < alphabet->count; i++)
        if (alphabet->letters[i] == character)
            return (int)i;
    return -1;
}

/* Returns the size of the character at `text`, or -1. */
static int decode(const char *text, wchar_t *character)
{
    *character = (unsigned char)*text;
    return *character < 0x80 ? 1 : mbtowc(character, text, strnlen(text, 4));
}

bool pp_alphabet_add(pp_alphabet *alphabet, const char *label, pp_error *error)
{
    wchar_t character;
    for (int size; *label; label += size) {
        if ((size = decode(label, &character)) < 0)
            return pp_fail(error, "the label is not UTF-8; convert the file with iconv");
        if (iswspace(character) || find(alphabet, character) >= 0)
            continue;
        if (alphabet->count == PP_MAX_LETTERS)
            return pp_fail(error, "the labels have more than %d different characters; use fewer",
                           PP_MAX_LETTERS);
        alphabet->letters[alphabet->count++] = character;
    }
    return true;
}

static bool append(pp_spelling *spelling, int letter)
{
    if (letter < 0 || spelling->length == PP_MAX_WORD)
        return false;
    spelling->letters[spelling->length++] = (uint8_t)letter;
    return true;
}

static int find_in_any_case(const pp_alphabet *alphabet, wint_t character)
{
    int letter = find(alphabet, character);
    if (letter < 0)
        letter = find(alphabet, towlower(character));
    return letter < 0 ? find(alphabet, towupper(character)) : letter;
}

static bool append_substitute(const pp_speller *speller, const pp_alphabet *alphabet, const char *bytes,
                              size_t size, wchar_t character, pp_spelling *spelling)
{
    spelling->changes++;
    int letter = find_in_any_case(alphabet, character);
    if (letter >= 0)
        return append(spelling, letter);
    if (!iswalnum(character))
        return true;
    char plain[16], *in = (char *)bytes, *out = plain;
    size_t room = sizeof plain;
    if (iconv(speller->to_ascii, &in, &size, &out, &room) == (size_t)-1)
        return false;
    for (const char *c = plain; c < out; c++)
        if (*c == '?' || !append(spelling, find_in_any_case(alphabet, (unsigned char)*c)))
            return false;
    return true;
}

bool pp_spell(const pp_speller *speller, const pp_alphabet *alphabet, const char *word, pp_spelling *spelling)
{
    spelling->length = 0;
    spelling->changes = 0;
    bool spelled = true;
    wchar_t character;
    for (int size; *word; word += size) {
        if ((size = decode(word, &character)) < 0)
            return false;
        int letter = find(alphabet, character);
        spelled = spelled && (letter >= 0 ? append(spelling, letter)
                                          : append_substitute(speller, alphabet, word, (size_t)size,
                                                              character, spelling));
    }
    if (!spelled)
        spelling->length = 0;
    return true;
}
