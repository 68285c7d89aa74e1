#include <stdlib.h>
#include <string.h>

#include "base/pool.h"
#include "base/text.h"

struct strings strings_split(const char *text, const char *separators)
{
    struct strings list = {0};
    while (text && *(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        list_add(&list, text_slice(text, length));
        text += length;
    }
    return list;
}

struct strings strings_fields(const char *text, char separator)
{
    struct strings list = {0};
    while (text) {
        const char *end = strchr(text, separator);
        list_add(&list, end ? text_slice(text, (size_t)(end - text)) : text_copy(text));
        text = end ? end + 1 : NULL;
    }
    return list;
}

struct strings strings_from(char *const *array)
{
    struct strings list = {0};
    for (; array && *array; array++)
        list_add(&list, *array);
    return list;
}

char **strings_array(const struct strings *list)
{
    char **array = pool_array(list->count + 1, sizeof(char *));
    for (size_t i = 0; i < list->count; i++)
        array[i] = (char *)list->items[i];
    return array;
}

const char *strings_join(const struct strings *list, const char *separator)
{
    struct buf joined = {0};
    for (size_t i = 0; i < list->count; i++) {
        buf_add(&joined, i ? separator : "");
        buf_add(&joined, list->items[i]);
    }
    return buf_text(&joined);
}

bool strings_contain(const struct strings *list, const char *text)
{
    list_each(item, list)
        if (text_equal(*item, text))
            return true;
    return false;
}

bool strings_contain_nocase(const struct strings *list, const char *text)
{
    list_each(item, list)
        if (text_equal_nocase(*item, text))
            return true;
    return false;
}

void strings_add_once(struct strings *list, const char *text)
{
    if (!strings_contain(list, text))
        list_add(list, text);
}

static int compare_texts(const void *one, const void *other)
{
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

void strings_sort(struct strings *list)
{
    list_sort(list, compare_texts);
}

void strings_sort_unique(struct strings *list)
{
    size_t kept = 0;
    strings_sort(list);
    list_each(text, list)
        if (kept == 0 || !text_equal(list->items[kept - 1], *text))
            list->items[kept++] = *text;
    list->count = kept;
}

bool strings_sorted_contain(const struct strings *sorted, const char *text)
{
    return sorted->count && bsearch(&text, sorted->items, sorted->count, sizeof text, compare_texts);
}

static const char **find_variable(const struct strings *env, const char *name)
{
    size_t length = strlen(name);
    list_each(item, env)
        if (**item == *name && strncmp(*item, name, length) == 0 && (*item)[length] == '=')
            return item;
    return NULL;
}

const char *env_get(const struct strings *env, const char *name)
{
    const char **found = find_variable(env, name);
    return found ? *found + strlen(name) + 1 : NULL;
}

void env_set(struct strings *env, const char *name, const char *value)
{
    const char *entry = text_format("%s=%s", name, text_or(value, ""));
    const char **found = find_variable(env, name);
    if (found)
        *found = entry;
    else
        list_add(env, entry);
}

void env_set_default(struct strings *env, const char *name, const char *value)
{
    if (!find_variable(env, name))
        env_set(env, name, value);
}

void env_set_number(struct strings *env, const char *name, int64_t value)
{
    env_set(env, name, text_of_number(value));
}

void env_unset(struct strings *env, const char *name)
{
    for (const char **found; (found = find_variable(env, name));)
        list_remove(env, (size_t)(found - env->items));
}
