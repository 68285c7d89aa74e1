#include "slurm/submit/batch.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/input_limits.h"
#include "base/list_search.h"
#include "base/pool.h"
#include "slurm/lua/plugins.h"
#include "slurm/submit/preamble.h"

enum { MAX_COMPONENTS = 128 };

static const struct origin command_line = {.kind = ORIGIN_COMMAND_LINE};

const struct option_row *batch_option_table(void)
{
    return submit_option_table(SUBMITTER_SBATCH, NULL);
}

bool batch_read_command_line(struct batch *batch, const struct strings *words)
{
    *batch = (struct batch){.operands = *words};
    submission_init(&batch->line, SUBMITTER_SBATCH, batch_option_table());
    for (;;) {
        struct arguments segment = options_scan(batch->line.table, &batch->operands, OPTIONS_FIRST);
        if (!submission_apply_all(&batch->line, &segment, command_line))
            return false;
        list_add(&batch->segments, segment);
        batch->operands = segment.operands;
        if (batch->operands.count == 0 || !text_equal(batch->operands.items[0], ":"))
            break;
        list_remove(&batch->operands, 0);
    }
    return !batch->line.wrap || batch->operands.count == 0 ||
           submission_fail(&batch->line, STATUS_FAILURE, "Script arguments not permitted with --wrap option");
}

/* ---- The script ---- */

/* Slurm looks in the current folder, then along PATH. */
static const char *find_script(const char *name)
{
    if (name[0] == '/' || name[0] == '.')
        return name;
    if (access(name, R_OK) == 0)
        return path_join(path_current(), name);
    struct strings folders = strings_split(getenv("PATH"), ":");
    list_each(folder, &folders)
        if (access(path_join(*folder, name), R_OK) == 0)
            return path_join(*folder, name);
    return name;
}

bool batch_load_script(struct batch *batch)
{
    if (batch->line.wrap) {
        buf_format(&batch->script, "#!/bin/sh\n# This script was created by sbatch --wrap.\n\n%s\n",
                   batch->line.wrap);
        return true;
    }
    const char *name = batch->operands.count ? batch->operands.items[0] : NULL;
    batch->path = name ? find_script(name) : NULL;
    bool is_read = name ? file_read(batch->path, MAX_SCRIPT_SIZE, &batch->script)
                        : file_read_descriptor(STDIN_FILENO, MAX_SCRIPT_SIZE, &batch->script);
    if (!is_read && errno == EFBIG)
        return submission_fail(&batch->line, STATUS_FAILURE, "Batch script is larger than %d bytes",
                               MAX_SCRIPT_SIZE);
    if (!is_read && name && errno != EISDIR)
        return submission_fail(&batch->line, STATUS_FAILURE, "Unable to open file %s", name);
    return preamble_check_script(&batch->line, &batch->script);
}

/* ---- The components ---- */

static const char *script_name(const struct batch *batch)
{
    return batch->operands.count ? batch->operands.items[0] : "stdin";
}

/* The options that one component of a heterogeneous job hands on to the next. */
static bool is_carried(const struct given_option *given)
{
    return text_is_among(
        given->row->name,
        "account acctg-freq array begin chdir cluster cluster-constraint clusters comment deadline "
        "delay-boot dependency error exclude export export-file get-user-env hold ignore-pbs input job-name "
        "kill-on-invalid-dep mcs-label mem nice no-kill no-requeue open-mode output parsable priority "
        "profile propagate qos quiet reboot requeue reservation signal test-only time time-min verbose wait "
        "wait-all-nodes wckey wrap");
}

static bool apply_directive(struct submission *component, const struct arguments *arguments,
                            struct origin origin)
{
    if (!submission_apply_all(component, arguments, origin))
        return false;
    component->origin = origin;
    return !arguments->operands.count ||
           submission_fail(component, STATUS_BAD_OPTION, "Invalid directive found in batch script: %s",
                           arguments->operands.items[0]);
}

