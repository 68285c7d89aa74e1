/* --nodelist, --exclude and --nodefile, and the host files that they may name. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/hostlist.h"
#include "slurm/submit/setters.h"
#include "slurm/text/names.h"

enum { MAX_FILE_SIZE = 16 << 20 };

/* Replaces a file's name with the hosts that it lists. */
static bool read_host_file(struct submission *submission, const char **list)
{
    struct buf content = {0};
    if (!**list)
        return false;
    if (!file_read(*list, MAX_FILE_SIZE, &content) && errno != EISDIR)
        return submission_fail(submission, STATUS_FAILURE,
                               "slurm_allocate_resources error opening file %s, %s", *list, strerror(errno));
    struct strings lines = strings_split(buf_text(&content), "\r\n"), hosts = {0};
    list_each(line, &lines) {
        const char *entry = text_trim(text_slice(*line, strcspn(*line, "#")));
        if (*entry)
            list_add(&hosts, entry);
    }
    *list = strings_join(&hosts, ",");
    return hosts.count > 0 || submission_fail(submission, STATUS_FAILURE, "Hostlist is empty!");
}

static bool read_host_files(struct submission *submission)
{
    struct request *request = &submission->request;
    const char *variable = getenv("SLURM_HOSTFILE");
    if (submission->node_file) {
        submission_blame(submission, "nodefile");
        request->required_nodes = submission->node_file;
        if (!read_host_file(submission, &request->required_nodes))
            return submission_fail(submission, STATUS_BAD_OPTION, "Invalid --nodefile node file");
    } else if (!request->required_nodes && variable) {
        request->required_nodes = strchr(variable, '/') ? variable : text_format("./%s", variable);
        submission->details.distribution = "arbitrary";
        if (!read_host_file(submission, &request->required_nodes))
            return submission_fail(submission, STATUS_FAILURE, "Failure getting NodeNames from hostfile");
    }
    const char **const lists[] = {&request->required_nodes, &request->excluded_nodes};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (*lists[i] && strchr(*lists[i], '/') && !read_host_file(submission, lists[i]))
            return false;
        if (text_empty(*lists[i]))
            *lists[i] = NULL;
    }
    return true;
}

static struct strings distinct_hosts(const struct strings *hosts)
{
    struct strings sorted = {0}, distinct = {0};
    list_each(host, hosts)
        list_add(&sorted, *host);
    hostlist_sort(&sorted);
    list_each(host, &sorted)
        if (distinct.count == 0 || !text_equal(*host, distinct.items[distinct.count - 1]))
            list_add(&distinct, *host);
    return distinct;
}

/* The list then names a node for each task. */
static bool is_laid_out_by_list(const struct submission *submission)
{
    const char *distribution = text_or(submission->details.distribution, "");
    return text_after_nocase(distribution, "arbitrary") || text_after_nocase(distribution, "hostfile");
}

bool node_lists_check(struct submission *submission)
{
    struct request *request = &submission->request;
    struct strings hosts = {0}, excluded = {0};
    const char *bad_range = NULL;
    if (!read_host_files(submission))
        return false;
    if (request->excluded_nodes && hostlist_expand(request->excluded_nodes, &excluded, NULL)) {
        excluded = distinct_hosts(&excluded);
        request->excluded_nodes = hostlist_fold(&excluded);
    }
    bool is_arbitrary = is_laid_out_by_list(submission);
    if (is_arbitrary) {
        submission_blame(submission, "distribution");
        if (submission_typed(submission, "nodes"))
            return submission_fail(submission, STATUS_FAILURE,
                                   "--nodes is incompatible with --distribution=arbitrary");
        if (!request->required_nodes && submission->submitter == SUBMITTER_SRUN && !request->tasks)
            return submission_fail(submission, STATUS_FAILURE, "invalid number of tasks (-n 0)");
        if (!request->required_nodes)
            return submission_fail(submission, STATUS_FAILURE,
                                   "With Arbitrary distribution you need to specify a nodelist or "
                                   "hostfile with the -w option");
    }
    if (!request->required_nodes)
        return true;
    submission_blame(submission, "nodelist");
    if (!hostlist_expand(request->required_nodes, &hosts, &bad_range)) {
        if (bad_range)
            submission_note(submission, NOTICE_ERROR, "%s", slurm_bad_range_text(bad_range));
        return submission_fatal(submission, "Invalid node list specified");
    }
    struct strings distinct = distinct_hosts(&hosts);
    request->required_nodes = hostlist_fold(is_arbitrary ? &hosts : &distinct);
    if (is_arbitrary && !request->tasks)
        request->tasks = (int64_t)hosts.count;
    if (!submission->details.nodes_given) {
        request->min_nodes = (int64_t)distinct.count;
        request->origins[ASPECT_NODES] = submission->origin;
    }
    return true;
}

bool node_lists_outnumber_tasks(const struct submission *submission)
{
    const struct request *request = &submission->request;
    struct strings hosts = {0};
    return is_laid_out_by_list(submission) && hostlist_expand(request->required_nodes, &hosts, NULL) &&
           (int64_t)distinct_hosts(&hosts).count > request->tasks;
}
