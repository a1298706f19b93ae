#include "base/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include "base/memory.h"

enum { LEVEL = 4, MEMORY_LEVEL = 8, GZIP_WINDOW = 16 + MAX_WBITS, LONGEST_PIECE = 1 << 30 };

bool pp_write_gzip(FILE *stream, const void *bytes, size_t size, pp_error *error)
{
    z_stream z = {.next_in = bytes};
    if (deflateInit2(&z, LEVEL, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        return pp_fail(error, "out of memory");
    int status;
    do {
        unsigned char packed[1 << 15];
        size_t left = size - z.total_in;
        z.avail_in = (uInt)PP_MIN(left, (size_t)LONGEST_PIECE);
        z.next_out = packed;
        z.avail_out = sizeof packed;
        status = deflate(&z, left <= LONGEST_PIECE ? Z_FINISH : Z_NO_FLUSH);
        fwrite(packed, 1, sizeof packed - z.avail_out, stream);
    } while (status == Z_OK);
    deflateEnd(&z);
    return true;
}
