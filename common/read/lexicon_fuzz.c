#include <string.h>

#include "base/fuzz.h"
#include "read/lexicon.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const pp_alphabet alphabet = {7, {'a', 'b', 'e', 'n', 's', 0xe9, 0x674e}};
    pp_input *input = fuzz_input(data, size);
    pp_lexicon lexicon = {0};
    pp_error error;
    if (pp_lexicon_read(&lexicon, input, &alphabet, &error))
        for (uint32_t entry = 1; entry < lexicon.entry_count; entry++)
            fuzz_require(!strpbrk(pp_lexicon_word(&lexicon, entry), "\t\r\n"));
    pp_lexicon_free(&lexicon);
    pp_input_close(input);
    return 0;
}
