#include "base/fail.h"
#include "base/json.h"
#include "cluster/options.h"
#include "site/file.h"

extern const struct command cmd_mocksched_sites;

static const struct option_row sites_options[] = {
    {"json", .set = option_set_flag, .help = "print JSON"},
    {0},
};

static const struct site *site_of(const struct builtin_site *builtin)
{
    const char *error;
    const struct site *site = site_read(builtin->name, NULL, &error);

    if (!site)
        bug("%s", error);
    return site;
}

static void print_table(void)
{
    printf("%-14s %-7s %-9s %5s  %s\n", "NAME", "DIALECT", "JOBS", "NODES", "SUMMARY");
    for (const struct builtin_site *builtin = builtin_sites; builtin->name; builtin++) {
        const struct site *site = site_of(builtin);
        printf("%-14s %-7s %-9s %5zu  %s\n", builtin->name, site->dialect,
               site->simulate ? "simulated" : "run", site->nodes.count, site->summary);
    }
}

static void print_json(void)
{
    struct json json = {0};

    json_open_object(&json, NULL);
    json_open_array(&json, "sites");
    for (const struct builtin_site *builtin = builtin_sites; builtin->name; builtin++) {
        const struct site *site = site_of(builtin);
        json_open_object(&json, NULL);
        json_text(&json, "name", builtin->name);
        json_text(&json, "dialect", site->dialect);
        json_text(&json, "summary", site->summary);
        json_bool(&json, "simulate", site->simulate);
        json_number(&json, "nodes", (int64_t)site->nodes.count);
        json_open_array(&json, "partitions");
        list_each(partition, &site->partitions)
            json_text(&json, NULL, partition->name);
        json_close_array(&json);
        json_texts(&json, "commands", &site->commands);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_close_object(&json);
    json_print(&json);
}

static int sites_run(const struct strings *words)
{
    struct strings operands = {0};
    bool json = false;

    if (!options_parse(sites_options, words, OPTIONS_ANYWHERE, &json, &operands))
        return EXIT_USAGE;
    if (operands.count > (json ? 0 : 1)) {
        complain("unexpected argument '%s'", operands.items[operands.count - 1]);
        return EXIT_USAGE;
    }
    if (operands.count == 0) {
        (json ? print_json : print_table)();
        return 0;
    }
    const char *text = builtin_site_text(operands.items[0]);
    if (!text) {
        complain("there is no built-in site '%s'", operands.items[0]);
        return EXIT_USAGE;
    }
    fputs(text, stdout);
    return 0;
}

const struct command cmd_mocksched_sites = {
    .name = "sites",
    .synopsis = "[--json | NAME]",
    .summary = "list the built-in sites, or print the file of one",
    .notes = "A printed file can be changed, and given to --site.",
    .options = sites_options,
    .run = sites_run,
};
