#include "cluster/snapshot.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/list_search.h"
#include "cluster/clock.h"
#include "cluster/removal.h"
#include "cluster/secrets.h"
#include "fault/kinds.h"
#include "site/file.h"
#include "site/lines.h"
#include "site/settings.h"
#include "store/image.h"
#include "store/sites.h"
#include "store/view.h"

/* ---- The site ---- */

/* They only shape what the scheduler's commands print. */
static const char *const harmless_variables[] = {"SQUEUE_*", "SINFO_*", "SACCT_FORMAT", "SPRIO_FORMAT",
                                                 "SLURM_TIME_FORMAT"};

/* Any other may be a secret, or may make a shell load a program. */
static struct settings harmless_variables_of(const struct site *site)
{
    const char *error = NULL;
    const struct site *builtin = builtin_site_text(site->name) ? site_read(site->name, NULL, &error) : NULL;
    struct settings kept = {0};
    list_each(variable, &site->variables) {
        if (table_find(pattern, harmless_variables, text_matches(variable->name, *pattern)) ||
            (builtin &&
             list_any(own, &builtin->variables,
                      text_equal(own->name, variable->name) && text_equal(own->value, variable->value))))
            list_add(&kept, *variable);
    }
    return kept;
}

/* The first two say where sbcast writes. The rest could be hidden under MockSetting, to be printed under
 * their own names. */
#define DROPPED_SETTINGS \
    "BcastParameters SbcastParameters MockSetting MockVariable MockFolder MockDefaultFolder MockJobTemp"
/* It can read the user's variables, and set the options that name files to read. */
#define DROPPED_COMPANION "cli_filter.lua"

/* Leaves what decides the schedule and what commands print, and nothing that reaches the user's shell or
 * files. */
static void disarm_site(struct site *site)
{
    for (size_t index = site->settings.count; index-- > 0;) {
        const char *key = site->settings.items[index].name;
        if (text_is_among(key, DROPPED_SETTINGS) || text_ends_with(text_lower(key), "pass"))
            list_remove(&site->settings, index);
    }
    for (size_t index = site->companions.count; index-- > 0;)
        if (text_equal(site->companions.items[index].name, DROPPED_COMPANION))
            list_remove(&site->companions, index);
    site->variables = harmless_variables_of(site);
    site->folders = site->default_folders = (struct settings){0};
    list_each(module, &site->modules)
        module->variables = module->paths = (struct settings){0};
    struct strings commands = {0};
    list_each(name, &site->commands)
        if (command_named(site_commands, *name))
            list_add(&commands, *name);
    site_set_setting(site, "MockCommands", strings_join(&commands, ","));
    site_set_setting(site, "MockRunHooks", "no");
    site_set_setting(site, "MockNodeNames", "no");
}

/* ---- Saving ---- */

/* Exported values go in two rounds. The first hides them where they are given, and gathers them. The second
 * masks them wherever else they have got to. */
struct saving {
    const struct dialect *dialect;
    const struct site *site;
    struct exported_values *values;
};

static void hide_in_job(struct job *job, void *context)
{
    const struct saving *saving = context;
    struct request *request = &job->request;
    if (saving->dialect->note_folders && !request->is_restored)
        saving->dialect->note_folders(saving->site, job);
    request->submit_argv = secrets_hide_in_words(saving->values, &request->submit_argv);
    struct strings command = {0};
    list_add(&command, text_or(request->command, ""));
    list_each(argument, &request->arguments)
        list_add(&command, *argument);
    command = secrets_hide_in_words(saving->values, &command);
    request->command = request->command ? command.items[0] : NULL;
    list_remove(&command, 0);
    request->arguments = command;
    request->temporary_dir = NULL;
    saving->dialect->hide_variables(request, saving->values);
}

static void hide_in_step(struct step *step, void *values)
{
    step->submit_argv = secrets_hide_in_words(values, &step->submit_argv);
}

