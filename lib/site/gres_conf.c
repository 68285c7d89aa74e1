/* slurm.conf decides what a node has: its names, types and counts, and the order of its devices. gres.conf
 * adds flags, sockets and files. Nodes are sorted into groups that have the same hardware and the same lines,
 * and each group gets hardware of its own. */
#include "site/gres_conf.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/list_search.h"
#include "base/map.h"
#include "base/ranges.h"
#include "site/companions.h"
#include "site/gres_lines.h"
#include "site/review.h"

/* Over all lines, the nodes that each is for. */
enum { MAX_NODE_LINES = 1 << 22 };

/* A group is its parent's nodes that one more line is for. */
struct group {
    const struct group *parent;
    const struct gres_line *line; /* NULL for the first of a hardware */
    struct group *child;          /* the latest */
    const struct hardware *hardware;
    bool is_settled;
};

struct line_list {
    LIST_OF(const struct gres_line *);
};

/* One group, while its lines are applied. */
struct settling {
    const struct gres_lines *all;
    struct line_list lines;
    const char *node; /* its first, for messages */
    const struct hardware *hardware;
    enum autodetect autodetect;
    struct findings *findings;
};

/* ---- Groups ---- */

static void extend_group(struct group **group, const struct gres_line *line)
{
    struct group *parent = *group;

    if (parent->line == line)
        return;
    if (!parent->child || parent->child->line != line) {
        parent->child = pool_new(struct group);
        *parent->child = (struct group){parent, line, .hardware = parent->hardware};
    }
    *group = parent->child;
}

static const char *find_groups(const struct site *site, const struct gres_lines *lines, struct group **groups)
{
    struct map by_hardware = {0};
    size_t node_lines = 0;

    list_each(node, &site->nodes) {
        struct group *group = map_get(&by_hardware, (intptr_t)node->hardware);
        if (!group) {
            group = pool_new(struct group);
            group->hardware = node->hardware;
            map_set(&by_hardware, (intptr_t)node->hardware, group);
        }
        groups[node - site->nodes.items] = group;
    }
    list_each(line, lines) {
        struct numbers nodes = site_node_indexes(site, line->node_names);
        node_lines += line->node_names ? nodes.count : site->nodes.count;
        if (node_lines > MAX_NODE_LINES)
            return text_format("%sthe lines of gres.conf can be for at most %d nodes together",
                               place_prefix(line->place), MAX_NODE_LINES);
        list_each(node, &nodes)
            extend_group(&groups[*node], line);
        for (size_t node = 0; !line->node_names && node < site->nodes.count; node++)
            extend_group(&groups[node], line);
    }
    return NULL;
}

/* ---- Flags ---- */

static unsigned usual_variables(enum autodetect autodetect)
{
    static const unsigned variables[] = {
        [DETECT_UNSET] = GRES_ANY_ENV,
        [DETECT_OFF] = GRES_ANY_ENV,
        [DETECT_NVML] = GRES_NVIDIA_ENV,
        [DETECT_NVIDIA] = GRES_NVIDIA_ENV,
        [DETECT_RSMI] = GRES_AMD_ENV,
        [DETECT_ONEAPI] = GRES_INTEL_ENV,
        [DETECT_NRT] = 0,
    };
    return variables[autodetect];
}

static bool is_detected(const struct settling *settling, const char *name)
{
    return settling->autodetect > DETECT_OFF && text_equal(name, "gpu");
}

/* A line with any Flags sets only the variables that those name, and passes that on to the lines below it. */
static const char *find_variables(const struct settling *settling, unsigned *variables)
{
    const struct gres_line *deciding = NULL;

    *variables = usual_variables(settling->autodetect);
    list_each(each, &settling->lines) {
        const struct gres_line *line = *each;
        if (!text_equal(line->name, "gpu") || !line->flag_words.count)
            continue;
        if (deciding && (line->flags & GRES_ANY_ENV) != *variables)
            return text_format(
                "%sthe GPUs of %s must all have the same flags for variables, and line %d gives "
                "others",
                place_prefix(line->place), settling->node, deciding->place.line);
        deciding = line;
        *variables = line->flags & GRES_ANY_ENV;
    }
    return NULL;
}

/* Given for any node, these hold for all. */
static unsigned flags_of_site(const struct gres_lines *lines, const char *name)
{
    unsigned flags = 0;

    list_each(line, lines)
        if (line->flags && text_equal(line->name, name))
            flags |= line->flags & (GRES_EXPLICIT | GRES_ONE_SHARING | GRES_ALL_SHARING);
    return flags;
}

