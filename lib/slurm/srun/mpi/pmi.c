/* A PMI-1 request is a line, "cmd=put key=a value=b". A PMI-2 request is its length in six characters and
 * then "cmd=kvs-put;key=a;value=b;". A client of either opens with the PMI-1 line "cmd=init". */
#include "slurm/srun/mpi/pmi.h"

#include <inttypes.h>
#include <string.h>

#include "base/list_search.h"

enum { LENGTH_WIDTH = 6, LONGEST_REQUEST = 1 << 20, RC_INVALID_ARGUMENT = 3 };

#define MAPPING_KEY "PMI_process_mapping"

struct call {
    struct pmi *pmi;
    struct pmi_client *client;
    const char *command;
    struct strings fields; /* NAME=VALUE */
};

/* ---- Values ---- */

struct entry {
    const char *key, *value;
    struct entry *next; /* with the same hash */
};

static const char *keep(struct pmi *pmi, const char *text)
{
    struct pool *outer = pool_use(pmi->pool);
    text = text_copy(text);
    pool_use(outer);
    return text;
}

static struct entry *find_entry(const struct pmi *pmi, const char *key)
{
    struct entry *entry = map_get(&pmi->values, (int64_t)text_hash(0, key));
    while (entry && !text_equal(entry->key, key))
        entry = entry->next;
    return entry;
}

static const char *value_of(const struct pmi *pmi, const char *key)
{
    const struct entry *entry = find_entry(pmi, key);
    return entry ? entry->value : NULL;
}

static void set_value(struct pmi *pmi, const char *key, const char *value)
{
    struct pool *outer = pool_use(pmi->pool);
    struct entry *entry = find_entry(pmi, key);
    if (!entry) {
        int64_t hash = (int64_t)text_hash(0, key);
        entry = pool_new(struct entry);
        *entry = (struct entry){text_copy(key), NULL, map_get(&pmi->values, hash)};
        map_set(&pmi->values, hash, entry);
    }
    entry->value = text_copy(value);
    pool_use(outer);
}

static const char *field(const struct call *call, const char *name)
{
    return text_or(env_get(&call->fields, name), "");
}

/* The job's values, each node's attributes and the published names are kept apart by a prefix. */
static const char *job_key(const char *key)
{
    return text_format("job %s", key);
}

static const char *node_key(const struct call *call)
{
    return text_format("%" PRId64 " %s", call->client->node, field(call, "key"));
}

static const char *name_key(const struct call *call)
{
    return text_format("name %s", field(call, call->client->version == PMI_1 ? "service" : "name"));
}

/* ---- Replies ---- */

static void send_to(struct pmi *pmi, struct pmi_client *client, const char *text)
{
    struct pool *outer = pool_use(pmi->pool);
    if (client->version == PMI_2)
        buf_format(&client->output, "%-*zu%s", LENGTH_WIDTH, strlen(text), text);
    else
        buf_format(&client->output, "%s\n", text);
    pool_use(outer);
}

PRINTF_LIKE(2) static void reply(const struct call *call, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = text_vformat(format, args);
    va_end(args);
    send_to(call->pmi, call->client,
            call->client->version == PMI_2 ? text_format("cmd=%s-response;%s", call->command, text)
                                           : text_format("cmd=%s", text));
}

static void report(const struct call *call, const char *text)
{
    struct pool *outer = pool_use(call->pmi->pool);
    list_add(&call->client->errors, text_format("mpi/pmi2: %s", text));
    pool_use(outer);
}

static const char *found_text(const char *value)
{
    return value ? text_format("rc=0;found=TRUE;value=%s;", value) : "rc=0;found=FALSE;";
}

/* ---- Commands ---- */

static void get_application(const struct call *call)
{
    reply(call, "appnum rc=0 appnum=-1");
}

static void get_maxes(const struct call *call)
{
    reply(call, "maxes rc=0 kvsname_max=256 keylen_max=64 vallen_max=1024");
}

static void get_universe_size(const struct call *call)
{
    reply(call, "universe_size rc=0 size=%zu", call->pmi->clients.count);
}

static void get_job(const struct call *call)
{
    reply(call, call->client->version == PMI_1 ? "my_kvsname rc=0 kvsname=%s" : "rc=0;jobid=%s;",
          call->pmi->job);
}