static void hide_in_payload(struct payload *payload, void *values)
{
    const char *script = secrets_hide_in_script(values, payload->script);
    exported_values_look_in(values, &payload->environment);
    *payload = (struct payload){script};
}

/* Reports go by the command's name, which is one of ours. */
static void mask_arguments(const struct exported_values *values, struct strings *argv)
{
    if (argv->count == 0)
        return;
    const char *name = argv->items[0];
    list_remove(argv, 0);
    exported_values_mask_words(values, argv);
    list_insert(argv, 0, name);
}

/* Not in what it names of the site, such as its account, by which it is scheduled. */
static void mask_in_job(struct job *job, void *context)
{
    const struct saving *saving = context;
    struct request *request = &job->request;
    const char **texts[] = {&request->name,     &request->comment,    &request->mail_user,
                            &request->work_dir, &request->submit_dir, &request->input,
                            &request->output,   &request->error,      &request->command,
                            &job->error_text,   &job->admin_comment,  &job->outcome.message};
    for (size_t index = 0; index < COUNT_OF(texts); index++)
        exported_values_mask(saving->values, texts[index]);
    exported_values_mask_words(saving->values, &request->arguments);
    mask_arguments(saving->values, &request->submit_argv);
    saving->dialect->mask_values(request, saving->values);
}

static void mask_in_path(const char **path, void *values)
{
    exported_values_mask(values, path);
}

static void mask_in_step(struct step *step, void *context)
{
    const struct saving *saving = context;
    exported_values_mask(saving->values, &step->name);
    exported_values_mask(saving->values, &step->outcome.message);
    mask_arguments(saving->values, &step->submit_argv);
    if (saving->dialect->mask_step_values)
        saving->dialect->mask_step_values(step, saving->values);
}

static void mask_in_payload(struct payload *payload, void *values)
{
    exported_values_mask(values, &payload->script);
}

static void mask_in_faults(struct store *store, const struct exported_values *values)
{
    struct faults faults = store_load_faults(store);
    list_each(fault, &faults) {
        exported_values_mask_words(values, &fault->words);
        exported_values_mask(values, &fault->job_name);
        exported_values_mask(values, &fault->output);
        exported_values_mask(values, &fault->error);
        store_save_fault(store, fault);
    }
}

static void remove_secrets(struct store *store, const struct dialect *dialect, struct site *site,
                           struct logged_calls *calls)
{
    struct exported_values *values = exported_values_create();
    struct saving saving = {dialect, site, values};
    list_each(call, calls)
        call->argv = secrets_hide_in_words(values, &call->argv);
    store_rewrite_jobs(store, hide_in_job, &saving);
    store_rewrite_steps(store, hide_in_step, values);
    store_rewrite_payloads(store, hide_in_payload, values);
    /* An ended job's environment is erased, but the shell that submitted it may be this one. */
    struct strings own = strings_from(environ);
    exported_values_look_in(values, &own);
    if (!exported_values_finish(values))
        return;
    list_each(call, calls)
        mask_arguments(values, &call->argv);
    store_rewrite_jobs(store, mask_in_job, &saving);
    store_rewrite_paths(store, mask_in_path, values);
    store_rewrite_steps(store, mask_in_step, &saving);
    store_rewrite_payloads(store, mask_in_payload, values);
    mask_in_faults(store, values);
    list_each(node, &site->nodes) {
        exported_values_mask(values, &node->reason);
        exported_values_mask(values, &node->comment);
    }
}

static struct buf take(struct session *session)
{
    session_read(session);
    struct store *copy = store_copy(session->store);
    struct cluster cluster = session->engine->cluster;
    struct logged_calls calls = call_log_read(session->home, &cluster);
    cluster.clock =
        (struct cluster_clock){.origin = larger_of(cluster.time, session->engine->now * MILLISECONDS)};
    store_begin_write(copy);
    store_save_cluster(copy, &cluster);
    session_end(session);

