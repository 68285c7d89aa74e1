#include "sge/submit/submission.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/input_limits.h"
#include "cluster/folder.h"
#include "cluster/host_names.h"
#include "cluster/modules/functions.h"
#include "machine/programs.h"
#include "sge/submit/options.h"
#include "site/resources.h"

#define COMMAND_PREFIX "qsub: "
#define SCRIPT_PREFIX "Unable to read script file because of error: "
#define REQUEST_FILE ".sge_request"

/* Weakest first. */
enum source { SOURCE_REQUEST_FILES, SOURCE_SCRIPT, SOURCE_COMMAND_LINE, SOURCE_COUNT };

static bool is_interactive(const struct sge_submission *submission)
{
    return submission->form != FORM_BATCH;
}

static enum sge_login login_of(const struct sge_submission *submission)
{
    return submission->form == FORM_QLOGIN       ? LOGIN_QLOGIN
           : submission->form == FORM_QRSH_LOGIN ? LOGIN_QRSH
                                                 : LOGIN_NONE;
}

static struct sge_scan new_scan(const struct sge_submission *submission, enum origin_kind kind)
{
    return (struct sge_scan){sge_options_of(submission->form),
                             submission->now,
                             {.kind = kind},
                             submission->site->lenient,
                             kind == ORIGIN_DIRECTIVE ? submission->errors : NULL};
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

/* -b and -C decide how the script is read, so they are looked at first. Only a source's first one counts. */
static void apply_early(struct sge_draft *draft, const struct sge_scan scans[SOURCE_COUNT], const char *name)
{
    for (size_t source = 0; source < SOURCE_COUNT; source++) {
        const struct sge_option *option = sge_options_find(&scans[source].options, name);
        if (option)
            sge_draft_apply(draft, option);
    }
}

static bool scan_script(struct sge_submission *submission, struct sge_scan scans[SOURCE_COUNT],
                        const char *path)
{
    struct sge_draft early = {.details = {.directive_prefix = "#$", .binary = is_interactive(submission)}};
    if (login_of(submission) || submission->form == FORM_TASK)
        return true;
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

static struct sge_options merge_sources(const struct sge_scan scans[SOURCE_COUNT], bool interactive)
{
    size_t queue_source = 0;
    for (size_t source = 0; source < SOURCE_COUNT; source++)
        queue_source = sge_options_find(&scans[source].options, "q") ? source : queue_source;

    struct sge_options merged = {0};
    for (size_t source = 0; source < SOURCE_COUNT; source++) {
        list_each(option, &scans[source].options) {
            int role = option->row ? option->row->tag : ROLE_PLAIN;
            if (role == ROLE_FOREIGN && interactive && source != SOURCE_COMMAND_LINE)
                continue;
            if (source == SOURCE_SCRIPT && sge_option_is(option, "C"))
                continue;
            /* -clear resets the job. -terse and -sync say how qsub itself behaves. */
            for (size_t i = role == ROLE_CLEAR ? merged.count : 0; i--;)
                if (!sge_option_is(&merged.items[i], "terse") && !sge_option_is(&merged.items[i], "sync"))
                    list_remove(&merged, i);
            if (role != ROLE_CLEAR && (role != ROLE_QUEUES || source == queue_source))
                list_add(&merged, *option);
        }
    }
    return merged;
}

static void note_origin(struct request *request, const struct sge_option *option)
{
    const char *resources = !option->soft && sge_option_is(option, "l") ? option->value : "";
    const bool concerns[COUNT_OF(request->origins)] = {
        [ASPECT_PARTITION] = !option->soft && sge_option_is(option, "q"),
        [ASPECT_CPUS] = sge_option_is(option, "pe"),
        [ASPECT_ACCOUNT] = sge_option_is(option, "P"),
        [ASPECT_TIME] = strstr(resources, RESOURCE_HARD_TIME "="),
        [ASPECT_MEMORY] = strstr(resources, RESOURCE_HARD_MEMORY "="),
        [ASPECT_GPUS] = strstr(resources, "gpu="),
    };
    for (size_t aspect = 0; aspect < COUNT_OF(concerns); aspect++)
        if (concerns[aspect])
            request->origins[aspect] = option->origin;
}

/* qrsh looks only at the first word of a quoted command line. */
static const char *default_name(const char *command, bool interactive)
{
    if (interactive) {
        command += strspn(command, "; ");
        command = text_slice(command, strcspn(command, "; "));
    }
    const char *slash = strrchr(command, '/'), *name = slash ? slash + 1 : command;
    return interactive && !*name ? SGE_QRSH_NAME : name;
}

static void begin_login(struct sge_draft *draft, enum sge_login login)
{
    draft->details.login = login;
    draft->details.binary = false;
    draft->verbose = login == LOGIN_QLOGIN;
    draft->request.command = program_shell();
    draft->request.name = login == LOGIN_QLOGIN ? "QLOGIN" : "QRLOGIN";
    list_add(&draft->details.stdout_paths, (struct sge_path){.path = "/dev/null"});
    list_add(&draft->details.stderr_paths, (struct sge_path){.path = "/dev/null"});
}

static void build_draft(struct sge_submission *submission, const char *command,
                        const struct strings *arguments)
{
    struct sge_draft *draft = &submission->draft;
    struct request *request = &draft->request;
    *draft = (struct sge_draft){
        .request = submission->stamp, .now = submission->now, .lenient = submission->site->lenient};
    draft->details.submitter = (struct sge_submitter){
        .home = getenv("HOME"),
        .log_name = getenv("LOGNAME") && getenv(USER_VARIABLE) ? request->user : getenv("LOGNAME"),
        .path = getenv("PATH"),
        .shell = getenv("SHELL"),
        .tz = getenv("TZ"),
        .mail = getenv("MAIL"),
        .host = text_or(getenv("HOST"), host_names_current(submission->site)),
    };
    draft->details.binary = draft->details.immediate = is_interactive(submission);
    request->command = text_or(command, "STDIN");
    request->arguments = *arguments;
    request->name = default_name(request->command, is_interactive(submission));

    if (login_of(submission))
        begin_login(draft, login_of(submission));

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
                 (struct sge_address){request->user, host_names_current(submission->site)});
    const struct range *tasks = &draft->details.task_range;
    if (draft->is_array)
        request->array = ranges_span(tasks->first, tasks->last, tasks->step);
    request->immediate = draft->details.immediate;
    sge_draft_finish(draft);
}

enum sge_form sge_qrsh_form(const struct sge_submission *submission, const struct strings *words)
{
    struct sge_scan scan = new_scan(submission, ORIGIN_COMMAND_LINE);
    size_t next = 0;
    if (!sge_scan_options(&scan, words, &next))
        return FORM_COMMAND;
    if (sge_options_find(&scan.options, "inherit"))
        return FORM_TASK;
    return next < words->count ? FORM_COMMAND : FORM_QRSH_LOGIN;
}

void sge_redraft(struct sge_submission *submission)
{
    struct request former = submission->draft.request;
    build_draft(submission, former.command, &former.arguments);
}

/* One error for each line. */
static void leave_out_unknown(struct sge_submission *submission)
{
    struct sge_options known = {0};
    list_each(option, &submission->options) {
        struct sge_error error = {0};
        if (sge_options_are_known(&(struct sge_options){option, 1}, COMMAND_PREFIX, &error))
            list_add(&known, *option);
        else if (!submission->errors->count ||
                 submission->errors->items[submission->errors->count - 1].line != error.line)
            list_add(submission->errors, error);
    }
    submission->options = known;
}

bool sge_read_submission(struct sge_submission *submission, const struct strings *words)
{
    struct sge_scan scans[SOURCE_COUNT] = {
        [SOURCE_REQUEST_FILES] = new_scan(submission, ORIGIN_ENVIRONMENT),
        [SOURCE_SCRIPT] = new_scan(submission, ORIGIN_DIRECTIVE),
        [SOURCE_COMMAND_LINE] = new_scan(submission, ORIGIN_COMMAND_LINE),
    };
    size_t next = 0;
    const char *home = getenv("HOME"), *here = submission->stamp.submit_dir;
    if (!home || text_equal(home, here) || scan_request_file(&scans[SOURCE_REQUEST_FILES], home))
        scan_request_file(&scans[SOURCE_REQUEST_FILES], here);
    if (!conclude(submission, &scans[SOURCE_REQUEST_FILES], "", NULL))
        return false;
    sge_scan_options(&scans[SOURCE_COMMAND_LINE], words, &next);
    if (!conclude(submission, &scans[SOURCE_COMMAND_LINE], COMMAND_PREFIX, COMMAND_PREFIX))
        return false;
    apply_early(&submission->draft, scans, "help");
    if (submission->draft.help)
        return true;

    struct strings arguments = {0};
    const char *command = next < words->count ? words->items[next++] : NULL; /* NULL means stdin */
    if (text_equal(command, "--") || text_equal(command, "-"))
        command = NULL;
    while (next < words->count)
        list_add(&arguments, words->items[next++]);
    if (!scan_script(submission, scans, command))
        return false;
    submission->options = merge_sources(scans, is_interactive(submission));
    if (sge_options_find(&submission->options, "help"))
        return sge_reject(&submission->error, SGE_UNKNOWN_OPTION,
                          COMMAND_PREFIX "-help not allowed in this context");
    if (submission->errors)
        leave_out_unknown(submission);
    if (!sge_options_are_known(&submission->options, is_interactive(submission) ? "" : COMMAND_PREFIX,
                               &submission->error))
        return false;
    if (command && login_of(submission))
        return sge_reject(&submission->error, SGE_UNKNOWN_OPTION, "Unknown option script");
    build_draft(submission, command, &arguments);
    return true;
}

struct payload sge_submission_payload(const struct sge_submission *submission)
{
    const struct sge_draft *draft = &submission->draft;
    struct payload payload = {draft->details.binary || draft->details.login ? NULL
                                                                            : buf_text(&submission->script)};
    struct strings own = strings_from(environ);
    list_each(entry, &draft->inherited)
        list_add(&payload.environment, *entry);
    module_functions_pass_on(&own, &payload.environment);
    return payload;
}
