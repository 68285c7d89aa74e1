#include "slurm/job/paths.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

/* What %a gives outside an array task: Slurm's 32-bit "no value". */
#define NO_TASK_NUMBER INT64_C(4294967294)

enum { MAX_PADDING = 10 };

/* The controller knows only these; the rest are filled in on the node. */
static const char controller_fields[] = "Aabjux";
static const char node_fields[] = "AabjuxJNnst";

static const char *padded(int64_t number, int width)
{
    return text_format("%0*" PRId64, width, number);
}

static const char *field_text(char field, int width, const struct path_owner *owner)
{
    const struct job *job = owner->job;
    int64_t task = job->task == NO_TASK ? NO_TASK_NUMBER : job->task;
    switch (field) {
    case 'A':
        return padded(job_family(job), width);
    case 'a':
        return padded(task, width);
    case 'b':
        return padded(task % 10, width);
    case 'J':
        if (owner->step != BATCH_STEP)
            return text_format("%s.%" PRId64, padded(job->id, width), owner->step);
        return padded(job->id, width);
    case 'j':
        return padded(job->id, width);
    case 'N':
        return owner->node_name;
    case 'n':
        return padded(owner->node_index, width);
    case 's':
        if (owner->lacks_step)
            return "(null)";
        return owner->step == BATCH_STEP ? "batch" : padded(owner->step, width);
    case 't':
        return padded(owner->task, width);
    case 'u':
        return owner->lacks_user ? "(null)" : job->request.user;
    default:
        return job->request.name;
    }
}

/* `at` follows a percent sign. Gives the field's letter, and its padding. */
static const char *skip_width(const char *at, int *width)
{
    for (*width = 0; isdigit((unsigned char)*at); at++)
        *width = (int)smaller_of(*width * 10 + (*at - '0'), MAX_PADDING);
    return at;
}

static const char *expand_fields(const char *pattern, const char *fields, const struct path_owner *owner)
{
    struct buf path = {0};
    for (const char *at = pattern; *at; at++) {
        int width;
        const char *field = *at == '%' ? skip_width(at + 1, &width) : NULL;
        if (field && *field && strchr(fields, *field)) {
            buf_add(&path, field_text(*field, width, owner));
            at = field;
        } else if (field && at[1] == '%') {
            buf_add_char(&path, *at++);
        } else if (!field || field == at + 1 || fields == controller_fields) {
            /* The node drops the percent sign of an unknown field that has a width. */
            buf_add_char(&path, *at);
        }
    }
    return buf_text(&path);
}

static const char *without_escapes(const char *pattern)
{
    struct buf path = {0};
    for (const char *at = pattern; *at; at++) {
        if (*at == '\\' && at[1] == '\\')
            buf_add_char(&path, *at++);
        else if (*at != '\\')
            buf_add_char(&path, *at);
    }
    return buf_text(&path);
}

const char *slurm_expand_pattern(const char *pattern, const struct path_owner *owner)
{
    /* One backslash anywhere turns every field off. */
    return strchr(pattern, '\\') ? without_escapes(pattern) : expand_fields(pattern, node_fields, owner);
}

bool slurm_pattern_is_per_task(const char *pattern)
{
    if (strchr(pattern, '\\'))
        return false;
    for (const char *at = strchr(pattern, '%'); at; at = strchr(at + 1, '%')) {
        int width;
        const char *field = skip_width(at + 1, &width);
        if (*field && strchr("tnN", *field))
            return true;
        at += at[1] == '%';
    }
    return false;
}

const char *slurm_stream_pattern(const struct job *job, enum stream stream)
{
    const struct request *request = &job->request;
    if (stream == STREAM_INPUT)
        return text_or(request->input, "/dev/null");
    if (stream == STREAM_ERROR && request->error)
        return request->error;
    return text_or(request->output, job->array_id ? "slurm-%A_%a.out" : "slurm-%j.out");
}

const char *slurm_shown_path(const struct job *job, enum stream stream)
{
    struct path_owner owner = {.job = job, .step = BATCH_STEP};
    const char *path = expand_fields(slurm_stream_pattern(job, stream), controller_fields, &owner);
    return path[0] == '/' ? path : text_format("%s/%s", job->request.work_dir, path);
}
