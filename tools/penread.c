#include <unistd.h>

#include "base/memory.h"
#include "cli/cli.h"
#include "read/phrase.h"
#include "read/train.h"

enum { MAX_BEST = 1000, LEAST_PRESENTATIONS = 6000 };
static const char system_lexicon[] = "/usr/share/dict/words";

static const char *model_path, *lexicon_path, *output_path;
static bool training, one_word;
static int best = 1, passes, seed = 1;
static pp_letter_model model;

static const pp_option options[] = {
    {"lexicon", 'l', "FILE", "the possible words, one a line; else /usr/share/dict/words",
     .text = &lexicon_path},
    {"best", 'n', "N", "print the N best readings of each record", .integer = &best, .min = 1,
     .max = MAX_BEST},
    {"one-word", .flag = &one_word, .help = "never read a record as several words"},
    {"model", 'm', "FILE", "use this model instead of the built-in one", .text = &model_path},
    {"train", .flag = &training, .help = "fit a model to records that have a #label, and write it"},
    {"output", 'o', "FILE", "where --train writes the model", .text = &output_path},
    {"passes", 0, "N", "how often --train goes through the words; else 12, or more if they are few",
     .integer = &passes, .min = 1, .max = 100000},
    {"seed", 0, "N", "for the random choices of --train", .integer = &seed, .min = 1, .max = 1e9},
    {0},
};

static const cli_tool tool = {"penread", "[OPTION...] [FILE...]", "Read handwriting as words of a lexicon.",
                              options, .drains = true};

static void show_progress(double share_done)
{
    cli_progress("training, %.0f%%", 100 * share_done);
}

static void train(pp_reader *reader, pp_record *record)
{
    if (model_path || lexicon_path)
        cli_die("--train takes neither --model nor --lexicon; name the new model with -o");
    if (!output_path)
        cli_refuse_terminal("a model");
    pp_output *output = cli_output(output_path, 0);
    pp_error error;
    pp_speller speller;
    pp_corpus corpus = {0};
    cli_check(pp_speller_open(&speller, &error), &error);
    while (cli_more(pp_read_record(reader, record, &error), &error))
        cli_check(pp_corpus_add(&corpus, &speller, record, &error), &error);
    pp_speller_close(&speller);
    size_t presentations = passes ? passes * corpus.count : PP_MAX(12 * corpus.count, LEAST_PRESENTATIONS);
    pp_letter_training how = {presentations, (unsigned long)seed, show_progress};
    cli_check(pp_letter_model_train(&model, &corpus, &how, &error), &error);
    cli_check(pp_letter_model_write(&model, output->stream, &error), &error);
    cli_commit(output);
    if (corpus.left_out)
        cli_warn("left out %zu records that are unusable or hold no word", corpus.left_out);
    pp_corpus_free(&corpus);
}

static void load_lexicon(pp_lexicon *lexicon)
{
    if (!lexicon_path && access(system_lexicon, R_OK) != 0)
        cli_die("there is no %s; give --lexicon, or install a word list such as wamerican", system_lexicon);
    pp_error error;
    pp_input *input = pp_input_open(lexicon_path ? lexicon_path : system_lexicon, &error);
    cli_check(input && pp_lexicon_read(lexicon, input, &model.alphabet, &error), &error);
    if (lexicon->left_out)
        cli_warn("%s:%ld: left out this word and %zu more, which the model's letters cannot spell",
                 pp_input_name(input), lexicon->first_left_out_at, lexicon->left_out - 1);
    pp_input_close(input);
}

static void read_record(pp_phrase *phrase, const pp_record *record)
{
    const char *id = pp_header_id(&record->header), *unusable = pp_header_unusable(&record->header);
    pp_error error;
    if (!unusable)
        cli_check(pp_phrase_read(phrase, record, &error), &error);
    if (!unusable && phrase->word_count) {
        pp_phrase_print(phrase, id, stdout);
        return;
    }
    printf("%s\t\tnan\n", id);
    cli_warn("%s: %s", id,
             unusable ? unusable : "the ink is like no word of the lexicon; check it with penplot");
    cli_note_status(CLI_UNUSABLE);
}

static void read_words(pp_reader *reader, pp_record *record)
{
    if (output_path || passes)
        cli_die("-o and --passes go with --train; redirect the output to save the words");
    pp_error error;
    pp_lexicon lexicon = {0};
    cli_check(pp_letter_model_load(&model, model_path, &error), &error);
    load_lexicon(&lexicon);
    pp_word_search *search = pp_word_search_open(&model, &lexicon, &error);
    cli_check(search, &error);
    pp_phrase phrase = {
        .search = search, .source = model.source, .wanted = (size_t)best, .one_word = one_word};
    for (long count = 1; cli_more(pp_read_record(reader, record, &error), &error); count++) {
        read_record(&phrase, record);
        cli_progress("%ld records", count);
    }
    pp_phrase_free(&phrase);
    pp_word_search_close(search);
    pp_lexicon_free(&lexicon);
}

int main(int argc, char **argv)
{
    pp_reader *reader = cli_reader(cli_start(&tool, argc, argv));
    pp_record record = {0};
    (training ? train : read_words)(reader, &record);
    pp_record_free(&record);
    pp_reader_close(reader);
    pp_letter_model_free(&model);
    return cli_finish();
}
