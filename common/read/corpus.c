#include "read/corpus.h"

#include "base/memory.h"

static bool spell_label(pp_corpus *corpus, const pp_speller *speller, const pp_header *header,
                        pp_spelling *spelling, pp_error *error)
{
    const char *label = pp_header_get(header, "label"), *id = pp_header_id(header);
    if (!label)
        return pp_fail(error, "%s: has no label; add a line '#label WORD' to its header", id);
    if (!pp_alphabet_add(&corpus->alphabet, label, error))
        return pp_fail(error, "%s: %s", id, error->message);
    if (!pp_spell(speller, &corpus->alphabet, label, spelling) || spelling->length == 0)
        return pp_fail(error, "%s: the label must have from 1 to %d letters", id, PP_MAX_WORD);
    return true;
}

static bool keep(pp_corpus *corpus, const pp_speller *speller, const pp_header *header, pp_corpus_word *word,
                 pp_error *error)
{
    if (!spell_label(corpus, speller, header, &word->spelling, error) ||
        !pp_reserve(&corpus->words, &corpus->capacity, corpus->count + 1, sizeof *word, error))
        return false;
    corpus->source = pp_word_source(header);
    corpus->words[corpus->count++] = *word;
    word->curve = (pp_curve){0};
    return true;
}

bool pp_corpus_add(pp_corpus *corpus, const pp_speller *speller, const pp_record *record, pp_error *error)
{
    if (pp_header_unusable(&record->header)) {
        corpus->left_out++;
        return true;
    }
    unsigned source = pp_word_source(&record->header);
    if (corpus->count && source != corpus->source)
        return pp_fail(error, "%s: has other channels than the records before it; train on one kind of pen",
                       pp_header_id(&record->header));
    pp_corpus_word word = {0};
    pp_word_frames frames = {0};
    bool ok = pp_word_curve(&word.curve, record, error) &&
              pp_word_frames_add(&frames, &word.curve, source, 1, error);
    word.frame_count = frames.count;
    corpus->left_out += frames.count == 0;
    ok = ok && (frames.count == 0 || keep(corpus, speller, &record->header, &word, error));
    pp_curve_free(&word.curve);
    pp_word_frames_free(&frames);
    return ok;
}

void pp_corpus_free(pp_corpus *corpus)
{
    for (size_t i = 0; i < corpus->count; i++)
        pp_curve_free(&corpus->words[i].curve);
    free(corpus->words);
    *corpus = (pp_corpus){0};
}

/* Each word's frames are shared among its letters by their present lengths, which then become the means. */
void pp_corpus_letter_lengths(const pp_corpus *corpus, double lengths[PP_MAX_LETTERS])
{
    enum { ROUNDS = 20 };
    for (size_t letter = 0; letter < PP_MAX_LETTERS; letter++)
        lengths[letter] = 1;
    for (int round = 0; round < ROUNDS; round++) {
        double frames[PP_MAX_LETTERS] = {0}, uses[PP_MAX_LETTERS] = {0};
        for (const pp_corpus_word *word = corpus->words; word < corpus->words + corpus->count; word++) {
            const uint8_t *letters = word->spelling.letters;
            double expected = 0;
            for (size_t i = 0; i < word->spelling.length; i++)
                expected += lengths[letters[i]];
            for (size_t i = 0; i < word->spelling.length; i++) {
                frames[letters[i]] += (double)word->frame_count * lengths[letters[i]] / expected;
                uses[letters[i]]++;
            }
        }
        for (size_t letter = 0; letter < corpus->alphabet.count; letter++)
            lengths[letter] = frames[letter] / uses[letter];
    }
}
