/* Strings, string lists and a growing buffer. Every result is pool memory. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

#include "base/list.h"

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* A zeroed buffer is empty. It may hold NUL bytes, and always ends in one. */
struct buf {
    char *bytes;
    size_t length;
    size_t capacity;
};

void buf_add(struct buf *buf, const char *text);
void buf_add_bytes(struct buf *buf, const void *bytes, size_t length);
void buf_add_char(struct buf *buf, char letter);
void buf_add_number(struct buf *buf, int64_t number);
void buf_repeat(struct buf *buf, char letter, size_t times);
void buf_format(struct buf *buf, const char *format, ...) PRINTF_LIKE(2);
void buf_vformat(struct buf *buf, const char *format, va_list args) __attribute__((format(printf, 2, 0)));
/* Adds `separator` unless the buffer is empty. */
void buf_separate(struct buf *buf, const char *separator);
void buf_clear(struct buf *buf);
/* Removes its first bytes. */
void buf_drop(struct buf *buf, size_t length);
/* Never NULL. */
const char *buf_text(const struct buf *buf);

/* NULL gives NULL. */
char *text_copy(const char *text);
char *text_slice(const char *text, size_t length);
char *text_format(const char *format, ...) PRINTF_LIKE(1);
char *text_vformat(const char *format, va_list args) __attribute__((format(printf, 1, 0)));
char *text_lower(const char *text);
char *text_upper(const char *text);
char *text_trim(const char *text);
/* Every occurrence. `old` is not empty. */
const char *text_replace(const char *text, const char *old, const char *new);
/* `text` in single quotes, safe as one word of a POSIX shell. */
const char *text_shell_quote(const char *text);
/* `fallback` when `text` is NULL. */
const char *text_or(const char *text, const char *fallback);

/* These three take NULL: it is empty, and equal only to NULL. */
bool text_empty(const char *text);
bool text_equal(const char *one, const char *other);
bool text_equal_nocase(const char *one, const char *other);
/* What follows `prefix`, or NULL if `text` does not start with it. */
const char *text_after(const char *text, const char *prefix);
const char *text_after_nocase(const char *text, const char *prefix);
#define BYTE_ORDER_MARK "\xEF\xBB\xBF" /* some editors put it first in a file */
const char *text_without_mark(const char *text);
bool text_ends_with(const char *text, const char *suffix);
/* One or more, and nothing else. */
bool text_is_digits(const char *text);
/* `words` has blanks between them. Case does not count. */
bool text_is_among(const char *text, const char *words);
/* Shell wildcards. */
bool text_matches(const char *text, const char *pattern);
/* The whole text as a decimal integer with an optional sign; false if it is not one or overflows. */
bool text_to_number(const char *text, int64_t *number);
const char *text_of_number(int64_t number);
uint64_t text_hash(uint64_t seed, const char *text);
uint64_t number_hash(uint64_t seed, int64_t number);

/* Splits at any of `separators` and drops empty pieces. NULL gives an empty list. */
struct strings strings_split(const char *text, const char *separators);
/* Splits at `separator` and keeps empty pieces. */
struct strings strings_fields(const char *text, char separator);
/* Borrows the elements of a NULL-terminated array. */
struct strings strings_from(char *const *array);
/* A NULL-terminated array, as exec wants. */
char **strings_array(const struct strings *list);
const char *strings_join(const struct strings *list, const char *separator);
bool strings_contain(const struct strings *list, const char *text);
bool strings_contain_nocase(const struct strings *list, const char *text);
void strings_add_once(struct strings *list, const char *text);
void strings_sort(struct strings *list);
/* Also drops repeats. */
void strings_sort_unique(struct strings *list);
bool strings_sorted_contain(const struct strings *sorted, const char *text);

/* An environment is a list of NAME=value. */
const char *env_get(const struct strings *env, const char *name);
void env_set(struct strings *env, const char *name, const char *value);
/* Unless it is set. */
void env_set_default(struct strings *env, const char *name, const char *value);
void env_set_number(struct strings *env, const char *name, int64_t value);
void env_unset(struct strings *env, const char *name);

#endif
