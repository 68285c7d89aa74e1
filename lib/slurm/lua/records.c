#include "slurm/lua/records.h"

#include <inttypes.h>

#include "base/list_search.h"
#include "base/pool.h"
#include "base/users.h"
#include "slurm/job/details.h"
#include "slurm/job/view.h"
#include "slurm/lua/constants.h"
#include "slurm/text/gres.h"
#include "slurm/text/names.h"
#include "slurm/text/tres.h"

#define TEXT(name, value)       \
    {                           \
        name, ENTRY_TEXT, value \
    }
#define NUMBER(name, value)                             \
    {                                                   \
        name, ENTRY_NUMBER, .number = (uint64_t)(value) \
    }
#define NUMBER_IF(name, is_set, value)                                         \
    {                                                                          \
        name, (is_set) ? ENTRY_NUMBER : ENTRY_NIL, .number = (uint64_t)(value) \
    }
#define TRUTH(name, value)                   \
    {                                        \
        name, ENTRY_TRUTH, .number = (value) \
    }

static void push_entry(lua_State *state, const struct entry *entry)
{
    if (!entry || entry->type == ENTRY_NIL)
        lua_pushnil(state);
    else if (entry->type == ENTRY_TEXT)
        lua_pushstring(state, entry->text);
    else if (entry->type == ENTRY_NUMBER)
        slurm_push_number(state, entry->number);
    else
        lua_pushboolean(state, entry->number != 0);
}

/* As in Slurm, pairs() finds nothing in it. */
static void push_record(lua_State *state, const struct entry *entries, size_t count)
{
    lua_newtable(state);
    lua_newtable(state);
    lua_createtable(state, 0, (int)count);
    for (const struct entry *entry = entries; entry < entries + count; entry++) {
        push_entry(state, entry);
        lua_setfield(state, -2, entry->name);
    }
    lua_setfield(state, -2, "__index");
    lua_setmetatable(state, -2);
}

void records_push_words(lua_State *state, const struct strings *words, int first)
{
    lua_newtable(state);
    list_each(word, words) {
        lua_pushstring(state, *word);
        lua_rawseti(state, -2, first++);
    }
}

static const char *list_text(const struct strings *names)
{
    return names->count ? strings_join(names, ",") : NULL;
}

static int64_t bound(int64_t count)
{
    return count == UNLIMITED ? INFINITE : count;
}

static int64_t minutes(int64_t seconds)
{
    return seconds == UNLIMITED ? INFINITE : divide_up(seconds, MINUTE);
}

/* ---- Partitions and reservations ---- */

static bool is_open_to(const struct site *site, const struct partition *partition, const char *user)
{
    return site_is_scheduler_user(site, user) ||
           (!partition->root_only && partition_takes_group_of(partition, user));
}

static uint64_t partition_flags(const struct partition *partition)
{
    const bool bits[] = {partition->is_default,         partition->hidden,
                         partition->disables_root_jobs, partition->root_only,
                         partition->needs_reservation,  partition->least_loaded_first,
                         partition->exclusive_user};
    uint64_t flags = 0;

    for (size_t i = 0; i < COUNT_OF(bits); i++)
        flags |= (uint64_t)bits[i] << i;
    return flags;
}

