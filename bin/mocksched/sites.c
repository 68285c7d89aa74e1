#include "base/fail.h"
#include "report/listings.h"
#include "site/file.h"

static int sites_run(const struct strings *words)
{
    struct strings operands = {0};
    bool json = false;

    options_read(json_option, words, &json, &operands);
    if (operands.count > (json ? 0 : 1))
        die_usage("unexpected argument '%s'", operands.items[operands.count - 1]);
    if (operands.count == 0) {
        listing_of_sites(json);
        return 0;
    }
    const char *text = builtin_site_text(operands.items[0]);
    if (!text)
        die_usage("there is no built-in site '%s'", operands.items[0]);
    fputs(text, stdout);
    return 0;
}

const struct command cmd_mocksched_sites = {
    .name = "sites",
    .synopsis = "[--json | NAME]",
    .summary = "list the built-in sites, or print the file of one",
    .notes = "A printed file can be changed, and given to --site.",
    .options = json_option,
    .run = sites_run,
};
