#include "read/search.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

enum { LANES = PP_MAX_LETTER_STATES };
static const float first_beam = 30, ample_beam = 200, widest_beam = 1000, impossible = -1e30F;
static const float respelling = 8;      /* the handicap of an entry that is not written as it stands */
static const float tokens_per_beam = 6; /* with more tokens than this allows, the beam narrows for a while */

/* A value for each state of one letter. They fill the last lanes, so every letter ends in the same lane. */
typedef struct {
    float lane[LANES];
} lanes;

/* A letter of the tree that paths are in. */
typedef struct {
    lanes score;
    float arriving; /* the score of a path that enters it at the next frame */
    uint32_t node;
} token;

struct pp_word_search {
    const pp_letter_model *model;
    const pp_lexicon *lexicon;
    lanes stay[PP_MAX_LETTERS], leave[PP_MAX_LETTERS]; /* log probabilities */
    size_t first_lane[PP_MAX_LETTERS];
    pp_word_frames frames;
    pp_network_pass pass;
    lanes *emission, *future;            /* frames x letters; the future includes the frame's own emission */
    float best_entry[PP_MAX_FRAMES + 1]; /* the best future of a letter that starts at the frame */
    token *tokens;
    uint32_t *token_of_node; /* its index plus 1, or 0 */
    size_t token_count, token_capacity, emission_capacity, future_capacity;
};

pp_word_search *pp_word_search_open(const pp_letter_model *model, const pp_lexicon *lexicon, pp_error *error)
{
    pp_word_search *search = pp_alloc(1, sizeof *search, error);
    if (!search || !(search->token_of_node = pp_alloc(lexicon->node_count, sizeof(uint32_t), error))) {
        free(search);
        return NULL;
    }
    search->model = model;
    search->lexicon = lexicon;
    for (size_t letter = 0; letter < model->alphabet.count; letter++) {
        size_t first = search->first_lane[letter] = LANES - pp_letter_states(model, letter);
        for (size_t i = first; i < LANES; i++) {
            float stay = model->stay[model->first_state[letter] + i - first];
            search->stay[letter].lane[i] = logf(stay);
            search->leave[letter].lane[i] = logf(1 - stay);
        }
    }
    return search;
}

void pp_word_search_close(pp_word_search *search)
{
    if (!search)
        return;
    pp_word_frames_free(&search->frames);
    pp_network_pass_free(&search->pass);
    free(search->emission);
    free(search->future);
    free(search->tokens);
    free(search->token_of_node);
    free(search);
}

static bool score_frames(pp_word_search *search, pp_error *error)
{
    const pp_letter_model *model = search->model;
    size_t letters = model->alphabet.count, cells = search->frames.count * letters;
    const float *scores = pp_letter_model_classify(model, &search->pass, &search->frames, error);
    if (!scores || !pp_reserve(&search->emission, &search->emission_capacity, cells, sizeof(lanes), error) ||
        !pp_reserve(&search->future, &search->future_capacity, cells, sizeof(lanes), error))
        return false;
    for (size_t frame = 0; frame < search->frames.count; frame++) {
        const float *row = scores + frame * pp_network_outputs(&model->network);
        for (size_t letter = 0; letter < letters; letter++) {
            size_t first = search->first_lane[letter];
            for (size_t i = 0; i < LANES; i++)
                search->emission[frame * letters + letter].lane[i] =
                    i < first ? impossible
                              : pp_state_score(model, row, model->first_state[letter] + i - first);
        }
    }
    return true;
}

static void look_ahead(pp_word_search *search)
{
    size_t letters = search->model->alphabet.count, frames = search->frames.count;
    search->best_entry[frames] = 0;
    for (size_t frame = frames; frame-- > 0;) {
        float best = impossible;
        for (size_t letter = 0; letter < letters; letter++) {
            size_t cell = frame * letters + letter;
            float later[LANES + 1], *future = search->future[cell].lane;
            for (size_t i = 0; i < LANES; i++)
                later[i] = frame + 1 < frames ? search->future[cell + letters].lane[i] : impossible;
            later[LANES] = search->best_entry[frame + 1];
            for (size_t i = 0; i < LANES; i++)
                future[i] =
                    search->emission[cell].lane[i] + PP_MAX(later[i] + search->stay[letter].lane[i],
                                                            later[i + 1] + search->leave[letter].lane[i]);
            best = PP_MAX(best, future[search->first_lane[letter]]);
        }
        search->best_entry[frame] = best;
    }
}

/* Offers a path that has finished the letter `parent` to its children, which would start at `frame`. */
static bool branch(pp_word_search *search, uint32_t parent, float score, size_t frame, float threshold,
                   pp_error *error)
{
    const pp_lexicon_node *nodes = search->lexicon->nodes;
    const lanes *future = search->future + frame * search->model->alphabet.count;
    for (uint32_t child = nodes[parent].child; child; child = nodes[child].sibling) {
        if (score + future[nodes[child].letter].lane[search->first_lane[nodes[child].letter]] < threshold)
            continue;
        if (!search->token_of_node[child]) {
            if (!pp_reserve(&search->tokens, &search->token_capacity, search->token_count + 1, sizeof(token),
                            error))
                return false;
            token *fresh = &search->tokens[search->token_count++];
            for (size_t i = 0; i < LANES; i++)
                fresh->score.lane[i] = impossible;
            fresh->node = child;
            search->token_of_node[child] = (uint32_t)search->token_count;
        }
        search->tokens[search->token_of_node[child] - 1].arriving = score;
    }
    return true;
}

