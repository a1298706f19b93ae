#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/memory.h"
#include "base/text.h"

enum {
    BUFFER_SIZE = 2 * PP_MAX_LINE + 16,
    SMALL_READ = 4096,
    FREE_INFLATION = 64 << 20,
    MAX_INFLATION_RATIO = 200
};

struct pp_input {
    char *name;
    int descriptor; /* -1 for memory */
    const unsigned char *memory;
    size_t memory_left;
    bool may_wait;
    uint64_t file_size; /* 0 if it is not known */
    void (*before_wait)(void *);
    void *context;

    bool sniffed, inside_member;
    unsigned char *packed; /* set for gzip */
    z_stream inflater;
    uint64_t packed_total, inflated_total;

    unsigned char *buffer; /* BUFFER_SIZE bytes and a NUL after the last */
    size_t start, end;
    bool at_end, after_cr;
    long line_number;
};

static pp_input *create(const char *name, pp_error *error)
{
    pp_input *input = pp_alloc(1, sizeof *input, error);
    if (!input)
        return NULL;
    input->descriptor = -1;
    input->name = pp_format(error, "%s", name);
    input->buffer = pp_alloc(BUFFER_SIZE + 1, 1, error);
    if (input->name && input->buffer)
        return input;
    pp_input_close(input);
    return NULL;
}

pp_input *pp_input_open(const char *path, pp_error *error)
{
    bool standard = !path || strcmp(path, "-") == 0;
    pp_input *input = create(standard ? "stdin" : path, error);
    if (!input)
        return NULL;
    input->descriptor = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (input->descriptor >= 0) {
        input->may_wait = fstat(input->descriptor, &status) != 0 || !S_ISREG(status.st_mode);
        input->file_size = input->may_wait ? 0 : (uint64_t)status.st_size;
        return input;
    }
    pp_error_set(error, "%s: cannot open: %s; check the name", input->name, strerror(errno));
    pp_input_close(input);
    return NULL;
}

pp_input *pp_input_from_memory(const char *name, const void *bytes, size_t size, pp_error *error)
{
    pp_input *input = create(name, error);
    if (input) {
        input->memory = bytes;
        input->memory_left = size;
    }
    return input;
}

void pp_input_close(pp_input *input)
{
    if (!input)
        return;
    if (input->descriptor >= 0)
        close(input->descriptor);
    if (input->packed)
        inflateEnd(&input->inflater);
    free(input->packed);
    free(input->buffer);
    free(input->name);
    free(input);
}

const char *pp_input_name(const pp_input *input)
{
    return input->name;
}

long pp_input_line_number(const pp_input *input)
{
    return input->line_number;
}

void pp_input_before_wait(pp_input *input, void (*call)(void *), void *context)
{
    input->before_wait = call;
    input->context = context;
}

static ssize_t read_raw(pp_input *input, unsigned char *bytes, size_t size, pp_error *error)
{
    if (input->descriptor < 0) {
        size = PP_MIN(size, input->memory_left);
        if (size) {
            memcpy(bytes, input->memory, size);
            input->memory += size;
            input->memory_left -= size;
        }
        return (ssize_t)size;
    }
    if (input->before_wait && input->may_wait)
        input->before_wait(input->context);
    ssize_t count;
    do
        count = read(input->descriptor, bytes, size);
    while (count < 0 && errno == EINTR);
    if (count < 0)
        pp_error_set(error, "%s: cannot read: %s", input->name, strerror(errno));
    return count;
}

static ssize_t read_inflated(pp_input *input, unsigned char *bytes, size_t size, pp_error *error)
{
    z_stream *z = &input->inflater;
    z->next_out = bytes;
    z->avail_out = (uInt)PP_MIN(size, (size_t)1 << 24);
    for (;;) {
        uInt offered = z->avail_in;
        int status = inflate(z, Z_SYNC_FLUSH);
        input->packed_total += offered - z->avail_in;
        input->inside_member |= offered > 0;
        if (status == Z_STREAM_END) {
            input->inside_member = false;
            inflateReset(z);
        } else if (status != Z_OK && status != Z_BUF_ERROR) {
            return pp_fail_next(error, "%s: the gzip data is damaged; get a whole copy", input->name);
        }
        if (z->next_out > bytes)
            break;
        if (z->avail_in)
            continue;
        ssize_t count = read_raw(input, input->packed, BUFFER_SIZE, error);
        if (count == 0 && input->inside_member)
            return pp_fail_next(error, "%s: the gzip data was cut short; get a whole copy", input->name);
        if (count <= 0)
            return count;
        z->next_in = input->packed;
        z->avail_in = (uInt)count;
    }
    input->inflated_total += (size_t)(z->next_out - bytes);
    if (input->inflated_total > FREE_INFLATION + input->packed_total * MAX_INFLATION_RATIO)
        return pp_fail_next(error,
                            "%s: inflates over %d times, which is past the limit; if you trust it, use zcat",
                            input->name, MAX_INFLATION_RATIO);
    return z->next_out - bytes;
}

