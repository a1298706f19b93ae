#include "read/lexicon.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"

/* A new child goes first, where the next word of a sorted list finds it at once. */
static uint32_t child_of(pp_lexicon *lexicon, uint32_t parent, uint8_t letter)
{
    pp_lexicon_node *nodes = lexicon->nodes;
    for (uint32_t child = nodes[parent].child; child; child = nodes[child].sibling)
        if (nodes[child].letter == letter)
            return child;
    nodes[lexicon->node_count] = (pp_lexicon_node){.sibling = nodes[parent].child, .letter = letter};
    return nodes[parent].child = (uint32_t)lexicon->node_count++;
}

static bool make_room(pp_lexicon *lexicon, size_t nodes, size_t text, pp_error *error)
{
    return pp_reserve(&lexicon->nodes, &lexicon->node_capacity, lexicon->node_count + nodes,
                      sizeof *lexicon->nodes, error) &&
           pp_reserve(&lexicon->entries, &lexicon->entry_capacity, lexicon->entry_count + 1,
                      sizeof *lexicon->entries, error) &&
           pp_reserve(&lexicon->text, &lexicon->text_capacity, lexicon->text_size + text, 1, error);
}

static bool add_word(pp_lexicon *lexicon, const char *word, const pp_spelling *spelling, pp_error *error)
{
    size_t size = strlen(word) + 1;
    if (!make_room(lexicon, spelling->length, size, error))
        return false;
    uint32_t node = 0;
    for (size_t i = 0; i < spelling->length; i++)
        node = child_of(lexicon, node, spelling->letters[i]);
    uint32_t *link = &lexicon->nodes[node].entry;
    for (; *link && lexicon->entries[*link].changes <= spelling->changes;
         link = &lexicon->entries[*link].next)
        if (strcmp(pp_lexicon_word(lexicon, *link), word) == 0)
            return true;
    lexicon->entries[lexicon->entry_count] = (pp_lexicon_entry){lexicon->text_size, *link, spelling->changes};
    *link = (uint32_t)lexicon->entry_count++;
    memcpy(lexicon->text + lexicon->text_size, word, size);
    lexicon->text_size += size;
    return true;
}

static bool read_words(pp_lexicon *lexicon, pp_input *input, const pp_speller *speller,
                       const pp_alphabet *alphabet, pp_error *error)
{
    char *line;
    pp_next next;
    while ((next = pp_input_line(input, &line, error)) == PP_ITEM) {
        char *word = pp_trim(line);
        word[strcspn(word, "\t")] = '\0';
        pp_blank_controls(word);
        if (!*word || *word == '#')
            continue;
        pp_spelling spelling;
        if (!pp_spell(speller, alphabet, word, &spelling))
            return pp_fail(error, "%s:%ld: the word is not UTF-8; convert the file with iconv",
                           pp_input_name(input), pp_input_line_number(input));
        if (lexicon->entry_count > PP_MAX_LEXICON)
            return pp_fail(error, "%s: has more than the limit of %d words; use a shorter list",
                           pp_input_name(input), PP_MAX_LEXICON);
        if (spelling.length == 0 && lexicon->left_out++ == 0)
            lexicon->first_left_out_at = pp_input_line_number(input);
        if (spelling.length && !add_word(lexicon, word, &spelling, error))
            return false;
    }
    return next == PP_END;
}

bool pp_lexicon_read(pp_lexicon *lexicon, pp_input *input, const pp_alphabet *alphabet, pp_error *error)
{
    if (!make_room(lexicon, 1, 1, error))
        return false;
    lexicon->nodes[0] = (pp_lexicon_node){0};
    lexicon->node_count = lexicon->entry_count = 1;
    pp_speller speller;
    bool ok = pp_speller_open(&speller, error) && read_words(lexicon, input, &speller, alphabet, error);
    pp_speller_close(&speller);
    if (ok && lexicon->entry_count == 1)
        return pp_fail(error, "%s: has no word in the model's letters; give a list with one word a line",
                       pp_input_name(input));
    return ok;
}

void pp_lexicon_free(pp_lexicon *lexicon)
{
    free(lexicon->nodes);
    free(lexicon->entries);
    free(lexicon->text);
    *lexicon = (pp_lexicon){0};
}
