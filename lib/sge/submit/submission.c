#include "sge/submit/submission.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/input_limits.h"
#include "cluster/folder.h"
#include "sge/submit/options.h"
#include "site/resources.h"

#define COMMAND_PREFIX "qsub: "
#define SCRIPT_PREFIX "Unable to read script file because of error: "
#define REQUEST_FILE ".sge_request"

/* Weakest first. */
enum source { SOURCE_REQUEST_FILES, SOURCE_SCRIPT, SOURCE_COMMAND_LINE, SOURCE_COUNT };

static bool is_interactive(const struct sge_submission *submission)
{
    return submission->stamp.kind == JOB_ALLOCATION;
}

static struct sge_scan new_scan(const struct sge_submission *submission, enum origin_kind kind)
{
    return (struct sge_scan){is_interactive(submission) ? sge_qrsh_options() : sge_qsub_options,
                             submission->now,
                             {.kind = kind},
                             submission->site->lenient};
}

/* Keeps what a scan has to say, each message behind its prefix. */
static bool conclude(struct sge_submission *submission, struct sge_scan *scan, const char *warning_prefix,
                     const char *error_prefix)
{
    list_each(warning, &scan->warnings)
        list_add(&submission->warnings, text_format("%s%s", warning_prefix, *warning));
    list_each(remark, &scan->remarks)
        list_add(&submission->remarks, *remark);
    if (!scan->error.text)
        return true;
    submission->error = scan->error;
    submission->error.prefix = error_prefix;
    return false;
}

static bool scan_request_file(struct sge_scan *scan, const char *folder)
{
    struct buf text = {0};
    scan->seen = (struct strings){0};
    return !file_read(path_join(folder, REQUEST_FILE), MAX_SCRIPT_SIZE, &text) ||
           sge_scan_lines(scan, buf_text(&text), "");
}

static bool scan_request_files(struct sge_submission *submission, struct sge_scan *scan)
{
    const char *home = getenv("HOME"), *here = submission->stamp.submit_dir;
    if (!home || text_equal(home, here) || scan_request_file(scan, home))
        scan_request_file(scan, here);
    return conclude(submission, scan, "", NULL);
}

/* Returns the script's path or the binary; NULL means stdin. */
static const char *split_operands(const struct strings *words, size_t next, struct strings *arguments)
{
    const char *command = next < words->count ? words->items[next++] : NULL;
    for (; next < words->count; next++)
        list_add(arguments, words->items[next]);
    return text_equal(command, "--") || text_equal(command, "-") ? NULL : command;
}

static bool read_script(struct sge_submission *submission, const char *path)
{
    struct sge_error *error = &submission->error;
    bool done = path ? file_read(path, MAX_SCRIPT_SIZE, &submission->script)
                     : file_read_descriptor(STDIN_FILENO, MAX_SCRIPT_SIZE, &submission->script);
    int cause = errno;
    if (done && (path || submission->script.length > 0))
        return true;
    error->prefix = SCRIPT_PREFIX;
    if (!done && cause == EFBIG)
        return sge_reject(error, SGE_UNKNOWN_FAILURE, "the script is larger than %d bytes", MAX_SCRIPT_SIZE);
    if (!path)
        return sge_reject(error, SGE_UNKNOWN_FAILURE, "no input read from stdin");
    if (cause != EISDIR)
        return sge_reject(error, SGE_UNREADABLE, "error opening %s: %s", path, strerror(cause));
    error->preface = text_format("error: fread(\"%s\") failed: %s\n", path, strerror(cause));
    return sge_reject(error, SGE_UNKNOWN_FAILURE, "error reading from file %s", path);
}

static const struct sge_option *first_use(const struct sge_options *options, const char *name)
{
    list_each(option, options) {
        if (option->row && text_equal(option->row->name, name))
            return option;
    }
    return NULL;
}

/* -b and -C decide how the script is read, so they are looked at first. Only a source's first one counts. */
static void apply_early(struct sge_draft *draft, const struct sge_scan scans[SOURCE_COUNT], const char *name)
{
    for (size_t source = 0; source < SOURCE_COUNT; source++) {
        const struct sge_option *option = first_use(&scans[source].options, name);
        if (option)
            sge_draft_apply(draft, option);
    }
}

static bool scan_script(struct sge_submission *submission, struct sge_scan scans[SOURCE_COUNT],
                        const char *path)
{
    struct sge_draft early = {.details = {.directive_prefix = "#$", .binary = is_interactive(submission)}};
    if (is_interactive(submission) && !path)
        return sge_reject(&submission->error, SGE_FAILED,
                          "mocksched has no login sessions: give qrsh a command");
    apply_early(&early, scans, "b");
    apply_early(&early, scans, "C");
    if (early.details.binary)
        return path || sge_reject(&submission->error, SGE_BAD_SYNTAX,
                                  COMMAND_PREFIX "command required for a binary job");
    if (!read_script(submission, path))
        return false;
    if (*early.details.directive_prefix)
        sge_scan_lines(&scans[SOURCE_SCRIPT], buf_text(&submission->script), early.details.directive_prefix);
    return conclude(submission, &scans[SOURCE_SCRIPT], "", SCRIPT_PREFIX);
}

/* -clear resets the job. These two say how qsub itself behaves. */
static struct sge_options outlasting_clear(const struct sge_options *options)
{
    struct sge_options kept = {0};
    list_each(option, options)
        if (option->row && (text_equal(option->row->name, "terse") || text_equal(option->row->name, "sync")))
            list_add(&kept, *option);
    return kept;
}

static struct sge_options merge_sources(const struct sge_scan scans[SOURCE_COUNT], bool interactive)
{
    size_t queue_source = 0;
    for (size_t source = 0; source < SOURCE_COUNT; source++)
        queue_source = first_use(&scans[source].options, "q") ? source : queue_source;