/* ---- One name and type ---- */

/* Where slurm.conf gives no type, the lines' types are dropped. */
static bool describes(const struct gres_line *line, const struct gres *gres)
{
    return text_equal(line->name, gres->name) && (!gres->type || text_equal(line->type, gres->type));
}

static int64_t file_number(const char *file)
{
    const char *digits = file + strlen(file);

    while (digits > file && isdigit((unsigned char)digits[-1]))
        digits--;
    return smaller_of(strtoll(digits, NULL, 10), INT32_MAX);
}

static void add_line(struct gres_setup *setup, const struct gres_line *line, const struct hardware *hardware)
{
    struct numbers sockets = setup->sockets;

    if (line->cores.count || line->links)
        setup->flags |= GRES_LOCATED;
    list_each(core, &line->cores)
        if (*core / hardware->cores_per_socket < hardware->sockets)
            list_add(&sockets, *core / hardware->cores_per_socket);
    struct ranges distinct = ranges_from(&sockets);
    setup->sockets = ranges_expand(&distinct);
    if (text_equal(line->name, "gpu") || gres_name_is_shared(line->name))
        return;
    list_each(file, &line->files)
        list_add(&setup->files, file_number(*file));
    if (line->files_of_one.count)
        list_add(&setup->files, file_number(line->files_of_one.items[0]));
}

/* A line for every node may be one node's own copy of the file, so only others are held to the count. */
static void check_gpu_count(const struct settling *settling, const struct gres *gres)
{
    const struct gres_line *last = NULL;
    int64_t wanted = gres_total(settling->hardware, gres->name, gres->type), found = 0;

    list_each(line, &settling->lines) {
        if (text_equal((*line)->name, "gpu") && (*line)->node_names)
            last = *line;
        if (describes(*line, gres) && ((*line)->files.count || (*line)->files_of_one.count))
            found += (*line)->count;
    }
    if (last && found < wanted && !is_detected(settling, "gpu"))
        review_add(settling->findings, FINDING_MISTAKE, last->place,
                   text_format("too few GPUs for %s", settling->node),
                   "%s has %" PRId64 " of %s in slurm.conf and files for %" PRId64
                   " here, so Slurm would drain it; give each a File, and the same Type",
                   settling->node, wanted, gres_label(gres->name, gres->type), found);
}

static struct gres_setup setup_for(const struct settling *settling, const struct gres *gres,
                                   unsigned variables)
{
    struct gres_setup setup = {gres->name, gres->type, flags_of_site(settling->all, gres->name)};
    int64_t total = gres_total(settling->hardware, gres->name, gres->type), described = 0;

    list_each(line, &settling->lines) {
        if (!describes(*line, gres) || described >= total)
            continue;
        add_line(&setup, *line, settling->hardware);
        described = sum_of(described, (*line)->count);
    }
    setup.files.count = (size_t)smaller_of((int64_t)setup.files.count, total);
    if (text_equal(gres->name, "gpu")) {
        setup.flags |= variables | (is_detected(settling, "gpu") ? GRES_LOCATED : 0);
        check_gpu_count(settling, gres);
    }
    return setup;
}

/* ---- A group ---- */

static const char *check_files(const struct settling *settling)
{
    struct map by_hash = {0};

    list_each(line, &settling->lines)
        list_each(file, &(*line)->files) {
            int64_t hash = (int64_t)text_hash(0, *file);
            if (!text_equal((*line)->name, "gpu"))
                continue;
            if (map_get(&by_hash, hash))
                return text_format("%s%s is already one of the GPUs of %s", place_prefix((*line)->place),
                                   *file, settling->node);
            map_set(&by_hash, hash, (void *)*file);
        }
    return NULL;
}

static void check_line(const struct settling *settling, const struct gres_line *line)
{
    const struct hardware *hardware = settling->hardware;
    int64_t cores = hardware->sockets * hardware->cores_per_socket;

    if (!line->name || !line->node_names || !gres_total(hardware, line->name, NULL))
        return;
    if (line->type && !gres_name_is_shared(line->name) && !gres_total(hardware, line->name, line->type))
        review_add(settling->findings, FINDING_MISTAKE, line->place,
                   text_format("the type '%s' is only in gres.conf", line->type),
                   "no job can ask for %s on %s, since its Gres in slurm.conf lacks that type; add it there",
                   gres_label(line->name, line->type), settling->node);
    if (list_any(core, &line->cores, *core >= cores))
        review_add(settling->findings, FINDING_MISTAKE, line->place,
                   text_format("no such cores on %s", settling->node),
                   "%s has only the cores 0-%" PRId64
                   ", so Slurm would drain it; Cores counts cores, not threads",
                   settling->node, cores - 1);
}

