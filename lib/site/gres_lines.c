#include "site/gres_lines.h"

#include <inttypes.h>

#include "base/files.h"
#include "base/hostlist.h"
#include "base/list_search.h"
#include "site/companions.h"
#include "site/gres_keys.h"
#include "site/items.h"
#include "site/lines.h"
#include "site/nodes.h"
#include "site/review.h"

enum { MAX_LINES = 10000, MAX_INCLUDES = 64, MAX_FILES_ON_LINE = 1024, NO_COUNT = -1 };

/* ---- Values ---- */

static bool add_file(const char *name, void *context)
{
    struct strings *files = context;

    list_add(files, text_copy(name));
    return files->count <= MAX_FILES_ON_LINE;
}

static bool parse_files(const struct key_row *row, const char *value, void *item)
{
    struct strings files = {0};

    if (!hostlist_visit(value, add_file, &files, NULL) || !files.count)
        return false;
    *(struct strings *)key_member(row, item) = files;
    return true;
}

static bool add_core(const char *name, void *context)
{
    struct numbers *cores = context;
    int64_t core;

    if (!key_read_count(name, &core))
        return false;
    list_add(cores, core);
    return cores->count <= MAX_NODE_CPUS;
}

static bool parse_cores(const struct key_row *row, const char *value, void *item)
{
    struct numbers cores = {0};

    if (!hostlist_visit(*value == '[' ? value : text_format("[%s]", value), add_core, &cores, NULL))
        return false;
    *(struct numbers *)key_member(row, item) = cores;
    return true;
}

static bool parse_count(const struct key_row *row, const char *value, void *item)
{
    return gres_count_parse(value, key_member(row, item));
}

static bool parse_autodetect(const struct key_row *row, const char *value, void *item)
{
    static const char *const names[] = {
        [DETECT_OFF] = "off",   [DETECT_NVML] = "nvml",     [DETECT_NVIDIA] = "nvidia",
        [DETECT_RSMI] = "rsmi", [DETECT_ONEAPI] = "oneapi", [DETECT_NRT] = "nrt"};
    const char *const *name = table_find(each, names, text_equal_nocase(*each, value));

    if (name)
        *(enum autodetect *)key_member(row, item) = (enum autodetect)(name - names);
    return name != NULL;
}

static const struct key_type files_type = {"up to 1024 device files, such as /dev/nvidia[0-3]", parse_files};
static const struct key_type cores_type = {"numbers of cores, such as 0-15,32-47", parse_cores};
static const struct key_type count_type = {"a whole number, perhaps with K, M, G, T or P", parse_count};
static const struct key_type autodetect_type = {"nvml, nvidia, rsmi, oneapi, nrt or off", parse_autodetect};

#define AT(member) offsetof(struct gres_line, member)
static const struct key_row gres_line_keys[] = {
    {"NodeName", &key_name, AT(node_names)},
    {"AutoDetect", &autodetect_type, AT(autodetect)},
    {"Name", &key_name, AT(name)},
    {"Type", &key_text, AT(type)},
    {"Count", &count_type, AT(count)},
    {"File", &files_type, AT(files), "Files"},
    {"MultipleFiles", &files_type, AT(files_of_one)},
    {"Cores", &cores_type, AT(cores), "CPUs"},
    {"Links", &key_text, AT(links), "Link"},
    {"Flags", &key_list, AT(flag_words)},
    {0},
};

static const struct line_kind gres_line_kind = {.noun = "gres.conf", .keys = gres_line_keys};

/* ---- A line ---- */

static const char *settle_flags(struct gres_line *line, struct findings *findings)
{
    list_each(word, &line->flag_words) {
        unsigned flag = gres_flag_named(*word) & ~(unsigned)GRES_LOCATED;
        line->flags |= flag;
        if (!flag && !text_is_among(*word, "CountOnly no_gpu_env"))
            review_add(
                findings, FINDING_MISTAKE, line->place, text_format("no flag '%s'", *word),
                "Slurm 24.11 has no flag '%s' and passes over it; use CountOnly, explicit, one_sharing, "
                "all_sharing, nvidia_gpu_env, amd_gpu_env, intel_gpu_env, opencl_env or no_gpu_env",
                *word);
    }
    if (line->flags & GRES_ANY_ENV && strings_contain_nocase(&line->flag_words, "no_gpu_env"))
        return "no_gpu_env excludes the other flags for variables";
    if (line->flags & GRES_ONE_SHARING && line->flags & GRES_ALL_SHARING)
        return "one_sharing and all_sharing exclude each other";
    return NULL;
}

static const char *settle_count(struct gres_line *line)
{
    int64_t devices = line->files_of_one.count ? 1 : (int64_t)line->files.count;

    if (line->files.count && line->files_of_one.count)
        return "File and MultipleFiles exclude each other";
    if (line->count == NO_COUNT)
        line->count = larger_of(devices, 1);
    if (devices && line->count != devices && !gres_name_is_shared(line->name))
        return text_format("Count is %" PRId64 ", but the files are those of %" PRId64 "; leave Count out",
                           line->count, devices);
    return NULL;
}

static const char *read_line(char *text, struct gres_line *line, struct findings *findings)
{
    struct settings words = {0};
    const char *error = line_split(text, &words);

    for (const struct setting *word = words.items; !error && word < words.items + words.count; word++)
        error = word->value ? item_set(&gres_line_kind, line, word->name, word->value)
                            : text_format("expected Key=Value, not '%s'", word->name);
    if (!error && line->node_names)
        error = nodes_count(line->node_names, &(struct node_totals){0});
    if (error || (!line->name && line->autodetect))
        return error;
    if (!line->name)
        return "the line needs Name or AutoDetect";
    error = settle_count(line);
    return error ? error : settle_flags(line, findings);
}

/* ---- Files ---- */

struct reading {
    const struct site *site;
    struct gres_lines *lines;
    struct findings *findings;
    int includes;
};

/* `from` is the line that includes it. */
static const char *read_file(struct reading *reading, const char *path, struct place from)
{
    const char *error = NULL, *content = companion_text(path, &error);
    struct place place = {path};

    if (!content)
        return text_format("%s%s", place_prefix(from), error);
    struct scanner scanner = scanner_start(content);
    for (char *text; !error && (text = scanner_next(&scanner, &place.line));) {
        const char *included = text_after_nocase(text, "Include");
        struct gres_line line = {.place = place, .count = NO_COUNT};
        if (reading->lines->count >= MAX_LINES || reading->includes > MAX_INCLUDES) {
            error = text_format("%sgres.conf can have at most %d lines, and include %d files",
                                place_prefix(place), MAX_LINES, MAX_INCLUDES);
        } else if (included && (*included == ' ' || *included == '\t')) {
            const char *name =
                text_replace(text_trim(included), "%c", text_or(reading->site->cluster_name, ""));
            reading->includes++;
            error = read_file(reading, companion_locate(name, path_folder(path)), place);
        } else if ((error = read_line(text, &line, reading->findings))) {
            error = text_format("%s%s", place_prefix(place), error);
        } else {
            list_add(reading->lines, line);
        }
    }
    return error;
}

const char *gres_lines_read(const struct site *site, const char *path, struct gres_lines *lines,
                            struct findings *findings)
{
    return read_file(&(struct reading){site, lines, findings}, path, (struct place){0});
}
