#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/pool.h"

char *text_slice(const char *text, size_t length)
{
    char *copy = pool_alloc(length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *text_copy(const char *text)
{
    return text ? text_slice(text, strlen(text)) : NULL;
}

static char *convert(const char *text, int (*change)(int))
{
    char *copy = text_copy(text);
    for (char *at = copy; at && *at; at++)
        *at = (char)change((unsigned char)*at);
    return copy;
}

char *text_vformat(const char *format, va_list args)
{
    struct buf text = {0};
    buf_vformat(&text, format, args);
    return text.bytes;
}

char *text_format(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = text_vformat(format, args);
    va_end(args);
    return text;
}

char *text_lower(const char *text)
{
    return convert(text, tolower);
}

char *text_upper(const char *text)
{
    return convert(text, toupper);
}

char *text_trim(const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    return text_slice(text, length);
}

const char *text_shell_quote(const char *text)
{
    return text_format("'%s'", text_replace(text_or(text, ""), "'", "'\\''"));
}

const char *text_or(const char *text, const char *fallback)
{
    return text ? text : fallback;
}

bool text_empty(const char *text)
{
    return !text || !*text;
}

bool text_equal(const char *one, const char *other)
{
    return one == other || (one && other && strcmp(one, other) == 0);
}

bool text_equal_nocase(const char *one, const char *other)
{
    return one == other || (one && other && strcasecmp(one, other) == 0);
}

const char *text_after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return text && strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

const char *text_without_mark(const char *text)
{
    return text_or(text_after(text, BYTE_ORDER_MARK), text);
}

const char *text_after_nocase(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return text && strncasecmp(text, prefix, length) == 0 ? text + length : NULL;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

bool text_is_digits(const char *text)
{
    return *text && !text[strspn(text, "0123456789")];
}

bool text_is_among(const char *text, const char *words)
{
    while (text && !text_empty(words)) {
        size_t length = strcspn(words, " ");
        if (length && strncasecmp(text, words, length) == 0 && !text[length])
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

bool text_matches(const char *text, const char *pattern)
{
    return text && fnmatch(pattern, text, 0) == 0;
}

bool text_to_number(const char *text, int64_t *number)
{
    if (text_empty(text) || isspace((unsigned char)*text))
        return false;
    char *end;
    errno = 0;
    long long value = strtoll(text, &end, 10);
    if (*end || errno)
        return false;
    *number = value;
    return true;
}

const char *text_of_number(int64_t number)
{
    return text_format("%lld", (long long)number);
}

uint64_t number_hash(uint64_t seed, int64_t number)
{
    uint64_t hash = (seed + (uint64_t)number + 1) * 0x9e3779b97f4a7c15U;
    return (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9U;
}

/* FNV-1a, with the final NUL, so that a chain of calls tells "ab","c" from "a","bc". Hashes are stored. */
uint64_t text_hash(uint64_t seed, const char *text)
{
    uint64_t hash = seed ^ 0xcbf29ce484222325U;
    text = text_or(text, "");
    do
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
    while (*text++);
    return hash;
}

const char *text_replace(const char *text, const char *old, const char *new)
{
    struct buf result = {0};
    for (const char *found; (found = strstr(text, old)); text = found + strlen(old)) {
        buf_add_bytes(&result, text, (size_t)(found - text));
        buf_add(&result, new);
    }
    buf_add(&result, text);
    return buf_text(&result);
}
