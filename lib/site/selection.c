#include "site/selection.h"

#include "base/list_search.h"
#include "site/keys.h"

static const struct consumables_word {
    const char *name;
    struct consumables consumables;
} consumables_words[] = {
    {"CR_CPU", {UNIT_CPU, false}},       {"CR_CPU_Memory", {UNIT_CPU, true}},
    {"CR_Core", {UNIT_CORE, false}},     {"CR_Core_Memory", {UNIT_CORE, true}},
    {"CR_Socket", {UNIT_SOCKET, false}}, {"CR_Socket_Memory", {UNIT_SOCKET, true}},
    {"CR_Memory", {UNIT_UNSET, true}},
};

/* In the order in which Slurm shows them. */
#define AT(member) offsetof(struct resource_selection, member)
static const struct flag_word {
    const char *name;
    size_t offset;
} flag_words[] = {
    {"CR_ONE_TASK_PER_CORE", AT(one_task_per_core)},
    {"CR_CORE_DEFAULT_DIST_BLOCK", AT(cores_in_blocks)},
    {"CR_LLN", AT(least_loaded_first)},
    {"CR_Pack_Nodes", AT(packs_nodes)},
    {"LL_SHARED_GRES", AT(least_loaded_shared_gres)},
    {"MULTIPLE_SHARING_GRES_PJ", AT(multiple_sharing_gres)},
    {"ENFORCE_BINDING_GRES", AT(enforces_gres_binding)},
    {"ONE_TASK_PER_SHARING_GRES", AT(one_task_per_sharing_gres)},
};
#undef AT

/* What scontrol shows for no word, and the words of other releases, which are about Cray's machines and about
 * topology. */
static const char idle_words[] =
    "NONE OTHER_CONS_RES OTHER_CONS_TRES NHC_NO NHC_NO_STEPS NHC_ABSOLUTELY_NO CR_NO_DIST_TOPO_BLOCK";

/* ---- Reading ---- */

static const char *unknown_word(const char *word)
{
    const struct consumables_word *kind = table_find(each, consumables_words, key_is_near(each->name, word));
    const struct flag_word *flag = table_find(each, flag_words, key_is_near(each->name, word));

    if (!kind && !flag)
        return text_format("unknown word %s (expected one such as CR_Core_Memory)", word);
    return text_format("unknown word %s (did you mean %s?)", word, kind ? kind->name : flag->name);
}

/* Returns what is wrong, or NULL. */
static const char *read_selection(const char *value, struct resource_selection *selection)
{
    struct strings words = strings_split(value, ", ");
    const struct consumables_word *chosen = NULL;

    *selection = (struct resource_selection){0};
    list_each(word, &words) {
        const struct consumables_word *kind =
            table_find(each, consumables_words, text_equal_nocase(*word, each->name));
        const struct flag_word *flag = table_find(each, flag_words, text_equal_nocase(*word, each->name));
        if (kind && chosen)
            return text_format("give only one of %s and %s", chosen->name, kind->name);
        if (kind)
            selection->consumables = (chosen = kind)->consumables;
        else if (flag)
            *((bool *)selection + flag->offset) = true;
        else if (!text_is_among(*word, idle_words))
            return unknown_word(*word);
    }
    if (selection->one_task_per_core && selection->consumables.unit == UNIT_CPU)
        return "CR_ONE_TASK_PER_CORE needs cores to be given out: use CR_Core or CR_Core_Memory";
    return NULL;
}

/* A partition takes the other words too, and does nothing with them. */
static const char *read_consumables(const char *value, struct consumables *consumables)
{
    struct resource_selection selection;
    const char *error = read_selection(value, &selection);

    *consumables = selection.consumables;
    if (error || consumables->unit == UNIT_CORE || consumables->unit == UNIT_SOCKET ||
        text_equal(selection_text(&selection), "NONE"))
        return error;
    return "a partition can have CR_Core, CR_Core_Memory, CR_Socket or CR_Socket_Memory";
}

static bool parse_selection(const struct key_row *row, const char *value, void *item)
{
    struct resource_selection selection;

    if (read_selection(value, &selection))
        return false;
    *(struct resource_selection *)key_member(row, item) = selection;
    return true;
}

static bool parse_consumables(const struct key_row *row, const char *value, void *item)
{
    struct consumables consumables;

    if (read_consumables(value, &consumables))
        return false;
    *(struct consumables *)key_member(row, item) = consumables;
    return true;
}

static const char *print_consumables(const struct key_row *row, const void *item)
{
    return consumables_text(*(const struct consumables *)key_member(row, item));
}

static const char *selection_fault(const char *value)
{
    return read_selection(value, &(struct resource_selection){0});
}

static const char *consumables_fault(const char *value)
{
    return read_consumables(value, &(struct consumables){0});
}

const struct key_type key_selection = {.parse = parse_selection, .fault = selection_fault};
const struct key_type key_consumables = {
    .parse = parse_consumables, .print = print_consumables, .fault = consumables_fault};

void selection_complete(struct resource_selection *selection, bool allocates_nodes)
{
    if (!selection->consumables.unit && !selection->consumables.memory && !allocates_nodes)
        selection->consumables = (struct consumables){UNIT_CORE, true};
}

/* ---- Using ---- */

struct consumables selection_consumables(const struct resource_selection *selection,
                                         const struct partition *partition)
{
    enum allocation_unit unit = selection->consumables.unit;

    return partition && partition->consumables.unit && (unit == UNIT_CORE || unit == UNIT_SOCKET)
               ? partition->consumables
               : selection->consumables;
}

const char *selection_text(const struct resource_selection *selection)
{
    const struct consumables *own = &selection->consumables;
    const struct consumables_word *kind =
        table_find(each, consumables_words,
                   each->consumables.unit == own->unit && each->consumables.memory == own->memory);
    struct strings words = {0};

    if (kind)
        list_add(&words, kind->name);
    for (const struct flag_word *flag = flag_words; flag < flag_words + COUNT_OF(flag_words); flag++)
        if (*((const bool *)selection + flag->offset))
            list_add(&words, flag->name);
    return words.count ? text_upper(strings_join(&words, ",")) : "NONE";
}

const char *consumables_text(struct consumables consumables)
{
    return selection_text(&(struct resource_selection){consumables});
}