static void push_partition(lua_State *state, const struct site *site, const struct partition *partition)
{
    static const int states[] = {
        [PARTITION_INACTIVE] = 0, [PARTITION_DOWN] = 1, [PARTITION_DRAIN] = 2, [PARTITION_UP] = 3};
    const struct memory_policy *memory = &partition->memory;
    int64_t cpus = 0, sharers = partition->exclusive ? 0
                                                     : larger_of(partition->jobs_per_cpu, 1) |
                                                           (partition->forces_sharing ? SHARED_FORCE : 0);

    list_each(node, &partition->nodes)
        cpus += site->nodes.items[*node].hardware->cpus;
    const struct entry entries[] = {
        TEXT("allow_accounts", list_text(&partition->allow_accounts)),
        TEXT("allow_alloc_nodes", partition->submit_hosts),
        TEXT("allow_groups", list_text(&partition->allow_groups)),
        TEXT("allow_qos", list_text(&partition->allow_qos)),
        TEXT("alternate", partition->alternate),
        TEXT("billing_weights_str", partition->billing_text),
        NUMBER_IF("def_mem_per_cpu", memory->default_per_cpu, memory->default_per_cpu),
        NUMBER_IF("def_mem_per_node", !memory->default_per_cpu, memory->default_per_node),
        NUMBER("default_time", partition->default_time ? minutes(partition->default_time) : NO_VAL),
        TEXT("deny_accounts", list_text(&partition->deny_accounts)),
        TEXT("deny_qos", list_text(&partition->deny_qos)),
        NUMBER("flag_default", partition->is_default),
        NUMBER("flags", partition_flags(partition)),
        NUMBER("max_cpus_per_node", bound(partition->max_cpus_per_node)),
        NUMBER("max_cpus_per_socket", bound(partition->max_cpus_per_socket)),
        NUMBER_IF("max_mem_per_cpu", memory->max_per_cpu, memory->max_per_cpu),
        NUMBER_IF("max_mem_per_node", !memory->max_per_cpu, memory->max_per_node),
        NUMBER("max_nodes", bound(partition->max_nodes)),
        NUMBER("max_nodes_orig", bound(partition->max_nodes)),
        NUMBER("max_oversubscribe", sharers),
        NUMBER("max_share", sharers),
        NUMBER("max_time", minutes(partition->max_time)),
        NUMBER("min_nodes", partition->min_nodes),
        NUMBER("min_nodes_orig", partition->min_nodes),
        TEXT("name", partition->name),
        TEXT("nodes", partition->node_names),
        NUMBER("priority_job_factor", partition->priority_factor),
        NUMBER("priority_tier", partition->priority_tier),
        TEXT("qos", partition->qos),
        NUMBER("state_up", states[partition->state]),
        NUMBER("total_cpus", cpus),
        NUMBER("total_nodes", partition->nodes.count),
    };
    push_record(state, entries, COUNT_OF(entries));
}

void records_push_partitions(lua_State *state, const struct site *site, const char *user)
{
    lua_newtable(state);
    list_each(partition, &site->partitions) {
        if (!is_open_to(site, partition, user))
            continue;
        push_partition(state, site, partition);
        lua_setfield(state, -2, partition->name);
    }
}

static uint64_t reservation_flags(const struct reservation *reservation)
{
    static const struct {
        const char *name;
        int bit;
    } flags[] = {{"MAINT", 0},    {"IGNORE_JOBS", 6}, {"ANY_NODES", 8}, {"STATIC", 10},  {"PART_NODES", 12},
                 {"OVERLAP", 14}, {"SPEC_NODES", 15}, {"FLEX", 21},     {"MAGNETIC", 32}};
    uint64_t bits = 0;

    for (size_t i = 0; i < COUNT_OF(flags); i++)
        bits |= (uint64_t)strings_contain_nocase(&reservation->flags, flags[i].name) << flags[i].bit;
    return bits;
}

void records_push_reservations(lua_State *state, const struct site *site)
{
    lua_newtable(state);
    list_each(reservation, &site->reservations) {
        const struct entry entries[] = {
            TEXT("accounts", list_text(&reservation->accounts)),
            NUMBER("duration", minutes(reservation->end - reservation->start)),
            NUMBER("end_time", reservation->end),
            NUMBER("flags", reservation_flags(reservation)),
            TRUTH("flags_set_node", false),
            TRUTH("full_nodes", true),
            NUMBER("node_cnt", reservation->nodes.count),
            TEXT("node_list", reservation->node_names),
            TEXT("partition", reservation->partition),
            NUMBER("start_time", reservation->start),
            TEXT("users", list_text(&reservation->users)),
        };
        push_record(state, entries, COUNT_OF(entries));
        lua_setfield(state, -2, reservation->name);
    }
}

/* ---- Jobs ---- */

/* "1=2,2=1024,4=1". What a job holds includes its energy, which is unknown. */
static const char *tres_by_id(const struct site *site, const struct tres *tres, bool is_held)
{
    enum { ENERGY = 3 };
    struct tres_entries entries = slurm_tres_entries(site, tres);
    struct strings pieces = {0};

    list_each(entry, &entries)
        if (entry->count || (is_held && entry->id == ENERGY))
            list_add(&pieces, text_format("%" PRId64 "=%" PRIu64, entry->id,
                                          entry->count ? (uint64_t)entry->count : NO_VAL64));
    return strings_join(&pieces, ",");
}

