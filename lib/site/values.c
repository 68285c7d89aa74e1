#include "site/values.h"

#include "base/list_search.h"

static struct setting *find_setting(const struct settings *settings, const char *name)
{
    return list_find(setting, settings, text_equal_nocase(setting->name, name));
}

const char *settings_get(const struct settings *settings, const char *name)
{
    const struct setting *setting = find_setting(settings, name);
    return setting ? setting->value : NULL;
}

void settings_set(struct settings *settings, const char *name, const char *value)
{
    struct setting *setting = find_setting(settings, name);
    if (setting)
        setting->value = value;
    else
        list_add(settings, (struct setting){name, value});
}

void settings_unset(struct settings *settings, const char *name)
{
    const struct setting *setting = find_setting(settings, name);
    if (setting)
        list_remove(settings, (size_t)(setting - settings->items));
}

const char *settings_join(const struct settings *settings, const char *separator)
{
    return text_or(
        list_join(setting, settings, separator, text_format("%s=%s", setting->name, setting->value)), "");
}

int64_t amounts_get(const struct amounts *amounts, const char *name)
{
    const struct amount *amount = list_find(each, amounts, text_equal(each->name, name));
    return amount ? amount->count : 0;
}

void amounts_add(struct amounts *amounts, const char *name, int64_t count)
{
    struct amount *amount = list_find(each, amounts, text_equal(each->name, name));
    if (amount)
        amount->count = sum_of(amount->count, count);
    else
        list_add(amounts, (struct amount){name, count});
}
