#include "read/phrase.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

/* In heights of a small letter. */
static const double narrowest_gap = 0.7, certain_gap = 4, least_ink = 3, most_ink = 250;

/* The margin, in log likelihood for each height by which a gap falls short of certain. A record that is too
 * long for one word, or has a certain gap, is running text, where gaps between words are common. */
static const double lone_word_margin = 60, text_margin = 20, lone_word_ink = 150;

enum { DEEPEST = 200 };

static pp_reading *readings_of(const pp_phrase *phrase, size_t word)
{
    return phrase->readings + word * phrase->wanted;
}

/* The widest gap between two others that leaves enough ink on each side, or 0. Of equals, the most central.
 */
static size_t widest_gap(const pp_gap *gaps, size_t first, size_t last)
{
    size_t widest = 0;
    for (size_t i = first + 1; i < last; i++) {
        bool has_ink = gaps[i].ink - gaps[first].ink > least_ink && gaps[last].ink - gaps[i].ink > least_ink;
        double lead = widest ? fmin(gaps[i].width, certain_gap) - fmin(gaps[widest].width, certain_gap) : 1;
        if (has_ink && (lead > 0 || (lead == 0 && 2 * i <= first + last)))
            widest = i;
    }
    return widest;
}

static bool is_running_text(const pp_gaps *gaps)
{
    size_t last = gaps->count - 1, widest = widest_gap(gaps->items, 0, last);
    return gaps->items[last].ink > lone_word_ink || gaps->items[widest].width >= certain_gap;
}

/* Fills in the best readings of a word's points. Its deficit is INFINITY if none is within `limit`. */
static bool read_span(pp_phrase *phrase, pp_phrase_word *word, pp_reading *readings, size_t wanted,
                      double limit, pp_error *error)
{
    pp_curve part = {0};
    size_t found = 0;
    bool ok = pp_curve_slice(&part, &phrase->curve, word->first, word->end - word->first, error);
    pp_curve_trim_air(&part);
    ok = ok && pp_word_search_run(phrase->search, &part, readings, wanted, (float)limit, &found, error);
    pp_curve_free(&part);
    memset(readings + found, 0, (wanted - found) * sizeof *readings);
    word->best = found ? readings[0] : (pp_reading){.deficit = INFINITY};
    return ok;
}

/* If the points read as one word within the limit, that replaces the words from `place` on. */
static bool try_word(pp_phrase *phrase, size_t first, size_t end, size_t place, double limit, double *deficit,
                     pp_error *error)
{
    pp_phrase_word word = {.first = first, .end = end};
    pp_reading best;
    if (!pp_reserve(&phrase->words, &phrase->word_capacity, place + 1, sizeof word, error) ||
        !read_span(phrase, &word, &best, 1, limit, error))
        return false;
    if (word.best.word) {
        phrase->words[place] = word;
        phrase->word_count = place + 1;
        *deficit = word.best.deficit;
    }
    return true;
}

/* Appends the best words for the writing between two gaps. Searching far for one word in what may be several
 * is slow, so it is tried first within the margin alone, and later within what the parts have scored. */
static bool add_words(pp_phrase *phrase, size_t first, size_t last, int depth, double *deficit,
                      pp_error *error)
{
    const pp_gap *gaps = phrase->gaps.items;
    size_t cut = depth < DEEPEST ? widest_gap(gaps, first, last) : 0, place = phrase->word_count;
    size_t from = gaps[first].point, to = gaps[last].point;
    double margin = cut ? phrase->margin * fmax(certain_gap - gaps[cut].width, 0) : INFINITY, left, right;
    bool may_be_one = !cut || (margin > 0 && gaps[last].ink - gaps[first].ink < most_ink);
    *deficit = INFINITY;
    if (may_be_one && !try_word(phrase, from, to, place, margin, deficit, error))
        return false;
    if (!cut || phrase->word_count > place)
        return true;
    if (!add_words(phrase, first, cut, depth + 1, &left, error) ||
        !add_words(phrase, cut, last, depth + 1, &right, error))
        return false;
    *deficit = left + right + margin;
    return !may_be_one || try_word(phrase, from, to, place, *deficit, deficit, error);
}

static bool list_readings(pp_phrase *phrase, pp_error *error)
{
    if (!pp_reserve(&phrase->readings, &phrase->reading_capacity, phrase->word_count * phrase->wanted + 1,
                    sizeof(pp_reading), error))
        return false;
    for (size_t i = 0; i < phrase->word_count; i++) {
        pp_phrase_word word = phrase->words[i];
        pp_reading *readings = readings_of(phrase, i);
        if (phrase->wanted > 1 && !read_span(phrase, &word, readings, phrase->wanted, INFINITY, error))
            return false;
        if (phrase->wanted == 1 || !word.best.word)
            readings[0] = phrase->words[i].best;
    }
    return true;
}

bool pp_phrase_read(pp_phrase *phrase, const pp_record *record, pp_error *error)
{
    phrase->word_count = 0;
    unsigned source = pp_word_source(&record->header);
    if (!pp_word_curve(&phrase->curve, record, error))
        return false;
    if (source != phrase->source)
        return pp_fail(error, "%s: the model was trained on %s; use --train on words from this kind of pen",
                       pp_header_id(&record->header),
                       phrase->source == PP_READS_INK ? "x and y"
                       : source == PP_READS_INK       ? "a sensor pen"
                                                      : "other sensors");
    double deficit;
    if (phrase->one_word || source != PP_READS_INK)
        return try_word(phrase, 0, phrase->curve.length, 0, INFINITY, &deficit, error) &&
               list_readings(phrase, error);
    if (!pp_gaps_find(&phrase->gaps, &phrase->curve, narrowest_gap, error))
        return false;
    phrase->margin = is_running_text(&phrase->gaps) ? text_margin : lone_word_margin;
    return add_words(phrase, 0, phrase->gaps.count - 1, 0, &deficit, error) && list_readings(phrase, error);
}

static void print_line(const pp_phrase *phrase, const char *id, size_t changed, const pp_reading *change,
                       FILE *stream)
{
    double deficit = 0, frames = 0;
    fputs(id, stream);
    for (size_t word = 0; word < phrase->word_count; word++) {
        const pp_reading *reading = word == changed ? change : readings_of(phrase, word);
        fprintf(stream, "%c%s", word ? ' ' : '\t', reading->word);
        deficit += reading->deficit;
        frames += (double)reading->frames;
    }
    fprintf(stream, "\t%.3f\n", deficit / frames);
}

void pp_phrase_print(pp_phrase *phrase, const char *id, FILE *stream)
{
    print_line(phrase, id, 0, phrase->readings, stream);
    for (size_t line = 1; line < phrase->wanted; line++) {
        size_t changed = 0;
        double least = INFINITY;
        for (size_t word = 0; word < phrase->word_count; word++) {
            const pp_reading *own = readings_of(phrase, word);
            if (own[1].word && own[1].deficit - own[0].deficit < least) {
                least = own[1].deficit - own[0].deficit;
                changed = word;
            }
        }
        if (isinf(least))
            return;
        pp_reading *own = readings_of(phrase, changed);
        print_line(phrase, id, changed, own + 1, stream);
        memmove(own + 1, own + 2, (phrase->wanted - 2) * sizeof *own);
        own[phrase->wanted - 1].word = NULL;
    }
}

void pp_phrase_free(pp_phrase *phrase)
{
    free(phrase->words);
    free(phrase->readings);
    free(phrase->gaps.items);
    pp_curve_free(&phrase->curve);
    *phrase = (pp_phrase){0};
}