static void add_entries(struct entries *all, const struct entry *entries, size_t count)
{
    for (size_t i = 0; i < count; i++)
        list_add(all, entries[i]);
}

static void add_request_fields(struct entries *all, const struct request *request)
{
    struct slurm_details details = slurm_details_of(request);
    bool is_per_cpu = request->memory_basis == MEMORY_PER_CPU;
    int64_t memory = request->memory_basis == MEMORY_PER_GPU ? 0 : request->memory;
    const struct entry entries[] = {
        TEXT("account", request->account),
        TEXT("alloc_node", details.submit_host),
        TEXT("batch_features", details.batch_features),
        TEXT("burst_buffer", details.burst_buffer),
        TEXT("comment", request->comment),
        TEXT("container", details.container),
        TEXT("cpus_per_tres", details.cpus_per_tres),
        NUMBER("delay_boot", details.delay_boot),
        NUMBER("direct_set_prio", request->priority != 0),
        TEXT("extra", details.extra),
        TEXT("features", request->constraint),
        TEXT("gres", details.tres_per_node),
        NUMBER("group_id", user_group_id(request->user)),
        NUMBER("het_job_id", request->het_leader),
        NUMBER("het_job_offset", request->het_offset),
        TEXT("licenses", details.licenses),
        NUMBER("max_cpus", NO_VAL),
        NUMBER("max_nodes", request->max_nodes),
        TEXT("mcs_label", details.mcs_label),
        TEXT("mem_per_tres", details.memory_per_tres),
        NUMBER_IF("min_mem_per_cpu", is_per_cpu, memory),
        NUMBER_IF("min_mem_per_node", !is_per_cpu, memory),
        NUMBER("min_nodes", larger_of(request->min_nodes, 1)),
        TEXT("name", request->name),
        NUMBER("nice", NICE_OFFSET + request->nice),
        NUMBER("pack_job_id", request->het_leader),
        NUMBER("pack_job_offset", request->het_offset),
        NUMBER("pn_min_cpus", larger_of(larger_of(request->min_cpus_per_node, 1),
                                        product_of(larger_of(request->cpus_per_task, 1),
                                                   larger_of(request->tasks_per_node, 1)))),
        NUMBER("pn_min_memory", (uint64_t)memory | (is_per_cpu ? MEM_PER_CPU : 0)),
        TEXT("qos", request->qos),
        NUMBER("reboot", details.reboot),
        NUMBER("req_switch", details.switches),
        TEXT("resv_name", request->reservation),
        NUMBER("time_min", minutes(request->time_min)),
        TEXT("tres_bind", details.tres_bind),
        TEXT("tres_freq", details.tres_frequency),
        TEXT("tres_per_job", details.tres_per_job),
        TEXT("tres_per_node", details.tres_per_node),
        TEXT("tres_per_socket", details.tres_per_socket),
        TEXT("tres_per_task", details.tres_per_task),
        NUMBER("user_id", user_id(request->user)),
        NUMBER("wait4switch", details.switch_wait),
        TEXT("wckey", details.wckey),
        TEXT("work_dir", request->work_dir),
    };

    add_entries(all, entries, COUNT_OF(entries));
}