/* Moves a token's paths on to `frame`, and returns the best total that they could still reach. */
static float advance(const pp_word_search *search, token *paths, size_t frame)
{
    size_t letter = search->lexicon->nodes[paths->node].letter;
    size_t cell = frame * search->model->alphabet.count + letter;
    float entering[LANES + 1] = {impossible}, hope = impossible;
    for (size_t i = 0; i < LANES; i++)
        entering[i + 1] = paths->score.lane[i] + search->leave[letter].lane[i];
    entering[search->first_lane[letter]] = paths->arriving;
    paths->arriving = impossible;
    for (size_t i = 0; i < LANES; i++) {
        float before = PP_MAX(paths->score.lane[i] + search->stay[letter].lane[i], entering[i]);
        hope = PP_MAX(hope, before + search->future[cell].lane[i]);
        paths->score.lane[i] = before + search->emission[cell].lane[i];
    }
    return hope;
}

/* Advances all tokens, drops those below the threshold, and returns the best hope. */
static float advance_all(pp_word_search *search, size_t frame, float threshold)
{
    float best = impossible;
    size_t kept = 0;
    for (size_t i = 0; i < search->token_count; i++) {
        token *paths = &search->tokens[i];
        float hope = advance(search, paths, frame);
        best = PP_MAX(best, hope);
        search->token_of_node[paths->node] = hope < threshold ? 0 : (uint32_t)kept + 1;
        if (hope >= threshold)
            search->tokens[kept++] = *paths;
    }
    search->token_count = kept;
    return best;
}

static float leaving_score(const pp_word_search *search, const token *paths)
{
    return paths->score.lane[LANES - 1] +
           search->leave[search->lexicon->nodes[paths->node].letter].lane[LANES - 1];
}

/* Follows the paths that are within the beam of the best, and could still score `least`. */
static bool sweep(pp_word_search *search, float beam, float least, pp_error *error)
{
    while (search->token_count)
        search->token_of_node[search->tokens[--search->token_count].node] = 0;
    float width = beam, threshold = fmaxf(search->best_entry[0] - beam, least);
    size_t crowd = (size_t)(tokens_per_beam * beam);
    if (!branch(search, 0, 0, 0, threshold, error))
        return false;
    for (size_t frame = 0; frame < search->frames.count && search->token_count; frame++) {
        width = search->token_count > crowd ? 0.8F * width : fminf(1.1F * width, beam);
        threshold = fmaxf(advance_all(search, frame, threshold) - width, least);
        for (size_t i = 0, count = search->token_count; frame + 1 < search->frames.count && i < count; i++) {
            float score = leaving_score(search, &search->tokens[i]);
            if (score + search->best_entry[frame + 1] >= threshold &&
                !branch(search, search->tokens[i].node, score, frame + 1, threshold, error))
                return false;
        }
    }
    return true;
}

/* Puts a reading in its place among the `found` so far, if it is good enough. Returns their new number. */
static size_t rank(pp_reading *readings, size_t found, size_t wanted, pp_reading reading)
{
    if (found == wanted && reading.deficit >= readings[found - 1].deficit)
        return found;
    size_t place = found < wanted ? found++ : found - 1;
    for (; place > 0 && readings[place - 1].deficit > reading.deficit; place--)
        readings[place] = readings[place - 1];
    readings[place] = reading;
    return found;
}

/* Keeps the best of the words that paths have finished, in order, and returns how many. */
static size_t collect(const pp_word_search *search, pp_reading *readings, size_t wanted)
{
    const pp_lexicon *lexicon = search->lexicon;
    size_t found = 0;
    for (size_t i = 0; i < search->token_count; i++) {
        float score = leaving_score(search, &search->tokens[i]);
        uint32_t entry = score > impossible / 2 ? lexicon->nodes[search->tokens[i].node].entry : 0;
        for (; entry; entry = lexicon->entries[entry].next) {
            float deficit =
                fmaxf(search->best_entry[0] - score, 0) + (lexicon->entries[entry].changes ? respelling : 0);
            found = rank(readings, found, wanted,
                         (pp_reading){pp_lexicon_word(lexicon, entry), deficit, search->frames.count});
        }
    }
    return found;
}

/* A word that trails the free letters by less than the beam can hardly have had a better one pruned.
 * Otherwise the beam widens, while the words found so far bound the search. */
static bool find_best(pp_word_search *search, pp_reading *readings, size_t wanted, float limit, size_t *found,
                      pp_error *error)
{
    float beam = first_beam, least = fmaxf(search->best_entry[0] - limit, impossible / 2);
    while (beam < widest_beam) {
        if (!sweep(search, beam, least, error))
            return false;
        *found = collect(search, readings, wanted);
        while (*found && readings[*found - 1].deficit > limit)
            --*found;
        if (beam >= limit)
            break;
        if (*found > 0 && *found == wanted) {
            float deficit = readings[wanted - 1].deficit;
            if (deficit < beam || beam >= ample_beam)
                break;
            least = search->best_entry[0] - deficit - 1;
        }
        beam *= 2.7F;
    }
    return true;
}

bool pp_word_search_run(pp_word_search *search, const pp_curve *word, pp_reading *readings, size_t wanted,
                        float limit, size_t *found, pp_error *error)
{
    *found = 0;
    search->frames.count = 0;
    if (!pp_word_frames_add(&search->frames, word, search->model->source, 1, error))
        return false;
    if (search->frames.count == 0)
        return true;
    if (!score_frames(search, error))
        return false;
    look_ahead(search);
    wanted = PP_MIN(wanted, search->lexicon->entry_count - 1);
    return search->best_entry[0] < impossible / 2 || find_best(search, readings, wanted, limit, found, error);
}