static const char *settle_group(struct settling *settling, struct group *group)
{
    struct gres_setups setups = {0};
    unsigned variables;

    for (const struct group *each = group; each->line; each = each->parent)
        list_insert(&settling->lines, 0, each->line);
    for (int is_for_node = 0; is_for_node <= 1; is_for_node++)
        list_each(line, &settling->lines)
            if ((*line)->autodetect && ((*line)->node_names != NULL) == is_for_node)
                settling->autodetect = (*line)->autodetect;
    const char *error = find_variables(settling, &variables);
    if (error || (error = check_files(settling)))
        return error;
    list_each(line, &settling->lines)
        check_line(settling, *line);
    list_each(gres, &group->hardware->gres) {
        bool is_described = is_detected(settling, gres->name) ||
                            list_any(line, &settling->lines, text_equal((*line)->name, gres->name));
        if ((!is_described && text_equal(gres->name, "gpu")) ||
            list_any(known, &setups,
                     text_equal(known->name, gres->name) && text_equal(known->type, gres->type)))
            continue;
        struct gres_setup setup = setup_for(settling, gres, variables);
        if (setup.flags || setup.files.count || text_equal(gres->name, "gpu"))
            list_add(&setups, setup);
    }
    if (setups.count) {
        struct hardware *hardware = pool_new(struct hardware);
        *hardware = *group->hardware;
        hardware->gres_setups = setups;
        group->hardware = hardware;
    }
    return NULL;
}

/* A mistake on a line is told once, for the first of its nodes. */
static void keep_new_findings(struct findings *findings, const struct findings *found)
{
    size_t earlier = findings->count;

    list_each(finding, found)
        if (!list_any(known, findings,
                      known < findings->items + earlier && known->place.line == finding->place.line &&
                          known->place.file == finding->place.file))
            review_add(findings, finding->kind, finding->place, finding->subject, "%s", finding->message);
}

static void review_lines(const struct site *site, const struct gres_lines *lines, struct findings *findings)
{
    const struct gres_line *with_cores = list_find(line, lines, line->cores.count);
    const struct gres_line *with_links = list_find(line, lines, line->links);

    list_each(line, lines)
        if (line->name && !strings_contain(&site->gres_types, line->name))
            review_add(findings, FINDING_MISTAKE, line->place, text_format("no GRES '%s'", line->name),
                       "Slurm passes over this line until you add %s to GresTypes", line->name);
    if (with_cores)
        review_add(
            findings, FINDING_NO_EFFECT, with_cores->place, "Cores",
            "Cores only bounds the CPUs of a job with enforce-binding; a job gets the lowest free GPUs, "
            "whatever their sockets");
    if (with_links)
        review_add(findings, FINDING_NO_EFFECT, with_links->place, "Links",
                   "Links has no effect: a job gets the lowest free GPUs, however they are linked");
}

const char *gres_conf_read(struct site *site, struct findings *findings)
{
    const char *path = site->scheduler == SCHEDULER_NODES ? companion_path(site, "gres.conf") : NULL;
    struct gres_lines lines = {0};

    if (!path)
        return NULL;
    struct group **groups = pool_array(site->nodes.count + 1, sizeof(struct group *));
    const char *error = gres_lines_read(site, path, &lines, findings);
    if (error || (error = find_groups(site, &lines, groups)))
        return error;
    struct findings of_nodes = {0};
    list_each(node, &site->nodes) {
        struct group *group = groups[node - site->nodes.items];
        struct findings found = {0};
        struct settling settling = {&lines, .node = node->name, group->hardware, .findings = &found};
        if (!group->is_settled && group->hardware->gres.count && (error = settle_group(&settling, group)))
            return error;
        keep_new_findings(&of_nodes, &found);
        group->is_settled = true;
        node->hardware = group->hardware;
    }
    list_each(finding, &of_nodes)
        list_add(findings, *finding);
    review_lines(site, &lines, findings);
    return NULL;
}