    struct sge_options merged = {0};
    for (size_t source = 0; source < SOURCE_COUNT; source++) {
        list_each(option, &scans[source].options) {
            int role = option->row ? option->row->tag : ROLE_PLAIN;
            if (role == ROLE_FOREIGN && interactive && source != SOURCE_COMMAND_LINE)
                continue;
            if (source == SOURCE_SCRIPT && option->row && text_equal(option->row->name, "C"))
                continue;
            if (role == ROLE_CLEAR)
                merged = outlasting_clear(&merged);
            else if (role != ROLE_QUEUES || source == queue_source)
                list_add(&merged, *option);
        }
    }
    return merged;
}

static bool mentions(const struct sge_option *option, const char *resource)
{
    return !option->soft && text_equal(option->row->name, "l") && strstr(option->value, resource);
}

static void note_origin(struct request *request, const struct sge_option *option)
{
    if (option->row->tag == ROLE_QUEUES && !option->soft)
        request->origins[ASPECT_PARTITION] = option->origin;
    if (option->row->tag == ROLE_PARALLEL_ENV)
        request->origins[ASPECT_CPUS] = option->origin;
    if (text_equal(option->row->name, "P"))
        request->origins[ASPECT_ACCOUNT] = option->origin;
    if (mentions(option, RESOURCE_HARD_TIME "="))
        request->origins[ASPECT_TIME] = option->origin;
    if (mentions(option, RESOURCE_HARD_MEMORY "="))
        request->origins[ASPECT_MEMORY] = option->origin;
    if (mentions(option, "gpu="))
        request->origins[ASPECT_GPUS] = option->origin;
}

static struct sge_submitter describe_submitter(const struct site *site, const char *user)
{
    const char *log_name = getenv("LOGNAME");
    return (struct sge_submitter){
        .home = getenv("HOME"),
        .log_name = log_name && getenv(USER_VARIABLE) ? user : log_name,
        .path = getenv("PATH"),
        .shell = getenv("SHELL"),
        .tz = getenv("TZ"),
        .mail = getenv("MAIL"),
        .host = text_or(getenv("HOST"), site->login_host),
    };
}

static const char *after_last_slash(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* qrsh looks only at the first word of a quoted command line. */
static const char *default_name(const struct sge_submission *submission, const char *command)
{
    if (!is_interactive(submission))
        return after_last_slash(command);
    struct strings words = strings_split(command, "; ");
    const char *name = words.count ? after_last_slash(words.items[0]) : "";
    return *name ? name : SGE_QRSH_NAME;
}

static void build_draft(struct sge_submission *submission, const char *command,
                        const struct strings *arguments)
{
    struct sge_draft *draft = &submission->draft;
    struct request *request = &draft->request;
    *draft = (struct sge_draft){
        .request = submission->stamp, .now = submission->now, .lenient = submission->site->lenient};
    draft->details.submitter = describe_submitter(submission->site, request->user);
    draft->details.binary = draft->details.immediate = is_interactive(submission);
    request->command = text_or(command, "STDIN");
    request->arguments = *arguments;
    request->name = default_name(submission, request->command);

    sge_draft_export(draft, "TERM", NULL);
    list_each(option, &submission->options) {
        sge_draft_apply(draft, option);
        note_origin(request, option);
    }
    if (text_empty(draft->details.directive_prefix))
        draft->details.directive_prefix = NULL;
    if (draft->export_all)
        sge_draft_export_all(draft);
    draft->details.names_recipients = draft->details.mail_list.count > 0;
    if (!draft->details.names_recipients)
        list_add(&draft->details.mail_list,
                 (struct sge_address){request->user, submission->site->login_host});
    const struct range *tasks = &draft->details.task_range;
    if (draft->is_array)
        request->array = ranges_span(tasks->first, tasks->last, tasks->step);
    sge_draft_finish(draft);
}

bool sge_read_submission(struct sge_submission *submission, const struct strings *words)
{
    struct sge_scan scans[SOURCE_COUNT] = {
        [SOURCE_REQUEST_FILES] = new_scan(submission, ORIGIN_ENVIRONMENT),
        [SOURCE_SCRIPT] = new_scan(submission, ORIGIN_DIRECTIVE),
        [SOURCE_COMMAND_LINE] = new_scan(submission, ORIGIN_COMMAND_LINE),
    };
    size_t next = 0;
    if (!scan_request_files(submission, &scans[SOURCE_REQUEST_FILES]))
        return false;
    sge_scan_options(&scans[SOURCE_COMMAND_LINE], words, &next);
    if (!conclude(submission, &scans[SOURCE_COMMAND_LINE], COMMAND_PREFIX, COMMAND_PREFIX))
        return false;
    apply_early(&submission->draft, scans, "help");
    if (submission->draft.help)
        return true;

    struct strings arguments = {0};
    const char *command = split_operands(words, next, &arguments);
    if (!scan_script(submission, scans, command))
        return false;
    submission->options = merge_sources(scans, is_interactive(submission));
    if (first_use(&submission->options, "help"))
        return sge_reject(&submission->error, SGE_UNKNOWN_OPTION,
                          COMMAND_PREFIX "-help not allowed in this context");
    if (!sge_options_are_known(&submission->options, is_interactive(submission) ? "" : COMMAND_PREFIX,
                               &submission->error))
        return false;
    build_draft(submission, command, &arguments);
    return true;
}

struct payload sge_submission_payload(const struct sge_submission *submission)
{
    const struct sge_draft *draft = &submission->draft;
    return (struct payload){draft->details.binary ? NULL : buf_text(&submission->script), draft->inherited};
}
