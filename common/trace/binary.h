/* The binary twin of a record: the magic, then chunks of a tag, a 32-bit length and a payload. See pen(5). */
#ifndef PP_TRACE_BINARY_H
#define PP_TRACE_BINARY_H

#define PP_BINARY_MAGIC "\x89PEN1\r\n\x1a"

enum { PP_BINARY_MAGIC_SIZE = 8, PP_CHUNK_HEAD_SIZE = 5 };
enum { PP_CHUNK_LINE = 'L', PP_CHUNK_ROWS = 'R' };

#endif
