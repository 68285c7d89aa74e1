/* Writes the site file: resources, hosts, projects, environments, queues, quotas and settings. */
#include "base/list_search.h"
#include "sge/dialect.h"
#include "sge/import/cell.h"
#include "site/slot_keys.h"

bool sge_import_recognises(const struct import *import)
{
    return list_any(file, &import->files, cell_is_shown(file));
}

/* Those that are open to the user, by their lists of those who are allowed and denied. */
static struct strings open_objects(struct cell *cell, enum object_kind kind, const char *noun,
                                   const char *allowed, const char *denied)
{
    struct strings names = {0};

    list_each(object, &cell->objects[kind]) {
        const char *name = object_name(object);
        if (cell_lets_in(cell, name, settings_get(&object->fields, allowed),
                         settings_get(&object->fields, denied)))
            strings_add_once(&names, name);
        else
            import_lose(cell->import, name, "%s that are closed to %s are left out", noun, cell->user);
    }
    return names;
}

static void add_names(struct cell *cell, const char *key, const struct strings *names)
{
    list_each(name, names)
        import_add_setting(cell->import, key, *name);
}

static void add_parallel_env(struct cell *cell, const struct listed *env)
{
    static const struct unkept unkept[] = {
        {"pe_name"},
        {"*user_lists"},
        {"urgency_slots"},
        {"qsort_args"},
        {"*_proc_args", "the program is never run", "/bin/true /usr/bin/true"},
        {0},
    };
    struct import_line line = import_line_start(cell->import, &parallel_env_line, object_name(env));

    import_line_add(&line, "ParallelEnv", object_name(env));
    list_each(attribute, &env->fields)
        if (key_find(parallel_env_line.keys, attribute->name))
            import_line_add(&line, attribute->name, attribute->value);
        else
            attribute_lose(cell, unkept, object_name(env), *attribute);
    import_line_end(&line);
}

static void add_environments(struct cell *cell)
{
    struct strings checkpoint_envs = {0};

    add_names(cell, "Project", &cell->projects);
    list_each(env, &cell->objects[OBJECT_CHECKPOINT_ENV])
        strings_add_once(&checkpoint_envs, object_name(env));
    add_names(cell, "Checkpoint", &checkpoint_envs);
    list_each(name, &checkpoint_envs)
        import_lose(cell->import, *name, "no checkpoint is made");
    list_each(name, &cell->parallel_envs)
        add_parallel_env(cell, cell_object(cell, OBJECT_PARALLEL_ENV, *name));
}

const char *sge_import(struct import *import)
{
    struct cell cell = {import, .user = import->user, .site = pool_new(struct site)};

    list_each(file, &import->files) {
        const char *error = cell_read(&cell, file);
        if (error)
            return error;
    }
    if (!cell.objects[OBJECT_QUEUE].count)
        return "the output of 'qconf -sq QUEUE' is missing";
    import->scheduler = "Grid Engine";
    buf_format(&import->text, "MockDialect=%s\n", dialect_sge.name);
    import_title(import, "Resources");
    cell_add_resources(&cell);
    cell_find_hosts(&cell);
    cell.projects = open_objects(&cell, OBJECT_PROJECT, "projects", "acl", "xacl");
    cell.parallel_envs =
        open_objects(&cell, OBJECT_PARALLEL_ENV, "parallel environments", "user_lists", "xuser_lists");
    const char *queues = cell_queue_lines(&cell);
    if (!cell.queues.count)
        return text_format("no queue has a host with slots%s; are 'qconf -shgrp' and 'qconf -se' missing?",
                           cell.user ? text_format(" for %s", cell.user) : "");
    import_title(import, "Hosts");
    cell_add_hosts(&cell);
    cell_add_host_groups(&cell);
    import_title(import, "Projects and environments");
    add_environments(&cell);
    import_title(import, "Queues");
    buf_add(&import->text, queues);
    import_title(import, "Quotas");
    cell_add_quotas(&cell);
    import_title(import, "Settings");
    cell_add_settings(&cell);
    import_lose(
        import, NULL,
        "the default requests in the cell's sge_request, the states of queues, and the jobs of the day");
    return NULL;
}
