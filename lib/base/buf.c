#include <stdio.h>
#include <string.h>

#include "base/pool.h"
#include "base/text.h"

/* Room for `extra` more bytes and the final NUL. */
static char *reserve(struct buf *buf, size_t extra)
{
    size_t needed = buf->length + extra + 1;
    if (needed > buf->capacity) {
        buf->capacity = needed + (buf->capacity ? buf->capacity : 47);
        buf->bytes = pool_grow(buf->bytes, buf->length, buf->capacity);
    }
    return buf->bytes + buf->length;
}

static void extend(struct buf *buf, size_t length)
{
    buf->length += length;
    buf->bytes[buf->length] = '\0';
}

void buf_add_bytes(struct buf *buf, const void *bytes, size_t length)
{
    char *end = reserve(buf, length);
    if (length)
        memcpy(end, bytes, length);
    extend(buf, length);
}

void buf_add(struct buf *buf, const char *text)
{
    buf_add_bytes(buf, text, text ? strlen(text) : 0);
}

void buf_add_char(struct buf *buf, char letter)
{
    *reserve(buf, 1) = letter;
    extend(buf, 1);
}

/* By hand, because packing a job writes dozens of numbers and printf would dominate a simulation. */
void buf_add_number(struct buf *buf, int64_t number)
{
    char digits[20];
    size_t at = sizeof digits;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do
        digits[--at] = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        digits[--at] = '-';
    buf_add_bytes(buf, digits + at, sizeof digits - at);
}

void buf_repeat(struct buf *buf, char letter, size_t times)
{
    memset(reserve(buf, times), letter, times);
    extend(buf, times);
}

void buf_vformat(struct buf *buf, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    char *end = reserve(buf, 0);
    size_t room = buf->capacity - buf->length;
    int length = vsnprintf(end, room, format, args);
    if (length >= 0 && (size_t)length >= room)
        vsnprintf(reserve(buf, (size_t)length), (size_t)length + 1, format, again);
    extend(buf, length < 0 ? 0 : (size_t)length);
    va_end(again);
}

void buf_format(struct buf *buf, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    buf_vformat(buf, format, args);
    va_end(args);
}

void buf_separate(struct buf *buf, const char *separator)
{
    if (buf->length)
        buf_add(buf, separator);
}

void buf_drop(struct buf *buf, size_t length)
{
    if (length == 0)
        return;
    buf->length -= length;
    memmove(buf->bytes, buf->bytes + length, buf->length + 1);
}

void buf_clear(struct buf *buf)
{
    buf->length = 0;
    if (buf->bytes)
        buf->bytes[0] = '\0';
}

const char *buf_text(const struct buf *buf)
{
    return buf->bytes ? buf->bytes : "";
}