static void full_init(const struct call *call)
{
    bool is_whole = env_get(&call->fields, "pmijobid") && env_get(&call->fields, "pmirank");
    reply(call,
          "rc=%d;pmi-version=2;pmi-subversion=0;rank=%td;size=%zu;appnum=-1;debugged=FALSE;pmiverbose=FALSE;",
          is_whole ? 0 : RC_INVALID_ARGUMENT, call->client - call->pmi->clients.items,
          call->pmi->clients.count);
}

static void put(const struct call *call)
{
    struct pool *outer = pool_use(call->pmi->pool);
    list_add(&call->pmi->unpublished, job_key(field(call, "key")));
    list_add(&call->pmi->unpublished, text_copy(field(call, "value")));
    pool_use(outer);
    reply(call, call->client->version == PMI_1 ? "put_result rc=0" : "rc=0;");
}

static void get(const struct call *call)
{
    const char *value = value_of(call->pmi, job_key(field(call, "key")));
    if (call->client->version == PMI_2)
        reply(call, "%s", found_text(value));
    else if (value)
        reply(call, "get_result rc=0 value=%s", value);
    else
        reply(call, "get_result rc=1");
}

static void enter_barrier(const struct call *call)
{
    struct pmi *pmi = call->pmi;
    call->client->wait = PMI_IN_BARRIER;
    if (++pmi->in_barrier < pmi->clients.count)
        return;
    for (size_t index = 0; index < pmi->unpublished.count; index += 2)
        set_value(pmi, pmi->unpublished.items[index], pmi->unpublished.items[index + 1]);
    pmi->unpublished.count = pmi->in_barrier = 0;
    list_each(client, &pmi->clients) {
        client->wait = PMI_NOT_WAITING;
        send_to(pmi, client,
                client->version == PMI_2 ? "cmd=kvs-fence-response;rc=0;" : "cmd=barrier_out rc=0");
    }
}

/* Each rank learns its place, and what its two neighbours hold out to it. */
static void enter_ring(const struct call *call)
{
    struct pmi *pmi = call->pmi;
    struct pmi_client *clients = pmi->clients.items;
    size_t size = pmi->clients.count;
    call->client->wait = PMI_IN_RING;
    call->client->ring_left = keep(pmi, field(call, "ring-left"));
    call->client->ring_right = keep(pmi, field(call, "ring-right"));
    if (++pmi->in_ring < size)
        return;
    pmi->in_ring = 0;
    for (size_t rank = 0; rank < size; rank++) {
        clients[rank].wait = PMI_NOT_WAITING;
        send_to(pmi, &clients[rank],
                text_format("cmd=ring-response;rc=0;ring-count=%zu;ring-left=%s;ring-right=%s;", rank,
                            clients[(rank + size - 1) % size].ring_right,
                            clients[(rank + 1) % size].ring_left));
    }
}

static void get_job_attribute(const struct call *call)
{
    const char *key = field(call, "key");
    reply(call, "%s",
          found_text(text_equal(key, MAPPING_KEY)      ? call->pmi->mapping
                     : text_equal(key, "universeSize") ? text_of_number((int64_t)call->pmi->clients.count)
                                                       : NULL));
}

static void get_node_attribute(const struct call *call)
{
    const char *value = value_of(call->pmi, node_key(call));
    if (value || !text_equal_nocase(field(call, "wait"), "TRUE")) {
        reply(call, "%s", found_text(value));
        return;
    }
    call->client->wait = PMI_FOR_ATTRIBUTE;
    call->client->attribute = keep(call->pmi, node_key(call));
}

static void put_node_attribute(const struct call *call)
{
    const char *key = node_key(call), *value = field(call, "value");
    set_value(call->pmi, key, value);
    reply(call, "rc=0;");
    list_each(client, &call->pmi->clients) {
        if (client->wait != PMI_FOR_ATTRIBUTE || !text_equal(client->attribute, key))
            continue;
        client->wait = PMI_NOT_WAITING;
        send_to(call->pmi, client, text_format("cmd=info-getnodeattr-response;%s", found_text(value)));
    }
}