static bool apply_directives(struct submission *component, const struct directives *directives)
{
    for (size_t next = 0; next < directives->words.count;) {
        size_t start = next;
        struct origin origin = {.kind = ORIGIN_DIRECTIVE};
        struct arguments arguments = directives_next(directives, component->table, &next, &origin.line);
        if (apply_directive(component, &arguments, origin))
            continue;
        if (!submission_recover(component))
            return false;
        /* What follows on the line belongs to the mistake, up to the next option. */
        for (next = start + 1; next < directives->words.count && directives->lines.items[next] == origin.line;
             next++)
            if (text_matches(directives->words.items[next], "-[-a-zA-Z]*"))
                break;
    }
    component->origin = (struct origin){0};
    return true;
}

static bool read_component(struct batch *batch, const struct preamble *preamble, size_t index, size_t count)
{
    const struct submission *earlier = batch_last(batch);
    struct submission *component = pool_new(struct submission);
    submission_init(component, SUBMITTER_SBATCH, batch->line.table);
    component->is_thorough = batch->line.is_thorough;
    list_add(&batch->components, component);

    component->script = index == 0 ? buf_text(&batch->script) : NULL;
    list_each(word, &batch->operands)
        list_add(&component->command, word == batch->operands.items ? text_or(batch->path, *word) : *word);
    if (!cli_filter_set_defaults(batch->filter, component, false))
        return false;
    /* Slurm has read the whole command line once by now, so even the first component inherits from it. */
    if (count > 1 && !submission_carry(component, earlier, is_carried))
        return false;
    if (index < preamble->count && !apply_directives(component, &preamble->items[index]))
        return false;
    if (!batch->line.wrap && !batch->line.ignore_foreign && !component->ignore_foreign &&
        text_equal(text_or(getenv("SBATCH_IGNORE_PBS"), "0"), "0") &&
        !foreign_apply(component, script_name(batch), buf_text(&batch->script)) &&
        !submission_recover(component))
        return false;
    if (!submission_read_environment(component))
        return false;
    /* The command line's last segment holds for all further components of the script. */
    size_t segment = index < batch->segments.count ? index : batch->segments.count - 1;
    if (!submission_apply_all(component, &batch->segments.items[segment], command_line))
        return false;
    if (!cli_filter_before(batch->filter, component, (int64_t)index))
        return false;
    /* What the first component has from later ones yields to its own. */
    const struct given_option *memory = submission_given(component, "mem");
    if (index == 0 && memory && memory->is_carried &&
        (submission_typed(component, "mem-per-cpu") || submission_typed(component, "mem-per-gpu")))
        submission_forget(component, "mem");
    struct request *request = &component->request;
    if (!request->name)
        request->name = batch->line.wrap ? "wrap" : batch->path ? path_base(batch->path) : "sbatch";
    request->command = batch->path;
    request->arguments = words_after(&batch->operands, 1);
    if (count > 1) {
        request->het_size = (int64_t)count;
        request->het_offset = (int64_t)index;
    }
    return submission_check(component);
}

bool batch_read_options(struct batch *batch)
{
    struct preamble preamble = {0};
    if (!cli_filter_set_defaults(batch->filter, &batch->line, true))
        return false;
    if (!batch->line.wrap &&
        !preamble_read(&batch->line, script_name(batch), buf_text(&batch->script), "#SBATCH", &preamble))
        return false;
    size_t count = batch->segments.count > preamble.count ? batch->segments.count : preamble.count;
    if (count > MAX_COMPONENTS)
        return submission_fail(&batch->line, STATUS_FAILURE, "A heterogeneous job has at most %d components",
                               MAX_COMPONENTS);
    for (size_t index = 0; index < count; index++)
        if (!read_component(batch, &preamble, index, count))
            return false;
    return true;
}

struct submission *batch_last(struct batch *batch)
{
    return batch->components.count ? batch->components.items[batch->components.count - 1] : &batch->line;
}

int batch_report(FILE *out, struct batch *batch)
{
    int status = submission_report(out, &batch->line);
    bool is_refused = list_any(component, &batch->components, (*component)->status);
    list_each(component, &batch->components) {
        if (is_refused)
            submission_mark_refused(*component);
        int own = submission_report(out, *component);
        status = status ? status : own;
    }
    return status;
}
