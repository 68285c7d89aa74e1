#include "cluster/exported_values.h"

#include <string.h>

#include "base/map.h"

/* Shorter ones, such as 4 or "true", would match ids and ordinary words. */
enum { SHORTEST = 6 };

/* Stands between the words of a command while they are searched as one text. */
#define WORD_BREAK "\x1f"

/* Exported by name, these only say who and where the user is, which a snapshot tells anyway. */
#define PLAIN_VARIABLES "HOME LOGNAME PATH PWD SHELL USER"

struct exported_values {
    struct pool *pool;
    struct strings all;            /* sorted, once they are finished */
    struct map seen, names, heads; /* sets, of hashes and of head_of() */
    bool has_split_value;
};

struct exported_values *exported_values_create(void)
{
    struct exported_values *values = pool_new(struct exported_values);
    values->pool = pool_current();
    return values;
}

/* The first SHORTEST bytes. */
static int64_t head_of(const char *text)
{
    int64_t head = 0;
    memcpy(&head, text, SHORTEST);
    return head;
}

static void add_once(struct exported_values *values, const char *value)
{
    int64_t hash = (int64_t)text_hash(0, value);
    if (strlen(value) < SHORTEST || strstr(HIDDEN_VALUE, value) || map_get(&values->seen, hash))
        return;
    struct pool *earlier = pool_use(values->pool);
    map_set(&values->seen, hash, values);
    map_set(&values->heads, head_of(value), values);
    list_add(&values->all, text_copy(value));
    pool_use(earlier);
}

void exported_values_add(struct exported_values *values, const char *value)
{
    struct strings words = strings_split(value, " \t\n");
    add_once(values, text_trim(value));
    if (words.count > 1) {
        add_once(values, strings_join(&words, WORD_BREAK));
        values->has_split_value = true;
    }
}

void exported_values_add_name(struct exported_values *values, const char *name)
{
    struct pool *earlier = pool_use(values->pool);
    if (!text_is_among(name, PLAIN_VARIABLES))
        map_set(&values->names, (int64_t)text_hash(0, name), values);
    pool_use(earlier);
}

void exported_values_look_in(struct exported_values *values, const struct strings *environment)
{
    for (size_t index = 0; values->names.count && index < environment->count; index++) {
        const char *entry = environment->items[index];
        size_t length = strcspn(entry, "=");
        if (entry[length] && map_get(&values->names, (int64_t)text_hash(0, text_slice(entry, length))))
            exported_values_add(values, entry + length + 1);
    }
}

bool exported_values_finish(struct exported_values *values)
{
    strings_sort(&values->all);
    return values->all.count > 0;
}

/* The place, from 1, of the longest value that `text` starts with; or 0. That is the last one that does not
 * sort after the text, or else it lies within what those two share. */
static size_t longest_at(const struct strings *sorted, const char *text, size_t length)
{
    while (length >= SHORTEST) {
        size_t low = 0, high = sorted->count;
        while (low < high) {
            size_t middle = low + (high - low) / 2;
            const char *value = sorted->items[middle];
            int order = strncmp(value, text, length);
            if (order < 0 || (order == 0 && !value[length]))
                low = middle + 1;
            else
                high = middle;
        }
        if (low == 0)
            break;
        const char *value = sorted->items[low - 1];
        for (length = 0; value[length] && value[length] == text[length];)
            length++;
        if (!value[length])
            return low;
    }
    return 0;
}

void exported_values_mask(const struct exported_values *values, const char **text)
{
    if (!*text)
        return;
    struct buf masked = {0};
    const char *rest = *text, *end = rest + strlen(rest);
    for (const char *at = rest; end - at >= SHORTEST;) {
        size_t place =
            map_get(&values->heads, head_of(at)) ? longest_at(&values->all, at, (size_t)(end - at)) : 0;
        if (!place) {
            at++;
            continue;
        }
        buf_add_bytes(&masked, rest, (size_t)(at - rest));
        /* A path stays absolute. */
        buf_format(&masked, "%s{hidden%zu}", *at == '/' ? "/" : "", place);
        rest = at += strlen(values->all.items[place - 1]);
    }
    if (rest == *text)
        return;
    buf_add(&masked, rest);
    *text = buf_text(&masked);
}

void exported_values_mask_words(const struct exported_values *values, struct strings *words)
{
    if (!values->has_split_value) {
        list_each(word, words)
            exported_values_mask(values, word);
        return;
    }
    const char *line = strings_join(words, WORD_BREAK), *masked = line;
    exported_values_mask(values, &masked);
    if (masked != line)
        *words = strings_fields(masked, *WORD_BREAK);
}