    struct site *site = store_load_site(copy);
    disarm_site(site);
    remove_secrets(copy, session->dialect, site, &calls);
    store_save_site(copy, site);
    store_commit(copy);
    struct strings entries = {0};
    list_each(call, &calls)
        list_add(&entries, call_log_pack(call));
    struct buf bytes = image_pack(copy, &entries);
    store_close(copy);
    return bytes;
}

/* The file itself, if `file` is a link to it. */
static const char *choose_target(const char *home, const char *file)
{
    char resolved[PATH_MAX];
    const char *target = realpath(file, resolved) ? text_copy(resolved) : file;
    /* Before it is opened, which for the database would drop this process's locks. */
    if (files_are_same(path_folder(target), home) && removal_is_reserved(path_base(target)))
        die("cannot write %s: the cluster needs that name", file);
    if (!path_exists(target))
        return target;
    if (path_type(target) == S_IFDIR)
        die("cannot write %s: %s", file, strerror(EISDIR));
    struct buf head =
        path_type(target) == S_IFREG ? file_head(target, strlen(IMAGE_HEADING)) : (struct buf){0};
    if (!head.bytes || (head.length > 0 && !text_equal(head.bytes, IMAGE_HEADING)))
        die("%s exists and is not a snapshot; remove it, or choose another name", file);
    if (access(target, W_OK) < 0)
        die_errno("cannot write %s", file);
    return target;
}

void snapshot_save(struct session *session, const char *file)
{
    const char *target = choose_target(session->home, file), *folder = path_folder(target);
    struct buf bytes = take(session);
    const char *draft = text_format("%s/.mocksched.%s", folder, new_uuid());
    struct stat earlier;
    int descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                          stat(target, &earlier) == 0 ? earlier.st_mode & SHARED_FILE : SHARED_FILE);
    if (descriptor < 0)
        die_errno("cannot write %s", file);
    if (!file_close_after(descriptor, file_write_descriptor(descriptor, bytes.bytes, bytes.length) &&
                                          fsync(descriptor) == 0) ||
        rename(draft, target) < 0) {
        int cause = errno;
        unlink(draft);
        die("cannot write %s: %s", file, strerror(cause));
    }
    file_sync(folder);
}

/* ---- Restoring ---- */

struct buf snapshot_read(const char *file)
{
    /* A pipe will do, but it can be opened only once. A file of another kind may have no end. */
    struct buf bytes = {0};
    FILE *stream = fopen(file, "re");
    char block[BUFSIZ];
    for (size_t length; stream && (length = fread(block, 1, sizeof block, stream)) > 0;) {
        buf_add_bytes(&bytes, block, length);
        if (!text_after(bytes.bytes, IMAGE_HEADING))
            break;
    }
    if (!stream || ferror(stream))
        die_errno("cannot read the snapshot %s", file);
    fclose(stream);
    return bytes;
}

static void restore_site(struct store *store, const char *file, const char *timing)
{
    const char *text = store_site_text(store), *error = NULL;
    struct scanner scanner = scanner_start(text);
    int number;
    /* A stored site is whole, so this could only be a way to have one of the user's files read. */
    for (const char *line; (line = scanner_next(&scanner, &number));)
        if (text_after_nocase(line, "Include"))
            image_fail(file, "its site includes a file");
    if (!site_parse(text, "its site", &error))
        image_fail(file, error);
    struct site *site = store_load_site(store);
    disarm_site(site);
    if (timing)
        site_set_setting(site, "MockTiming", timing);
    store_save_site(store, site);
}

static const struct simulation to_its_time_limit = {.enabled = true, .duration = UNLIMITED};

struct inspection {
    const char *file;
    const struct site *site;
    struct pool *pool;     /* for the list */
    struct numbers active; /* the keys of real jobs that are not over */
};

static bool is_on_known_nodes(const struct site *site, const struct allocation *allocation)
{
    return !list_any(share, &allocation->shares, (uint64_t)share->node >= site->nodes.count);
}

