#include "site/gres_keys.h"

#include <inttypes.h>

#include "base/list_search.h"

/* So that those of many nodes can be summed. */
static const int64_t largest_count = INT64_C(1) << 53;

/* ---- Gres ---- */

/* NAME[:TYPE][:no_consume][:COUNT] */
static bool read_gres(const char *text, struct gres *gres)
{
    struct strings fields = strings_fields(text, ':');

    *gres = (struct gres){.name = fields.items[0], .count = 1};
    if (fields.count > 1 && gres_count_parse(fields.items[fields.count - 1], &gres->count))
        fields.count--;
    gres->no_consume = fields.count > 1 && text_equal_nocase(fields.items[fields.count - 1], "no_consume");
    fields.count -= gres->no_consume;
    if (fields.count > 1)
        gres->type = fields.items[1];
    return fields.count <= 2 && *gres->name && (!gres->type || (*gres->type && *gres->type != '-')) &&
           gres->count <= largest_count;
}

static bool parse_gres(const struct key_row *row, const char *value, void *item)
{
    struct strings pieces = strings_split(value, ", ");
    struct gres_list list = {0};

    list_each(piece, &pieces) {
        struct gres gres;
        if (!read_gres(*piece, &gres))
            return false;
        list_add(&list, gres);
    }
    *(struct gres_list *)key_member(row, item) = list;
    return true;
}

static const char *print_gres(const struct key_row *row, const void *item)
{
    const struct gres_list *list = key_member(row, item);

    return text_or(
        list_join(gres, list, ",",
                  text_format("%s%s:%s", gres_label(gres->name, gres->type),
                              gres->no_consume ? ":no_consume" : "", gres_count_text(gres->count))),
        "");
}

const struct key_type key_gres = {"a list of NAME[:TYPE][:no_consume][:COUNT]", parse_gres, print_gres};

/* ---- What gres.conf adds: "gpu:a100,amd_gpu_env,socket=0,socket=1 nic,file=0,file=1" ---- */

static const struct flag_name {
    const char *word;
    enum gres_trait flag;
} flag_names[] = {
    {"explicit", GRES_EXPLICIT},         {"one_sharing", GRES_ONE_SHARING}, {"all_sharing", GRES_ALL_SHARING},
    {"nvidia_gpu_env", GRES_NVIDIA_ENV}, {"amd_gpu_env", GRES_AMD_ENV},     {"intel_gpu_env", GRES_INTEL_ENV},
    {"opencl_env", GRES_OPENCL_ENV},     {"located", GRES_LOCATED},
};

unsigned gres_flag_named(const char *word)
{
    const struct flag_name *name = table_find(each, flag_names, text_equal_nocase(word, each->word));
    return name ? name->flag : 0;
}

static bool read_setup_word(const char *word, struct gres_setup *setup)
{
    const char *socket = text_after(word, "socket="),
               *number_text = text_or(socket, text_after(word, "file="));
    int64_t number;

    setup->flags |= gres_flag_named(word);
    if (!number_text || !key_read_count(number_text, &number))
        return gres_flag_named(word) != 0;
    struct numbers *numbers = socket ? &setup->sockets : &setup->files;
    list_add(numbers, number);
    return true;
}

static bool parse_setups(const struct key_row *row, const char *value, void *item)
{
    struct strings entries = strings_split(value, " ");
    struct gres_setups setups = {0};

    list_each(entry, &entries) {
        struct strings words = strings_fields(*entry, ','), kind = strings_fields(words.items[0], ':');
        struct gres_setup setup = {kind.items[0], kind.count > 1 ? kind.items[1] : NULL};
        if (!*setup.name || kind.count > 2)
            return false;
        for (size_t index = 1; index < words.count; index++)
            if (!read_setup_word(words.items[index], &setup))
                return false;
        list_add(&setups, setup);
    }
    *(struct gres_setups *)key_member(row, item) = setups;
    return true;
}

static const char *setup_text(const struct gres_setup *setup)
{
    struct buf text = {0};

    buf_add(&text, gres_label(setup->name, setup->type));
    for (const struct flag_name *name = flag_names; name < flag_names + COUNT_OF(flag_names); name++)
        if (setup->flags & name->flag)
            buf_format(&text, ",%s", name->word);
    list_each(socket, &setup->sockets)
        buf_format(&text, ",socket=%" PRId64, *socket);
    list_each(file, &setup->files)
        buf_format(&text, ",file=%" PRId64, *file);
    return buf_text(&text);
}

static const char *print_setups(const struct key_row *row, const void *item)
{
    const struct gres_setups *setups = key_member(row, item);

    return list_join(setup, setups, " ", setup_text(setup));
}

const struct key_type key_gres_setups = {"entries such as gpu:a100,amd_gpu_env,socket=0", parse_setups,
                                         print_setups};