static struct entries job_fields(struct engine *engine, const struct job *job)
{
    enum { COMPLETING = 0x8000, STATUS_SHIFT = 8 };
    const struct site *site = engine->site;
    const struct request *request = &job->request;
    const struct tres *held = &job->allocation.tres;
    struct outcome outcome = slurm_job_outcome(job);
    bool has_run = slurm_job_has_run(job);
    int64_t end = job->end_time ? job->end_time : has_run ? job_limit_time(job, engine->now) : 0;
    int64_t limit = job_time_limit(job);
    const struct entry entries[] = {
        TEXT("admin_comment", job->admin_comment),
        NUMBER("array_job_id", job->array_id),
        NUMBER_IF("array_task_cnt", job->tasks.count, job_count(job)),
        NUMBER("array_task_id", job->task == NO_TASK ? NO_VAL : job->task),
        TEXT("batch_host", slurm_batch_host(site, job)),
        NUMBER("best_switch", 1),
        NUMBER("derived_ec", 0),
        NUMBER("end_time", end == UNLIMITED ? job->start_time + (int64_t)365 * DAY : end),
        NUMBER("exit_code", outcome.exit_code << STATUS_SHIFT | outcome.signal),
        TEXT("gres_req", slurm_tres_text(site, &job->wanted, NULL)),
        TEXT("gres_used", slurm_job_gres_text(site, job)),
        TEXT("het_job_id_set", slurm_het_id_set(job)),
        NUMBER("job_id", job->id),
        NUMBER("job_state", slurm_job_base_state(job) | (job->completing ? COMPLETING : 0)),
        NUMBER("min_cpus", job->wanted.cpus),
        TEXT("nodes", has_run ? job->allocation.node_names : NULL),
        TEXT("pack_job_id_set", slurm_het_id_set(job)),
        TEXT("partition", job_partition(job)),
        NUMBER("priority", slurm_priority(engine, job)),
        NUMBER("resizing", 0),
        NUMBER("restart_cnt", job->restarts),
        NUMBER("site_factor", 0),
        NUMBER("spank_job_env_size", 0),
        NUMBER("start_time", job->start_time),
        TEXT("std_err", request->error ? slurm_stream_path(site, job, STREAM_ERROR, PATH_AS_GIVEN) : NULL),
        TEXT("std_in", slurm_stream_path(site, job, STREAM_INPUT, PATH_AS_GIVEN)),
        TEXT("std_out", request->output ? slurm_stream_path(site, job, STREAM_OUTPUT, PATH_AS_GIVEN) : NULL),
        NUMBER("submit_time", slurm_submit_time(job)),
        NUMBER("time_limit", limit == UNLIMITED && !request->time_limit ? NO_VAL : minutes(limit)),
        NUMBER("total_cpus", held->cpus),
        NUMBER("total_nodes", held->nodes),
        TEXT("tres_alloc_str", has_run ? tres_by_id(site, held, true) : NULL),
        TEXT("tres_fmt_alloc_str", has_run ? slurm_tres_text(site, held, NULL) : NULL),
        TEXT("tres_fmt_req_str", slurm_tres_text(site, &job->wanted, NULL)),
        TEXT("tres_req_str", tres_by_id(site, &job->wanted, false)),
    };
    struct entries all = {0};

    add_entries(&all, entries, COUNT_OF(entries));
    add_request_fields(&all, request);
    return all;
}

static void push_script(lua_State *state, struct engine *engine, const struct job *job)
{
    struct pool *pool = pool_enter();

    lua_pushstring(state, store_load_payload(engine->store, job_family(job)).script);
    pool_leave(pool);
}

static void push_command(lua_State *state, const struct request *request)
{
    records_push_words(state, &request->arguments, 2);
    lua_pushstring(state, request->command);
    lua_rawseti(state, -2, 1);
}

static void load_fields(struct records *records, const struct job *job)
{
    if (records->pool)
        pool_free(records->pool);
    struct pool *outer = pool_use(records->pool = pool_create());
    records->fields = job_fields(records->engine, job);
    records->job = job;
    pool_use(outer);
}

static int get_job_field(lua_State *state)
{
    sandbox_of(state);
    struct records *records = lua_touserdata(state, lua_upvalueindex(2));
    const struct job *job = slurm_proxy_subject(state);
    const char *name = luaL_checkstring(state, 2);

    if (text_equal(name, "script")) {
        push_script(state, records->engine, job);
    } else if (text_equal(name, "argv")) {
        push_command(state, &job->request);
    } else {
        if (records->job != job)
            load_fields(records, job);
        push_entry(state, list_find(entry, &records->fields, text_equal(entry->name, name)));
    }
    return 1;
}

void records_push_job(lua_State *state, struct records *records, const struct job *job)
{
    lua_newtable(state);
    lua_createtable(state, 0, 1);
    lua_pushlightuserdata(state, (void *)job);
    lua_pushlightuserdata(state, records);
    lua_pushcclosure(state, get_job_field, 2);
    lua_setfield(state, -2, "__index");
    lua_setmetatable(state, -2);
}

void records_push_jobs(lua_State *state, struct records *records)
{
    struct engine *engine = records->engine;

    sandbox_pause();
    struct jobs jobs =
        store_find_jobs(engine->store, &(struct job_filter){.ended_since = engine_remembers_since(engine)});
    sandbox_resume();
    lua_newtable(state);
    list_each(job, &jobs) {
        records_push_job(state, records, *job);
        lua_setfield(state, -2, text_of_number((*job)->id));
    }
}
