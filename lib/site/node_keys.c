#include "base/list_search.h"
#include "site/gres_keys.h"
#include "site/items.h"
#include "site/nodes.h"

/* A stored site joins several with "+". */
static const struct node_state {
    const char *name;
    bool down, drained, failing, future, cloud;
} node_states[] = {
    {"UNKNOWN"},
    {"IDLE"},
    {"RESUME"},
    {"DOWN", .down = true},
    {"DRAIN", .drained = true},
    {"DRAINED", .drained = true},
    {"FAIL", .drained = true, .failing = true},
    {"FAILING", .drained = true, .failing = true},
    {"FUTURE", .future = true},
    {"CLOUD", .cloud = true},
};

static bool parse_state(const struct key_row *row, const char *value, void *item)
{
    struct node *node = key_member(row, item), changed = *node;
    struct strings words = strings_fields(value, '+');

    changed.down = changed.drained = changed.failing = changed.future = changed.cloud = false;
    list_each(word, &words) {
        const struct node_state *state = table_find(each, node_states, text_equal_nocase(*word, each->name));
        if (!state)
            return false;
        changed.down |= state->down;
        changed.drained |= state->drained;
        changed.failing |= state->failing;
        changed.future |= state->future;
        changed.cloud |= state->cloud;
    }
    *node = changed;
    return true;
}

static const char *print_state(const struct key_row *row, const void *item)
{
    const struct node *node = key_member(row, item);
    struct strings words = {0};

    if (node->down)
        list_add(&words, "DOWN");
    if (node->drained)
        list_add(&words, node->failing ? "FAIL" : "DRAIN");
    if (node->future)
        list_add(&words, "FUTURE");
    if (node->cloud)
        list_add(&words, "CLOUD");
    return words.count ? strings_join(&words, "+") : "UNKNOWN";
}

static const struct key_type state_type = {"UNKNOWN, CLOUD, DOWN, DRAIN, FAIL, FAILING or FUTURE",
                                           parse_state, print_state};

#define AT(member) offsetof(struct node_draft, member)
const struct key_row node_keys[] = {
    {"NodeName", &key_name, AT(node.name)},
    {"CPUs", &key_positive, AT(hardware.cpus)},
    {"Procs", &key_positive, AT(processors)},
    {"Boards", &key_positive, AT(hardware.boards)},
    {"Sockets", &key_positive, AT(hardware.sockets)},
    {"SocketsPerBoard", &key_positive, AT(sockets_per_board)},
    {"CoresPerSocket", &key_positive, AT(hardware.cores_per_socket)},
    {"ThreadsPerCore", &key_positive, AT(hardware.threads_per_core)},
    {"RealMemory", &key_memory, AT(hardware.memory)},
    {"CoreSpecCount", &key_count, AT(hardware.kept.cores)},
    {"CpuSpecList", &key_cpu_list, AT(hardware.kept)},
    {"MemSpecLimit", &key_memory, AT(hardware.kept.memory)},
    {"TmpDisk", &key_memory, AT(hardware.tmp_disk)},
    {"Weight", &key_count, AT(hardware.weight)},
    {"Features", &key_list, AT(hardware.features), "Feature AvailableFeatures"},
    {"Gres", &key_gres, AT(hardware.gres)},
    {"MockGresConf", &key_gres_setups, AT(hardware.gres_setups)},
    {"Resources", &key_pairs, AT(hardware.resources)},
    {"State", &state_type, AT(node)},
    {"Reason", &key_text, AT(node.reason)},
    {"ReasonUser", &key_text, AT(node.reason_user)},
    {"ReasonTime", &key_instant, AT(node.reason_time)},
    {"Comment", &key_text, AT(node.comment)},
    {"NodeHostname", &key_text, AT(hardware.contacts.host_names)},
    {"NodeAddr", &key_text, AT(hardware.contacts.addresses)},
    {"Port", &key_text, AT(hardware.contacts.ports)},
    {"BcastAddr", NULL, AT(hardware.other)},
    {"CpuBind", NULL, AT(hardware.other)},
    {"Parameters", NULL, AT(hardware.other)},
    {"RestrictedCoresPerGPU", NULL, AT(hardware.other)},
    {"SuspendTime", NULL, AT(hardware.other)},
    {"Topology", NULL, AT(hardware.other)},
    {"TRESWeights", NULL, AT(hardware.other)},
    {0},
};

const struct line_kind node_line = {.noun = "node", .keys = node_keys};

const struct node_draft blank_node = {
    .hardware = {.boards = 1, .cores_per_socket = 1, .threads_per_core = 1, .memory = 1, .weight = 1},
};

struct node_draft node_draft_of(const struct node *node)
{
    return (struct node_draft){.node = *node, .hardware = *node->hardware};
}

/* As slurmctld does, this fills in the sockets or the CPUs, and replaces a CPU count that fits no level. */
static void settle_layout(struct hardware *hardware, int64_t sockets_per_board)
{
    int64_t threads_per_socket = product_of(hardware->cores_per_socket, hardware->threads_per_core);

    if (sockets_per_board)
        hardware->sockets = product_of(hardware->boards, sockets_per_board);
    if (!hardware->sockets)
        hardware->sockets = larger_of(hardware->boards, hardware->cpus / threads_per_socket);
    if (hardware->cpus != hardware->sockets &&
        hardware->cpus != product_of(hardware->sockets, hardware->cores_per_socket))
        hardware->cpus = product_of(hardware->sockets, threads_per_socket);
}

const char *node_draft_finish(struct node_draft *draft)
{
    struct hardware *hardware = pool_new(struct hardware);

    *hardware = draft->hardware;
    hardware->cpus = hardware->cpus ? hardware->cpus : draft->processors;
    settle_layout(hardware, draft->sockets_per_board);
    hardware->gpus = gres_total(hardware, "gpu", NULL);
    if (product_of(hardware->sockets, product_of(hardware->cores_per_socket, hardware->threads_per_core)) >
        MAX_NODE_CPUS)
        return text_format("a node can have at most %d CPUs", MAX_NODE_CPUS);
    if (hardware->gpus > MAX_NODE_GPUS)
        return text_format("a node can have at most %d GPUs", MAX_NODE_GPUS);
    specialization_settle(&hardware->kept, hardware);
    draft->node.hardware = hardware;
    return NULL;
}

const char *site_set_node(struct node *node, const char *key, const char *value)
{
    struct node_draft draft = node_draft_of(node);
    const char *error = item_set(&node_line, &draft, key, value);

    if (!error)
        error = node_draft_finish(&draft);
    if (!error)
        *node = draft.node;
    return error;
}

static const struct key_row node_set_keys[] = {
    {"NodeSet", &key_name, offsetof(struct node_set, name)},
    {"Nodes", &key_text, offsetof(struct node_set, node_names)},
    {"Feature", &key_text, offsetof(struct node_set, feature)},
    {0},
};

static const char *check_node_set(const struct site *site, const void *item)
{
    const struct node_set *set = item;
    struct numbers indexes;

    if (site_node_index(site, set->name) >= 0)
        return text_format("node set '%s' has the name of a node", set->name);
    return nodes_select(site, set->name, &indexes);
}

const struct line_kind node_set_line = {
    .noun = "node set",
    .keys = node_set_keys,
    KEPT_IN(node_sets),
    .unique = true,
    .check = check_node_set,
};
