#include "read/phrase.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "curve/slice.h"

/* In heights of a small letter. */
static const double narrowest_gap = 1.2, certain_gap = 4, least_ink = 3, most_ink = 250;
static const double margin_per_height = 60; /* log likelihood, for each height that a gap falls short by */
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

/* Appends the readings of the points from `first` up to `end` as one word, unless they are like none. */
static bool add_word(pp_phrase *phrase, size_t first, size_t end, double *deficit, pp_error *error)
{
    const pp_curve *whole = &phrase->curve;
    pp_curve part = {0};
    if (!pp_reserve(&phrase->readings, &phrase->capacity, (phrase->word_count + 1) * phrase->wanted,
                    sizeof(pp_reading), error) ||
        !pp_curve_slice(&part, whole, first, end - first, error))
        return false;
    pp_curve_trim_air(&part);
    pp_reading *readings = readings_of(phrase, phrase->word_count);
    size_t found;
    bool ok = pp_word_search_run(phrase->search, &part, readings, phrase->wanted, &found, error);
    pp_curve_free(&part);
    memset(readings + found, 0, (phrase->wanted - found) * sizeof *readings);
    *deficit = found ? readings->deficit : INFINITY;
    phrase->word_count += found > 0;
    return ok;
}

/* Appends the best words for the writing between two gaps. */
static bool add_words(pp_phrase *phrase, size_t first, size_t last, int depth, double *deficit,
                      pp_error *error)
{
    const pp_gap *gaps = phrase->gaps.items;
    size_t cut = depth < DEEPEST ? widest_gap(gaps, first, last) : 0, whole = phrase->word_count;
    double margin = cut ? margin_per_height * fmax(certain_gap - gaps[cut].width, 0) : INFINITY;
    bool may_be_one_word = !cut || (margin > 0 && gaps[last].ink - gaps[first].ink < most_ink);
    *deficit = INFINITY;
    if (may_be_one_word && !add_word(phrase, gaps[first].point, gaps[last].point, deficit, error))
        return false;
    if (*deficit <= margin)
        return true;

    size_t parts = phrase->word_count;
    double left, right;
    if (!add_words(phrase, first, cut, depth + 1, &left, error) ||
        !add_words(phrase, cut, last, depth + 1, &right, error))
        return false;
    if (left + right + margin < *deficit) {
        memmove(readings_of(phrase, whole), readings_of(phrase, parts),
                (phrase->word_count - parts) * phrase->wanted * sizeof(pp_reading));
        phrase->word_count -= parts - whole;
        *deficit = left + right + margin;
    } else if (parts > whole) {
        phrase->word_count = parts;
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
        return add_word(phrase, 0, phrase->curve.length, &deficit, error);
    return pp_gaps_find(&phrase->gaps, &phrase->curve, narrowest_gap, error) &&
           add_words(phrase, 0, phrase->gaps.count - 1, 0, &deficit, error);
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
    free(phrase->readings);
    free(phrase->gaps.items);
    pp_curve_free(&phrase->curve);
    *phrase = (pp_phrase){0};
}
