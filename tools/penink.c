#include "cli/stream.h"
#include "ink/decode.h"
#include "ink/train.h"

static const char *model_path, *output_path;
static bool training;

static const pp_option options[] = {
    {"model", 'm', "FILE", "use this model instead of the built-in one", .text = &model_path},
    {"train", .flag = &training, .help = "fit a model to the records, and write it instead"},
    {"output", 'o', "FILE", "where --train writes the model", .text = &output_path},
    {0},
};

static const cli_tool tool = {
    "penink", "[OPTION...] [FILE...]", "Decide from the ink evidence when the pen was on the paper.",
    options,  .writes_records = true,  .drains = true};

static bool begin(void *decoder, pp_header *header, pp_error *error)
{
    return pp_ink_begin(decoder, header, error);
}

static bool settle(void *decoder, pp_record *pending, bool at_end, size_t *settled, pp_error *error)
{
    return pp_ink_settle(decoder, pending, at_end, settled, error);
}

static void train(cli_operands operands)
{
    if (model_path)
        cli_die("--train makes a model and --model reads one; name the new model with -o");
    if (!output_path)
        cli_refuse_terminal("a model");
    pp_error error;
    static pp_records records;
    pp_ink_model model;
    cli_check(pp_read_all(operands.paths, operands.count, &records, &error), &error);
    cli_check(pp_ink_train(&model, &records, &error), &error);
    pp_records_free(&records);
    pp_output *output = cli_output(output_path, 0);
    cli_check(pp_ink_model_write(&model, output->stream, &error), &error);
    cli_commit(output);
}

int main(int argc, char **argv)
{
    cli_operands operands = cli_start(&tool, argc, argv);
    if (training) {
        train(operands);
        return cli_finish();
    }
    if (output_path)
        cli_die("-o names the model of --train; redirect the output to save a trajectory");
    pp_error error;
    static pp_ink_decoder decoder;
    cli_check(pp_ink_model_load(&decoder.model, model_path, &error), &error);
    cli_stream(operands, &(cli_stage){begin, settle, &decoder});
    pp_ink_decoder_free(&decoder);
    return cli_finish();
}