static void publish(const struct call *call)
{
    set_value(call->pmi, name_key(call), field(call, "port"));
    reply(call, call->client->version == PMI_1 ? "publish_result info=ok" : "rc=0;");
}

static void unpublish(const struct call *call)
{
    set_value(call->pmi, name_key(call), NULL);
    reply(call, call->client->version == PMI_1 ? "unpublish_result info=ok" : "rc=0;");
}

static void look_up(const struct call *call)
{
    const char *port = value_of(call->pmi, name_key(call));
    bool is_first = call->client->version == PMI_1;
    if (port)
        reply(call, is_first ? "lookup_result info=ok port=%s" : "rc=0;value=%s;", port);
    else
        reply(call, is_first ? "lookup_result info=fail" : "rc=1;");
}

/* PMI-1 sends a request for each program, and expects one reply. */
static void spawn(const struct call *call)
{
    if (!text_equal(field(call, "spawnssofar"), field(call, "totspawns")))
        return;
    report(call, "mocksched does not support MPI_Comm_spawn under srun; use mpiexec");
    reply(call, call->client->version == PMI_1 ? "spawn_result rc=1" : "rc=1;");
}

static void abort_job(const struct call *call)
{
    call->pmi->is_aborted |= call->client->version == PMI_1 || text_equal(field(call, "isworld"), "TRUE");
}

static void finalize(const struct call *call)
{
    reply(call, call->client->version == PMI_1 ? "finalize_ack rc=0" : "rc=0;");
    call->client->has_finalized = true;
    call->client->version = PMI_UNDECIDED;
}

static const struct command {
    const char *first_name, *second_name; /* in PMI-1 and in PMI-2 */
    void (*run)(const struct call *call);
    const char *refusal; /* Slurm logs it, and sends no reply */
} commands[] = {
    {"abort", "abort", abort_job},
    {"barrier_in", "kvs-fence", enter_barrier},
    {"create_kvs", NULL, NULL, "PMI1 request of 'create_kvs' not supported"},
    {"destroy_kvs", NULL, NULL, "PMI1 request of 'destroy_kvs' not supported"},
    {"finalize", "finalize", finalize},
    {"get", "kvs-get", get},
    {"get_appnum", NULL, get_application},
    {"get_maxes", NULL, get_maxes},
    {"get_my_kvsname", "job-getid", get_job},
    {"get_universe_size", NULL, get_universe_size},
    {"getbyidx", NULL, NULL, "PMI1 request of 'getbyidx' not supported"},
    {"lookup_name", "name-lookup", look_up},
    {"publish_name", "name-publish", publish},
    {"put", "kvs-put", put},
    {"spawn", "spawn", spawn},
    {"unpublish_name", "name-unpublish", unpublish},
    {NULL, "fullinit", full_init},
    {NULL, "info-getjobattr", get_job_attribute},
    {NULL, "info-getnodeattr", get_node_attribute},
    {NULL, "info-putnodeattr", put_node_attribute},
    {NULL, "job-connect", NULL, "job connect not implemented for now"},
    {NULL, "job-disconnect", NULL, "job disconnect not implemented for now"},
    {NULL, "ring", enter_ring},
};

/* ---- Requests ---- */

static void greet(const struct call *call, const char *request)
{
    const char *major = field(call, "pmi_version"), *minor = field(call, "pmi_subversion");
    const char *version = text_format("%s.%s", major, minor);
    struct pmi_client *client = call->client;
    if (!text_equal(call->command, "init") || !text_is_digits(major) || !text_is_digits(minor)) {
        report(call, text_format("invalid PMI1 init command: `%s'", request));
        reply(call, "response_to_init rc=1 pmi_version=2 pmi_subversion=0");
        return;
    }
    bool is_known = text_is_among(version, "1.1 2.0");
    if (!is_known)
        report(call, text_format("unsupported PMI version: %s", version));
    reply(call, "response_to_init rc=%d pmi_version=%s pmi_subversion=%s", is_known ? 0 : -1, major, minor);
    client->version = !is_known ? PMI_UNDECIDED : *major == '1' ? PMI_1 : PMI_2;
    client->has_finalized &= !is_known;
}

