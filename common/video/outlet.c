#define _GNU_SOURCE /* vmsplice, F_SETPIPE_SZ, MADV_HUGEPAGE */
#include "video/outlet.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>

#include "base/memory.h"

/* A block is one huge page. A piece is sent while it is still in the cache. */
enum { BLOCK_SIZE = 2 << 20, PIECE_SIZE = 256 << 10, PIPE_SIZE = 1 << 20 };

void pp_outlet_open(pp_outlet *outlet, FILE *stream)
{
    int descriptor = fileno(stream), pipe_size = fcntl(descriptor, F_GETPIPE_SZ);
    if (pipe_size > 0 && pipe_size < PIPE_SIZE)
        fcntl(descriptor, F_SETPIPE_SZ, PIPE_SIZE);
    *outlet = (pp_outlet){.stream = stream, .splices = pipe_size > 0};
}

void pp_outlet_close(pp_outlet *outlet)
{
    int cause = errno;
    if (outlet->mapping)
        munmap(outlet->mapping, 2 * (size_t)BLOCK_SIZE);
    *outlet = (pp_outlet){.stream = outlet->stream, .splices = outlet->splices};
    errno = cause;
}

static bool renew_block(pp_outlet *outlet)
{
    pp_outlet_close(outlet);
    char *mapping =
        mmap(NULL, 2 * (size_t)BLOCK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return false;
    outlet->mapping = mapping;
    outlet->block = mapping + -(uintptr_t)mapping % BLOCK_SIZE;
    if (outlet->splices)
        madvise(outlet->block, BLOCK_SIZE, MADV_HUGEPAGE);
    return true;
}

bool pp_outlet_flush(pp_outlet *outlet)
{
    while (outlet->splices && outlet->sent < outlet->filled) {
        struct iovec piece = {outlet->block + outlet->sent, outlet->filled - outlet->sent};
        ssize_t count = vmsplice(fileno(outlet->stream), &piece, 1, 0);
        if (count > 0)
            outlet->sent += (size_t)count;
        else if (errno == EPIPE)
            return false;
        else if (errno != EINTR)
            outlet->splices = false; /* some sandboxes forbid the call */
    }
    size_t size = outlet->filled - outlet->sent;
    outlet->filled = outlet->sent;
    return !size || (fwrite(outlet->block + outlet->sent, 1, size, outlet->stream) == size &&
                     fflush(outlet->stream) == 0);
}

bool pp_outlet_write(pp_outlet *outlet, const void *bytes, size_t size)
{
    for (const char *next = bytes; size;) {
        if ((!outlet->block || outlet->sent == BLOCK_SIZE) && !renew_block(outlet))
            return false;
        size_t end = PP_MIN(outlet->sent + PIECE_SIZE, (size_t)BLOCK_SIZE),
               count = PP_MIN(size, end - outlet->filled);
        memcpy(outlet->block + outlet->filled, next, count);
        outlet->filled += count;
        next += count;
        size -= count;
        if (outlet->filled == end && !pp_outlet_flush(outlet))
            return false;
    }
    return true;
}
