#include "slurm/import/import.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "cluster/command.h"

enum { MAX_LISTING_SIZE = 128 << 20 };

static const char *read_listings(struct listings *listings, const char *file)
{
    struct buf text = {0};
    bool is_input = text_equal(file, "-");
    const char *name = is_input ? "standard input" : file;

    if (!(is_input ? file_read_descriptor(STDIN_FILENO, MAX_LISTING_SIZE, &text)
                   : file_read(file, MAX_LISTING_SIZE, &text)))
        return text_format("cannot read %s: %s", name,
                           errno == EFBIG ? text_format("it is larger than %d bytes", MAX_LISTING_SIZE)
                                          : strerror(errno));
    if (strlen(buf_text(&text)) != text.length)
        return text_format("cannot read %s: it holds NUL bytes; save it as UTF-8 text", name);
    return listings_read(listings, buf_text(&text), name);
}

static int import_run(const struct strings *words)
{
    struct strings files = {0}, losses = {0};
    struct listings listings = {0};

    options_read(NULL, words, NULL, &files);
    const char *error =
        files.count ? NULL : "name the files that hold the saved output, or - for standard input";
    for (size_t index = 0; !error && index < files.count; index++)
        error = read_listings(&listings, files.items[index]);
    const char *site = error ? NULL : import_site(&listings, &losses, &error);
    if (!site)
        die_usage("%s", error);
    fputs(site, stdout);
    fprintf(stderr, "Not carried over:\n- %s\n", strings_join(&losses, "\n- "));
    return 0;
}

const struct command cmd_mocksched_import = {
    .name = "import",
    .synopsis = "FILE... >SITE",
    .summary = "make a site file from a real Slurm cluster's listings",
    .notes = "The files hold, in any order, the output of 'scontrol show config', 'scontrol show nodes', "
             "'scontrol show partitions' and 'sacctmgr -P show qos'. With that of 'sacctmgr -P show assoc "
             "user=$USER', your accounts are carried over too. A file named - is standard input.\n\n"
             "The site file goes to standard output, and a list of what it leaves out to standard error.",
    .run = import_run,
};
