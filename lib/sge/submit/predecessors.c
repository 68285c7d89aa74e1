/* Resolves -hold_jid and -hold_jid_ad. A job that has ended, or never was, holds nothing back. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "sge/submit/checks.h"
#include "site/resources.h"

static struct jobs find_predecessors(struct sge_inspection *inspection, const char *reference)
{
    struct job_filter filter = {.active_only = true};
    bool by_id = isdigit((unsigned char)*reference);
    if (by_id) {
        list_add(&filter.ids, strtoll(reference, NULL, 10));
    } else {
        filter.user = inspection->draft->request.user;
        filter.name = strpbrk(reference, "*?[|&!(") ? NULL : reference;
    }
    struct jobs rows = store_find_jobs(inspection->engine->store, &filter), found = {0};
    list_each(row, &rows) {
        bool repeats = found.count > 0 && found.items[found.count - 1]->id == (*row)->id;
        if (!repeats && (by_id || filter.name || resource_pattern_matches(reference, (*row)->request.name)))
            list_add(&found, *row);
    }
    return found;
}

static bool has_same_tasks(const struct sge_draft *draft, const struct job *predecessor)
{
    struct range own = draft->details.task_range, other = sge_details_of(&predecessor->request).task_range;
    return own.first == other.first && own.last == other.last;
}

static void depend_on(struct request *request, enum dependency_kind kind, int64_t id)
{
    list_each(known, &request->dependencies) {
        if (known->kind == kind && known->id == id)
            return;
    }
    list_add(&request->dependencies, (struct dependency){.kind = kind, .id = id, .task = NO_TASK});
}

static bool reject_lack_of_tasks(struct sge_error *error)
{
    return sge_reject(error, SGE_FAILED,
                      "Can only specify \"-hold_jid_ad\" option with an array job (using \"-t\" option)");
}

static bool resolve(struct sge_inspection *inspection, const char *reference, enum dependency_kind kind)
{
    struct sge_error *error = &inspection->error;
    if (isdigit((unsigned char)*reference) && strchr(reference, '.'))
        return sge_reject(error, SGE_FAILED, "denied: job \"%s\" not found", reference);
    struct jobs predecessors = find_predecessors(inspection, reference);
    list_each(row, &predecessors) {
        if ((*row)->id == inspection->id)
            return sge_reject(error, SGE_FAILED, "denied: job \"%lld\" may not be its own jobnet predecessor",
                              (long long)inspection->id);
        if (kind == AFTER_SAME_TASK_END && !(*row)->array_id)
            return reject_lack_of_tasks(error);
        if (kind == AFTER_SAME_TASK_END && !has_same_tasks(inspection->draft, *row))
            return sge_reject(
                error, SGE_FAILED,
                "This array job must have the same range of sub-tasks as the dependent array job "
                "specified with -hold_jid_ad");
        depend_on(&inspection->draft->request, kind, (*row)->id);
    }
    return true;
}

bool sge_check_predecessors(struct sge_inspection *inspection)
{
    struct sge_draft *draft = inspection->draft;
    draft->request.dependencies = (struct dependencies){0};
    list_each(reference, &draft->details.hold_jids) {
        if (!resolve(inspection, *reference, AFTER_END))
            return false;
    }
    if (draft->details.hold_jids_ad.count > 0 && draft->request.array.count == 0)
        return reject_lack_of_tasks(&inspection->error);
    list_each(reference, &draft->details.hold_jids_ad) {
        if (!resolve(inspection, *reference, AFTER_SAME_TASK_END))
            return false;
    }
    return true;
}
