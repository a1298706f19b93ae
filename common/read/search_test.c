#include "base/unit.h"

#include <string.h>

#include "learn/hmm.h"
#include "read/search.h"

static pp_error error;
static pp_letter_model model;

/* Loops of random heights, which look like no word in particular. */
static void scribble(pp_curve *curve, uint64_t seed)
{
    require(pp_curve_alloc(curve, 150, 2, &error));
    double height = 1;
    for (size_t i = 0; i < curve->length; i++) {
        if (i % 25 == 0)
            height = 1 + 2 * unit_random(&seed) * unit_random(&seed);
        double phase = 6.2831853 * (double)i / 25;
        pp_curve_channel(curve, 0)[i] = 0.3 * phase + 0.6 * sin(phase);
        pp_curve_channel(curve, 1)[i] = height * (cos(phase) - 1);
    }
}

/* The log likelihood of one word's best path, by the general Viterbi on that word's chain alone. */
static double score_alone(const char *word, const float *scores, size_t frames)
{
    enum { MOST = 64, MOST_FRAMES = 256 };
    static double likelihood[MOST_FRAMES * MOST], work[(MOST_FRAMES + 2) * MOST];
    size_t states[MOST], length = 0, stride = pp_network_outputs(&model.network);
    for (; *word; word++)
        for (size_t letter = 0; letter < model.alphabet.count; letter++)
            for (size_t k = 0;
                 model.alphabet.letters[letter] == (uint32_t)*word && k < pp_letter_states(&model, letter);
                 k++)
                states[length++] = model.first_state[letter] + k;
    require(length > 0 && frames <= MOST_FRAMES);
    pp_hmm_arc arcs[2 * MOST];
    double transition[2 * MOST], start[MOST] = {1}, end[MOST] = {0}, score = 0;
    end[length - 1] = 1;
    for (size_t i = 0; i < 2 * length; i++) {
        arcs[i] = (pp_hmm_arc){(int)(i / 2), (int)((i + 1) / 2)};
        transition[i] = i % 2 ? 1 - model.stay[states[i / 2]] : model.stay[states[i / 2]];
    }
    for (size_t i = 0; i < frames * length; i++)
        likelihood[i] = expf(pp_state_score(&model, scores + i / length * stride, states[i % length]));
    pp_hmm hmm = {frames, length, 2 * length - 1, arcs, transition, 0, likelihood, start, end};
    int path[MOST_FRAMES];
    require(pp_hmm_best_path(&hmm, path, work));
    for (size_t frame = 0; frame < frames; frame++) {
        bool leaves = frame + 1 == frames || path[frame + 1] != path[frame];
        score += log(likelihood[frame * length + path[frame]] * transition[2 * path[frame] + leaves]);
    }
    return score;
}

static void the_tree_search_agrees_with_scoring_each_word(void **state)
{
    (void)state;
    static const char list[] = "el\neel\neels\nelle\nlee\nlull\nmule\nlulled\n";
    enum { WORDS = 8 };
    pp_lexicon lexicon = {0};
    pp_input *input = pp_input_from_memory("list", list, strlen(list), &error);
    require(pp_letter_model_load(&model, NULL, &error) &&
            pp_lexicon_read(&lexicon, input, &model.alphabet, &error));
    pp_word_search *search = pp_word_search_open(&model, &lexicon, &error);
    pp_curve curve = {0};
    pp_word_frames frames = {0};
    pp_network_pass pass = {0};
    for (uint64_t seed = 0; seed < 5; seed++) {
        scribble(&curve, seed);
        pp_reading readings[WORDS];
        size_t found;
        require(pp_word_search_run(search, &curve, readings, WORDS, INFINITY, &found, &error) &&
                found == WORDS);
        frames.count = 0;
        require(pp_word_frames_add(&frames, &curve, PP_READS_INK, 1, &error));
        const float *scores = pp_letter_model_classify(&model, &pass, &frames, &error);
        require(scores);
        double best = score_alone(readings[0].word, scores, frames.count);
        for (size_t i = 1; i < WORDS; i++) {
            double behind = best - score_alone(readings[i].word, scores, frames.count);
            assert_true(behind >= -0.01);
            if (i < 3) /* further down, the beam may have cut a word's best path */
                assert_near(readings[i].deficit - readings[0].deficit, behind, 0.01);
        }
    }
    pp_network_pass_free(&pass);
    pp_word_frames_free(&frames);
    pp_curve_free(&curve);
    pp_word_search_close(search);
    pp_lexicon_free(&lexicon);
    pp_input_close(input);
    pp_letter_model_free(&model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_tree_search_agrees_with_scoring_each_word)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
