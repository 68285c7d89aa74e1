#include "slurm/import/import.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "cluster/command.h"
#include "sge/import/import.h"

enum { MAX_LISTING_SIZE = 128 << 20 };

static const struct option_row options[] = {
    {"user", 'u', "NAME", .set = option_set_text, offsetof(struct import, user),
     .help = "keep only what this user has, and give it to whoever uses the site"},
    {0},
};

static const char *read_listings(struct import *import, const char *file)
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
    import_add_file(import, name, buf_text(&text));
    return NULL;
}

static int import_run(const struct strings *words)
{
    struct strings files = {0}, losses = {0};
    struct import import = {0};

    options_read(options, words, &import, &files);
    const char *error =
        files.count ? NULL : "name the files that hold the saved output, or - for standard input";
    for (size_t index = 0; !error && index < files.count; index++)
        error = read_listings(&import, files.items[index]);
    if (!error)
        error = sge_import_recognises(&import) ? sge_import(&import) : slurm_import(&import);
    const char *site = error ? NULL : import_finish(&import, &losses, &error);
    if (!site)
        die_usage("%s", error);
    fputs(site, stdout);
    fprintf(stderr, "Not carried over:\n- %s\n", strings_join(&losses, "\n- "));
    return 0;
}

const struct command cmd_mocksched_import = {
    .name = "import",
    .synopsis = "[--user NAME] FILE... >SITE",
    .summary = "make a site file from a real cluster's listings",
    .notes = "For Slurm the files hold, in any order, the output of 'scontrol show config', 'scontrol -a "
             "show nodes', "
             "'scontrol -a show partitions' and 'sacctmgr -P show qos'. With 'sacctmgr -P show assoc' or a "
             "'sacctmgr dump', accounts are carried over too. For Grid Engine they hold that of 'qconf' with "
             "-sc, -sq, -se, -shgrp, -sp, -srqs, "
             "-sprj, -su, -sckpt, -sconf and -ssconf, and that of 'id'. A file named - is standard input.\n\n"
             "The site file goes to standard output, and a list of what it leaves out to standard error.",
    .options = options,
    .run = import_run,
};