/* Even a job that is over must be a simulated one: it may be requeued, and `why` would read its files. */
static void disarm_job(struct job *job, void *context)
{
    struct inspection *inspection = context;
    if (!job->request.user || !is_on_known_nodes(inspection->site, &job->allocation))
        image_fail(inspection->file, "a job in it makes no sense");
    job->attempt = NULL;
    job->request.is_restored = true;
    if (job_is_simulated(job))
        return;
    if (job_is_active(job)) {
        struct pool *earlier = pool_use(inspection->pool);
        list_add(&inspection->active, job->key);
        pool_use(earlier);
    } else {
        job->was_real = true;
        job->request.simulation = to_its_time_limit;
    }
}

static void inspect_step(struct step *step, void *context)
{
    const struct inspection *inspection = context;
    if (!is_on_known_nodes(inspection->site, &step->allocation))
        image_fail(inspection->file, "a step in it makes no sense");
}

/* The store does not know their kinds. */
static void inspect_faults(struct store *store, const char *file)
{
    struct faults faults = store_load_faults(store);
    if (list_any(fault, &faults, fault->kind < 0 || fault->kind >= FAULT_KINDS))
        image_fail(file, "a fault in it makes no sense");
}

/* Through the engine, which keeps count of real jobs and gives these their ends. */
static void simulate_jobs(struct engine *engine, const struct numbers *keys)
{
    struct numbers ending = {0};
    bool was_capped = false;
    list_each(key, keys) {
        struct pool *pool = pool_enter();
        struct job *job = store_load_job(engine->store, *key);
        bool is_ending = job->completing;
        was_capped |= job->reason == REASON_REAL_JOB_CAP;
        job->request.simulation = to_its_time_limit;
        job->was_real = job->completing;
        job->claimed &= job->has_reached_epilog;
        engine_annotate(engine, job);
        pool_leave(pool);
        if (is_ending)
            list_add(&ending, *key);
    }
    /* They only waited for their processes to go. */
    list_each(key, &ending)
        engine_finish(engine, store_load_job(engine->store, *key), &(struct outcome){.signal = SIGTERM},
                      REQUEUE_NONE);
    if (was_capped)
        engine_cap_real_jobs(engine, 0, SHORT_OF_NOTHING);
    engine->cluster.real_active = engine->cluster.real_running = 0;
}

struct restored *snapshot_restore(const struct buf *bytes, const char *file, double speed, const char *timing)
{
    struct restored *restored = pool_new(struct restored);
    struct strings entries = {0};
    struct store *store = restored->store = image_unpack(bytes, file, &entries);
    list_each(entry, &entries) {
        struct logged_call call = {0};
        if (!call_log_unpack(*entry, &call))
            image_fail(file, "a call in it makes no sense");
        list_add(&restored->calls, call);
    }
    store_begin_write(store);
    restore_site(store, file, timing);
    restored->site = store_load_site(store);
    struct inspection inspection = {file, restored->site, pool_current()};
    store_rewrite_jobs(store, disarm_job, &inspection);
    store_rewrite_steps(store, inspect_step, &inspection);
    inspect_faults(store, file);
    store_take_signals(store);

    struct engine *engine = engine_create(store);
    engine_begin(engine);
    session_describe_jobs(engine);
    struct cluster *cluster = &engine->cluster;
    if (cluster->clock.origin < cluster->time || cluster->time <= 0 || cluster->clock.origin > LAST_TIME)
        image_fail(file, "its clock makes no sense");
    cluster->uuid = new_uuid();
    cluster->simulate = true;
    cluster->clock = clock_start(cluster->clock.origin, speed);
    engine_look_at(engine, cluster->clock.origin);
    simulate_jobs(engine, &inspection.active);
    engine_settle(engine);
    store_commit(store);
    view_set_describer(store, NULL, NULL);
    engine_free(engine);
    return restored;
}