/* Returns what one read gives. The first byte, 0x1f, is enough to tell gzip from every format here. */
static ssize_t read_some(pp_input *input, unsigned char *bytes, size_t size, pp_error *error)
{
    if (input->packed)
        return read_inflated(input, bytes, size, error);
    if (input->sniffed)
        return read_raw(input, bytes, size, error);
    input->sniffed = true;
    ssize_t count = read_raw(input, bytes, PP_MIN(size, (size_t)BUFFER_SIZE), error);
    if (count <= 0 || bytes[0] != 0x1f)
        return count;
    input->packed = pp_alloc(BUFFER_SIZE, 1, error);
    if (!input->packed || inflateInit2(&input->inflater, 16 + MAX_WBITS) != Z_OK)
        return pp_fail_next(error, "%s: out of memory", input->name);
    input->inflater.next_in = memcpy(input->packed, bytes, (size_t)count);
    input->inflater.avail_in = (uInt)count;
    return read_inflated(input, bytes, size, error);
}

static bool refill(pp_input *input, size_t most, pp_error *error)
{
    memmove(input->buffer, input->buffer + input->start, input->end - input->start);
    input->end -= input->start;
    input->start = 0;
    ssize_t count =
        read_some(input, input->buffer + input->end, PP_MIN(most, BUFFER_SIZE - input->end), error);
    input->end += count > 0 ? (size_t)count : 0;
    input->buffer[input->end] = 0;
    input->at_end = count == 0;
    return count >= 0;
}

ssize_t pp_input_peek(pp_input *input, size_t wanted, const unsigned char **bytes, pp_error *error)
{
    /* Small reads, so that a frame behind a short header line is not copied twice. */
    while (input->end - input->start < wanted && !input->at_end)
        if (!refill(input, PP_MAX(wanted, (size_t)SMALL_READ), error))
            return -1;
    *bytes = input->buffer + input->start;
    return (ssize_t)(input->end - input->start);
}

void pp_input_skip(pp_input *input, size_t count)
{
    input->start += count;
    input->after_cr = false;
}

ssize_t pp_input_read(pp_input *input, void *bytes, size_t size, pp_error *error)
{
    size_t done = PP_MIN(size, input->end - input->start);
    memcpy(bytes, input->buffer + input->start, done);
    pp_input_skip(input, done);
    while (done < size && !input->at_end) {
        ssize_t count = read_some(input, (unsigned char *)bytes + done, size - done, error);
        if (count < 0)
            return -1;
        input->at_end = count == 0;
        done += (size_t)count;
    }
    return (ssize_t)done;
}

pp_next pp_input_line(pp_input *input, char **line, pp_error *error)
{
    for (;;) {
        if (input->after_cr && input->start < input->end)
            pp_input_skip(input, input->buffer[input->start] == '\n');
        char *text = (char *)input->buffer + input->start;
        size_t length = strcspn(text, "\r\n"), available = input->end - input->start;
        if (length < available && !text[length])
            return pp_fail_next(error,
                                "%s:%ld: this is binary data or UTF-16, not plain text; give UTF-8 text",
                                input->name, input->line_number + 1);
        if (length > PP_MAX_LINE)
            return pp_fail_next(error,
                                "%s:%ld: the line is longer than the limit of %d bytes; check the file",
                                input->name, input->line_number + 1, PP_MAX_LINE);
        if (length == available && !input->at_end) {
            if (!refill(input, BUFFER_SIZE, error))
                return PP_FAILED;
            continue;
        }
        if (available == 0)
            return PP_END;
        pp_input_skip(input, PP_MIN(length + 1, available));
        input->after_cr = text[length] == '\r';
        if (input->after_cr && input->buffer[input->start] == '\n')
            pp_input_skip(input, 1);
        text[length] = 0;
        input->line_number++;
        *line = text + pp_byte_order_mark(text);
        return PP_ITEM;
    }
}

char *pp_input_read_all(pp_input *input, size_t limit, size_t *size, pp_error *error)
{
    char *bytes = NULL;
    size_t capacity = 0;
    *size = 0;
    while (pp_reserve(&bytes, &capacity, *size + PP_MAX_LINE + 1, 1, error)) {
        ssize_t count = pp_input_read(input, bytes + *size, PP_MAX_LINE, error);
        if (count < 0)
            break;
        *size += (size_t)count;
        if (*size > limit || input->file_size > limit) {
            pp_error_set(error, "%s: is larger than the limit of %zu bytes; split it", input->name, limit);
            break;
        }
        if (count < PP_MAX_LINE) {
            bytes[*size] = 0;
            return bytes;
        }
    }
    free(bytes);
    return NULL;
}
