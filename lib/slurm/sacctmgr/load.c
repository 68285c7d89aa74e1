#include "slurm/sacctmgr/load.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/os.h"

enum { MAX_FILE_SIZE = 128 << 20, MICROSECONDS_IN_MILLISECOND = 1000 };

static const char flush_warning[] =
    "You requested to flush the cluster before adding it again.\n"
    "It is advised to not have your slurmctld running while doing this operation.\n"
    "If you have jobs running on this cluster this operation will abort.\n"
    "Are you sure you want to continue?";

static bool has_active_jobs(struct manager *manager)
{
    return store_find_jobs(manager->session->store, &(struct job_filter){.active_only = true}).count;
}

/* Leaves the write transaction open. */
static struct load work_out(struct manager *manager, const struct load_file *file, bool starts_clean)
{
    struct load load = {manager, file, starts_clean};

    manager_begin(manager);
    if (starts_clean)
        load_flush(&load);
    load_change_existing(&load);
    if (file->end != LOAD_FAILED)
        load_add_new(&load);
    manager->changed = starts_clean || load.cluster_changes.length || load.changes.length ||
                       load.account_associations.count || load.user_associations.count;
    return load;
}

static void print_report(const struct load *load)
{
    FILE *out = load->manager->out;
    struct strings unused = {0};

    if (load->starts_clean)
        load_print_cluster(load);
    fputs(buf_text(&load->cluster_changes), out);
    if (load->file->lacks_parent)
        fputs(
            " No parent given creating off root, If incorrect specify 'Parent - name' before any children in "
            "your file\n",
            out);
    fputs(buf_text(&load->changes), out);
    load_print_additions(load);
    list_each(refusal, &load->refusals)
        complain("%s", *refusal);
    list_each(entry, load->file)
        if (entry->unused)
            strings_add_once(&unused, entry->unused);
    if (unused.count)
        console_fail("mocksched: %s: no effect here", strings_join(&unused, ", "));
}

/* A clean start stands even if the rest of the file is refused or discarded. */
static void commit_flush(struct manager *manager, const struct load_file *file)
{
    manager_begin(manager);
    load_flush(&(struct load){manager, file});
    manager->changed = true;
    manager_commit(manager);
}

/* Gives whether there was anything to do. */
static bool apply(struct manager *manager, const struct load_file *file, bool starts_clean)
{
    int64_t begun = os_steady_time();
    struct load load = work_out(manager, file, starts_clean);
    int64_t taken = os_steady_time() - begun;
    bool has_work = manager->changed, is_kept = file->end != LOAD_FAILED;

    print_report(&load);
    if (has_work)
        console_fail("%s: Done adding cluster in usec=%" PRId64, program_name(),
                     taken * MICROSECONDS_IN_MILLISECOND);
    if (is_kept && has_work && !manager->immediate) {
        /* Nobody may wait on the lock while a person thinks, so the load is worked out again afterwards. */
        session_end(manager->session);
        is_kept = manager_confirm(manager, "Would you like to commit changes?");
        if (is_kept)
            work_out(manager, file, starts_clean);
        else
            fputs(" Changes Discarded\n", manager->out);
    }
    manager->changed &= is_kept;
    manager_commit(manager);
    if (starts_clean && !is_kept)
        commit_flush(manager, file);
    return has_work;
}

static bool load_members(struct manager *manager, struct load_file *file, const struct flat_lines *lines,
                         bool starts_clean)
{
    session_end(manager->session);
    if (starts_clean && !manager->immediate && !manager_confirm(manager, flush_warning)) {
        fputs("Aborted\n", manager->out);
        return false;
    }
    const struct site *site = manager_site(manager);
    /* While there are jobs, the cluster cannot be removed, and the file is loaded over it. */
    starts_clean = starts_clean && !has_active_jobs(manager);
    fprintf(manager->out, "For cluster %s\n", file->items[0].name);
    load_read_members(file, site, lines, starts_clean);
    return file->end != LOAD_FATAL && apply(manager, file, starts_clean);
}

bool manager_load(struct manager *manager, const struct strings *words)
{
    struct buf text = {0};

    if (manager->read_only)
        return console_fail("Can't run this command in readonly mode.");
    if (!manager_may_use_files(manager, FILE_LOADED))
        return false;
    struct file_request request = file_request_read(words, FILE_LOADED);
    if (!request.file)
        return console_fail(" No filename given, specify one with file=''");
    /* The file may be a pipe, and no transaction waits for anything outside. */
    session_end(manager->session);
    if (!file_read(request.file, MAX_FILE_SIZE, &text) && errno != EISDIR)
        return console_fail(" Unable to read \"%s\": %s", request.file, strerror(errno));
    struct flat_lines lines = flat_file_parse(buf_text(&text));
    struct load_file file = load_read_cluster(manager_site(manager), &lines, &request);
    bool had_work = file.count && load_members(manager, &file, &lines, request.starts_clean);
    if (file.end == LOAD_FAILED)
        return console_fail(" Problem with requests: Unspecified error");
    if (file.end != LOAD_FATAL && !had_work)
        fputs(" Nothing new added.\n", manager->out);
    return file.end == LOAD_COMPLETE && request.is_valid;
}
