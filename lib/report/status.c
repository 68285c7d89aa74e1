#include "report/status.h"

#include "base/json.h"
#include "cluster/origin.h"
#include "report/table.h"
#include "store/census.h"

struct part {
    const char *name;
    int64_t count;
};

/* A whole, of which each member is in one part. */
struct breakdown {
    int64_t total;
    LIST_OF(struct part);
};

static struct breakdown count_jobs(struct store *store)
{
    struct census census = store_take_census(store);
    struct breakdown jobs = {census.total};
    for (enum job_state state = JOB_PENDING; state < JOB_REQUEUED; state++) {
        if (state == JOB_COMPLETED)
            list_add(&jobs, (struct part){"completing", census.completing});
        list_add(&jobs, (struct part){text_lower(job_state_name(state)), census.in_state[state]});
    }
    return jobs;
}

static struct breakdown count_nodes(struct engine *engine)
{
    const struct site *site = engine->site;
    bool *has_job = pool_array(site->nodes.count, sizeof *has_job);
    int64_t busy = 0, idle = 0, unavailable = 0;

    list_each(job, engine_allocated(engine))
        list_each(share, &(*job)->allocation.shares)
            has_job[share->node] = true;
    list_each(node, &site->nodes) {
        if (has_job[node - site->nodes.items])
            busy++;
        else if (node_takes_jobs(node))
            idle++;
        else if (!node->future)
            unavailable++;
    }
    struct breakdown nodes = {busy + idle + unavailable};
    list_add(&nodes, (struct part){"busy", busy});
    list_add(&nodes, (struct part){"idle", idle});
    list_add(&nodes, (struct part){"unavailable", unavailable});
    return nodes;
}

static const char *breakdown_text(struct breakdown whole)
{
    struct strings parts = {0};
    list_each(part, &whole)
        if (part->count)
            list_add(&parts, text_format("%lld %s", (long long)part->count, part->name));
    return whole.total ? text_format("%lld (%s)", (long long)whole.total, strings_join(&parts, ", ")) : "0";
}

static void write_breakdown(struct json *json, const char *key, struct breakdown whole)
{
    json_open_object(json, key);
    json_number(json, "total", whole.total);
    list_each(part, &whole)
        json_number(json, part->name, part->count);
    json_close_object(json);
}

const char *status_of_clock(const struct engine *engine)
{
    double speed = engine->cluster.clock.speed;
    return text_format("%s, %s", report_time(engine->now),
                       speed <= 0 ? "frozen" : text_format("running at speed %.10g", speed));
}

static void print_line(const char *label, const char *text)
{
    printf("%-11s%s\n", label, printable(text));
}

void status_print(struct session *session, const struct other_cluster *other)
{
    struct engine *engine = session->engine;
    const char *snapshot = origin_snapshot(session->home);
    print_line("Folder:", session->home);
    print_line("Site:", engine->site->name);
    if (snapshot)
        print_line("Snapshot:", snapshot);
    print_line("Scheduler:", session->dialect->title);
    print_line("Clock:", status_of_clock(engine));
    print_line("Mode:",
               engine->cluster.simulate ? "simulate (no script is run)" : "execute (scripts really run)");
    print_line("Timing:", timing_names[engine->site->timing]);
    print_line("User:", text_format("%s%s", session->user,
                                    session_is_administrator(session) ? " (an administrator)" : ""));
    print_line("Jobs:", breakdown_text(count_jobs(session->store)));
    print_line("Nodes:", breakdown_text(count_nodes(engine)));
    if (engine->cluster.fault_count)
        print_line("Faults:", text_format("%lld (`mocksched fault list` shows them)",
                                          (long long)engine->cluster.fault_count));
    if (other->home)
        print_line("Other:", text_format("a %s cluster, which %s chooses", other->dialect->title,
                                         folder_setting(other->home)));
}

void status_print_json(struct session *session, const struct other_cluster *other)
{
    struct engine *engine = session->engine;
    struct json json = {0};
    json_open_object(&json, NULL);
    json_text(&json, "folder", session->home);
    json_text(&json, "site", engine->site->name);
    json_text(&json, "snapshot", origin_snapshot(session->home));
    json_text(&json, "scheduler", session->dialect->name);
    json_number(&json, "time", engine->now);
    json_real(&json, "speed", engine->cluster.clock.speed);
    json_text(&json, "mode", engine->cluster.simulate ? "simulate" : "execute");
    json_text(&json, "timing", timing_names[engine->site->timing]);
    json_text(&json, "user", session->user);
    json_bool(&json, "administrator", session_is_administrator(session));
    write_breakdown(&json, "jobs", count_jobs(session->store));
    write_breakdown(&json, "nodes", count_nodes(engine));
    json_number(&json, "faults", engine->cluster.fault_count);
    json_text(&json, "other_folder", other->home);
    json_close_object(&json);
    json_print(&json);
}