static void obey(struct call *call, const char *request)
{
    enum pmi_version version = call->client->version;
    const char *text = version == PMI_1 && text_after(request, "mcmd=") ? request + 1 : request;
    call->fields = strings_split(text, version == PMI_2 ? ";" : " \n");
    call->command = field(call, "cmd");
    const struct command *command = table_find(
        row, commands, text_equal(version == PMI_1 ? row->first_name : row->second_name, call->command));
    if (version == PMI_UNDECIDED) {
        greet(call, request);
    } else if (!text_after(text, "cmd=")) {
        report(call, "request not begin with 'cmd='");
        report(call, text_format("full request is: %s", request));
        report(call, "invalid client request");
    } else if (!command) {
        report(call,
               text_format("invalid pmi%d command received: '%s'", version == PMI_1 ? 1 : 2, call->command));
    } else if (command->refusal) {
        report(call, command->refusal);
    } else if (call->client->wait != PMI_NOT_WAITING &&
               (command->run == enter_barrier || command->run == enter_ring ||
                command->run == get_node_attribute || command->run == finalize)) {
        report(call, text_format("'%s' from a task that is still waiting for a reply", call->command));
    } else {
        command->run(call);
    }
}

/* The length of the first request, with its frame. 0 if it is not all there, and -1 if it never will be. */
static int64_t measure_request(enum pmi_version version, const char *bytes, size_t length)
{
    int64_t size;
    if (version != PMI_2) {
        const char *ending = version == PMI_1 && text_after(bytes, "mcmd=") ? "endcmd\n" : "\n";
        const char *end = memmem(bytes, length, ending, strlen(ending));
        return end ? end + strlen(ending) - bytes : length > LONGEST_REQUEST ? -1 : 0;
    }
    if (length < LENGTH_WIDTH)
        return 0;
    if (!text_to_number(text_trim(text_slice(bytes, LENGTH_WIDTH)), &size) || size < 0)
        return -1;
    return (int64_t)length < LENGTH_WIDTH + size ? 0 : LENGTH_WIDTH + size;
}

void pmi_receive(struct pmi *pmi, size_t rank, const char *bytes, size_t length)
{
    struct call call = {pmi, &pmi->clients.items[rank]};
    struct buf *input = &call.client->input;
    size_t used = 0;
    if (call.client->is_rejected || length == 0)
        return;
    struct pool *outer = pool_use(pmi->pool);
    buf_add_bytes(input, bytes, length);
    pool_use(outer);
    for (int64_t size;
         (size = measure_request(call.client->version, input->bytes + used, input->length - used)) != 0;
         used += (size_t)size) {
        if (size < 0) {
            report(&call, "invalid client request");
            call.client->is_rejected = true;
            return;
        }
        size_t frame = call.client->version == PMI_2 ? LENGTH_WIDTH : 0;
        obey(&call, text_slice(input->bytes + used + frame, (size_t)size - frame));
    }
    buf_drop(input, used);
}

struct pmi *pmi_create(const char *job, const struct numbers *nodes, const char *mapping)
{
    struct pmi *pmi = pool_new(struct pmi);
    *pmi = (struct pmi){.pool = pool_current(), .job = job, .mapping = mapping};
    list_each(node, nodes)
        list_add(&pmi->clients, (struct pmi_client){.node = *node});
    set_value(pmi, job_key(MAPPING_KEY), mapping);
    return pmi;
}

/* How many ranks from `first` on are on that node. */
static size_t run_length(const struct numbers *nodes, size_t first, int64_t node, size_t deepest)
{
    size_t length = 0;
    while (length < deepest && first + length < nodes->count && nodes->items[first + length] == node)
        length++;
    return length;
}

const char *pmi_mapping(const struct numbers *nodes, size_t deepest)
{
    struct buf blocks = {0};
    for (size_t rank = 0; rank < nodes->count;) {
        int64_t first = nodes->items[rank], width = 0;
        size_t depth = run_length(nodes, rank, first, deepest);
        for (; run_length(nodes, rank, first + width, deepest) == depth; width++)
            rank += depth;
        buf_format(&blocks, ",(%" PRId64 ",%" PRId64 ",%zu)", first, width, depth);
    }
    return text_format("(vector%s)", buf_text(&blocks));
}
