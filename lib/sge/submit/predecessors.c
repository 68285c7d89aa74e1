/* Resolves -hold_jid and -hold_jid_ad. A job that has ended, or never was, holds nothing back. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "sge/submit/submission.h"
#include "site/resources.h"

#define ONLY_FOR_ARRAYS "Can only specify \"-hold_jid_ad\" option with an array job (using \"-t\" option)"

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

static bool resolve(struct sge_inspection *inspection, const char *reference, enum dependency_kind kind)
{
    struct dependencies *known = &inspection->draft->request.dependencies;
    if (isdigit((unsigned char)*reference) && strchr(reference, '.'))
        return REFUSE(inspection, "denied: job \"%s\" not found", reference);
    struct jobs predecessors = find_predecessors(inspection, reference);
    list_each(row, &predecessors) {
        int64_t id = (*row)->id;
        if (id == inspection->id)
            return REFUSE(inspection, "denied: job \"%lld\" may not be its own jobnet predecessor",
                          (long long)id);
        if (kind == AFTER_SAME_TASK_END) {
            struct range own = inspection->draft->details.task_range;
            struct range other = sge_details_of(&(*row)->request).task_range;
            if (!(*row)->array_id)
                return REFUSE(inspection, ONLY_FOR_ARRAYS);
            if (own.first != other.first || own.last != other.last)
                return REFUSE(inspection, "This array job must have the same range of sub-tasks as the "
                                          "dependent array job specified with -hold_jid_ad");
        }
        if (!list_any(dependency, known, dependency->kind == kind && dependency->id == id))
            list_add(known, (struct dependency){.kind = kind, .id = id, .task = NO_TASK});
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
        return REFUSE(inspection, ONLY_FOR_ARRAYS);
    list_each(reference, &draft->details.hold_jids_ad) {
        if (!resolve(inspection, *reference, AFTER_SAME_TASK_END))
            return false;
    }
    return true;
}
