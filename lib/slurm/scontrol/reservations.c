/* scontrol on reservations. They always hold whole nodes. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/fail.h"
#include "base/hostlist.h"
#include "base/list_search.h"
#include "base/pool.h"
#include "site/file.h"
#include "site/items.h"
#include "slurm/cli/console.h"
#include "slurm/cli/privacy.h"
#include "slurm/json/documents.h"
#include "slurm/scontrol/controller.h"
#include "slurm/text/times.h"
#include "slurm/text/tres.h"

enum { YEAR = 365 * DAY, OLDEST_START = 10 * MINUTE };

static const char no_such_reservation[] = "Requested reservation is invalid";
static const char nodes_are_busy[] = "Requested nodes are busy";

/* In the order in which they are shown. */
static const char flag_names[] =
    "MAINT,FLEX,OVERLAP,IGNORE_JOBS,SPEC_NODES,ALL_NODES,ANY_NODES,STATIC,PART_NODES,"
    "NO_HOLD_JOBS_AFTER_END,MAGNETIC,USER_DELETE";
static const char unsupported_flags[] = "DAILY,HOURLY,WEEKDAY,WEEKEND,WEEKLY,TIME_FLOAT,REPLACE,REPLACE_DOWN,"
                                        "PURGE_COMP,LICENSE_ONLY";

/* ---- show ---- */

static int64_t core_count(const struct site *site, const struct reservation *reservation)
{
    int64_t cores = 0;

    list_each(index, &reservation->nodes) {
        const struct hardware *hardware = site->nodes.items[*index].hardware;
        cores += hardware->cpus / hardware->threads_per_core;
    }
    return cores;
}

static void print_reservation(const struct controller *controller, const struct reservation *reservation)
{
    const struct engine *engine = controller->session->engine;
    struct shown_record record = {.one_line = controller->one_line};

    record_line(
        &record, "ReservationName=%s StartTime=%s EndTime=%s Duration=%s", reservation->name,
        slurm_time_text(reservation->start, engine->now), slurm_time_text(reservation->end, engine->now),
        duration_clock(reservation->end == UNLIMITED ? UNLIMITED : reservation->end - reservation->start));
    record_line(&record, "Nodes=%s NodeCnt=%zu CoreCnt=%" PRId64 " Features=(null) PartitionName=%s Flags=%s",
                or_null(reservation->node_names), reservation->nodes.count,
                core_count(engine->site, reservation), or_null(reservation->partition),
                list_or(&reservation->flags, ""));
    record_line(&record, "TRES=cpu=%" PRId64, slurm_nodes_tres(engine->site, &reservation->nodes, NULL).cpus);
    record_line(&record, "Users=%s Groups=(null) Accounts=%s Licenses=(null) State=%s BurstBuffer=(null)",
                list_or(&reservation->users, "(null)"), list_or(&reservation->accounts, "(null)"),
                reservation->start <= engine->now ? "ACTIVE" : "INACTIVE");
    record_line(&record, "MaxStartDelay=(null)");
    record_print(controller->out, &record);
}

static void add_json(struct json *json, const struct site *site, const struct reservation *reservation)
{
    json_open_object(json, NULL);
    json_text(json, "accounts", list_or(&reservation->accounts, ""));
    json_number(json, "core_count", core_count(site, reservation));
    slurm_json_optional(json, "end_time", reservation->end);
    json_texts(json, "flags", &reservation->flags);
    json_text(json, "name", reservation->name);
    json_number(json, "node_count", (int64_t)reservation->nodes.count);
    json_text(json, "node_list", text_or(reservation->node_names, ""));
    json_text(json, "partition", text_or(reservation->partition, ""));
    slurm_json_optional(json, "start_time", reservation->start);
    json_text(json, "tres",
              text_format("cpu=%" PRId64, slurm_nodes_tres(site, &reservation->nodes, NULL).cpus));
    json_text(json, "users", list_or(&reservation->users, ""));
    json_close_object(json);
}

bool show_reservations(struct controller *controller, const char *name)
{
    const struct engine *engine = controller_read(controller);
    struct document *document = controller_document(controller);
    struct json *json = document_open(document, "reservations");
    bool found = false;

    list_each(reservation, &engine->site->reservations) {
        if (reservation->end <= engine->now || !privacy_shows_reservation(controller->session, reservation) ||
            (name && !text_equal(name, reservation->name)))
            continue;
        found = true;
        if (controller->json)
            add_json(json, engine->site, reservation);
        else
            print_reservation(controller, reservation);
    }
    if (controller->json)
        document_finish(document, "");
    else if (!found && !controller->quiet)
        fprintf(controller->out, "%s\n",
                name ? text_format("Reservation %s not found", name) : "No reservations in the system");
    return found || !name;
}

/* ---- Reading a command ---- */

struct plan {
    struct reservation reservation;
    const struct site *site;
    int64_t now;
    int64_t duration, node_count;
    char duration_sign;
    const char *nodes;
    bool has_start, has_end;
    const char *outcome; /* ends each complaint */
};

static bool refuse(const struct plan *plan, const char *cause, const char *word)
{
    return complain("%s%s.  %s", cause, word, plan->outcome);
}

static void set_flag(struct reservation *reservation, const char *flag, bool wanted)
{
    struct strings known = strings_split(flag_names, ",");
    struct strings flags = {0};

    list_each(name, &known)
        if (text_equal(*name, flag) ? wanted : strings_contain_nocase(&reservation->flags, *name))
            list_add(&flags, *name);
    reservation->flags = flags;
}

static const char *find_flag(const char *names, const char *typed)
{
    struct strings known = strings_split(names, ",");

    list_each(name, &known)
        if (keyword_matches(typed, *name, 1) || text_after_nocase(typed, *name))
            return *name;
    return NULL;
}

static bool read_flags(struct plan *plan, const struct assignment *change)
{
    struct strings given = strings_split(change->value, ",");

    list_each(item, &given) {
        const char *typed = *item + (**item == '-' || **item == '+');
        const char *flag = find_flag(flag_names, typed);
        if (!flag && find_flag(unsupported_flags, typed))
            return refuse(plan, "mocksched does not support the flag ", typed);
        if (!flag)
            return refuse(plan, "Error parsing flags ", change->value);
        set_flag(&plan->reservation, flag, change->sign != '-' && **item != '-');
    }
    return true;
}

static bool read_time(const struct plan *plan, const struct assignment *change, int64_t *time,
                      const char *cause)
{
    const char *complaint = NULL;

    if (slurm_time_parse(change->value, plan->now, LEAN_FUTURE, time, &complaint))
        return true;
    if (complaint)
        console_fail("%s", complaint);
    return refuse(plan, cause, change->word);
}

static bool read_duration(struct plan *plan, const struct assignment *change)
{
    if (!duration_parse_clock(change->value, &plan->duration) || !plan->duration)
        return refuse(plan, "Invalid duration ", change->word);
    plan->duration =
        plan->duration == UNLIMITED ? YEAR : product_of(divide_up(plan->duration, MINUTE), MINUTE);
    plan->duration_sign = change->sign;
    return true;
}

/* "+name" adds, and "-name" takes a listed name away; in an empty list, it shuts that name out. */
static struct strings edited_names(const struct strings *names, const struct assignment *change)
{
    struct strings items = strings_split(change->value, ","), result = *names;
    bool allows_some = names->count && *names->items[0] != '-';

    if (change->sign || !(*change->value == '+' || (*change->value == '-' && allows_some)))
        return names_edit(names, change->sign, change->value);
    list_each(item, &items)
        result = names_edit(&result, **item == '-' ? '-' : '+', *item + strspn(*item, "+-"));
    return result;
}

static bool read_key(struct plan *plan, const struct assignment *change)
{
    static const char *const unsupported[] = {"BurstBuffer", "Comment",    "CoreCnt",       "Features",
                                              "Groups",      "Licenses",   "MaxStartDelay", "Skip",
                                              "TRES",        "TRESPerNode"};
    struct reservation *reservation = &plan->reservation;
    const char *key = change->key;

    if (!change->value)
        return refuse(
            plan, "",
            text_format("Misformatted parameter '%s', most options have a parameter after '='", key));
    if (keyword_matches(key, "StartTime", 2))
        return plan->has_start = read_time(plan, change, &reservation->start, "Invalid start time ");
    if (keyword_matches(key, "EndTime", 1))
        return plan->has_end = read_time(plan, change, &reservation->end, "Invalid end time ");
    if (keyword_matches(key, "Duration", 1))
        return read_duration(plan, change);
    if (keyword_matches(key, "Flags", 2))
        return read_flags(plan, change);
    if (keyword_matches(key, "NodeCnt", 5) || keyword_matches(key, "NodeCount", 5))
        return (text_to_number(change->value, &plan->node_count) && plan->node_count > 0) ||
               refuse(plan, "Invalid node count ", change->value);
    if (table_find(name, unsupported, keyword_matches(key, *name, 2)))
        return refuse(plan, "mocksched does not support ", change->word);
    if (keyword_matches(key, "Nodes", 4))
        plan->nodes = assignment_edit_nodes(change, plan->site, &reservation->nodes);
    else if (keyword_matches(key, "PartitionName", 1))
        reservation->partition = change->value;
    else if (keyword_matches(key, "Users", 1))
        reservation->users = edited_names(&reservation->users, change);
    else if (keyword_matches(key, "Accounts", 1))
        reservation->accounts = edited_names(&reservation->accounts, change);
    else if (keyword_matches(key, "ReservationName", 1))
        reservation->name = change->value;
    else
        return refuse(plan, "Unknown parameter ", change->word);
    return true;
}

static bool read_plan(struct plan *plan, const struct strings *words)
{
    struct reservation *reservation = &plan->reservation;
    int64_t length = reservation->end - reservation->start;

    list_each(word, words) {
        struct assignment change = assignment_parse(*word);
        if (!text_equal_nocase(*word, "reservation") && !keyword_matches(*word, "reservationname", 3) &&
            !read_key(plan, &change))
            return false;
    }
    if (plan->duration)
        length = plan->duration_sign == '-' ? length - plan->duration
                                            : sum_of(plan->duration_sign ? length : 0, plan->duration);
    if (!plan->has_end)
        reservation->end = sum_of(reservation->start, length);
    return true;
}

/* ---- What the controller checks ---- */

static bool has_flag(const struct reservation *reservation, const char *flag)
{
    return strings_contain_nocase(&reservation->flags, flag);
}

enum node_claim { CLAIM_NONE, CLAIM_BY_JOB, CLAIM_BY_RESERVATION };

/* For each node, what else wants it during the reservation. */
static enum node_claim *find_claims(struct engine *engine, const struct reservation *planned)
{
    const struct site *site = engine->site;
    const struct jobs *jobs = engine_allocated(engine);
    enum node_claim *claims = pool_array(site->nodes.count, sizeof *claims);
    bool may_overlap = has_flag(planned, "MAINT") || has_flag(planned, "OVERLAP");

    list_each(job, jobs)
        list_each(share, &(*job)->allocation.shares)
            if (!has_flag(planned, "IGNORE_JOBS") && job_limit_time(*job, engine->now) > planned->start &&
                !text_equal((*job)->request.reservation, planned->name))
                claims[share->node] = CLAIM_BY_JOB;
    list_each(other, &site->reservations)
        list_each(index, &other->nodes)
            if (!may_overlap && !has_flag(other, "MAINT") && !has_flag(other, "OVERLAP") &&
                !text_equal(other->name, planned->name) &&
                other->end > larger_of(planned->start, engine->now) && other->start < planned->end)
                claims[*index] = CLAIM_BY_RESERVATION;
    return claims;
}

static const char *pick_nodes(struct engine *engine, struct plan *plan, struct strings *names)
{
    const struct site *site = engine->site;
    const char *named = plan->reservation.partition;
    const struct partition *partition = named ? site_partition(site, named) : site_default_partition(site);
    const enum node_claim *claims = find_claims(engine, &plan->reservation);

    if (!partition)
        return "Invalid partition name specified";
    plan->reservation.partition = partition->name;
    list_each(index, &partition->nodes) {
        const struct node *node = &site->nodes.items[*index];
        if ((int64_t)names->count < plan->node_count && !claims[*index] && node_takes_jobs(node))
            list_add(names, node->name);
    }
    return (int64_t)names->count < plan->node_count ? nodes_are_busy : NULL;
}

static const char *name_nodes(const struct site *site, struct plan *plan, struct strings *names)
{
    struct reservation *reservation = &plan->reservation;
    const struct partition *partition =
        reservation->partition ? site_partition(site, reservation->partition) : NULL;

    if (reservation->partition && !partition)
        return "Invalid partition name specified";
    set_flag(reservation, "SPEC_NODES", true);
    if (plan->nodes && !text_equal_nocase(plan->nodes, "ALL"))
        return hostlist_expand(plan->nodes, names, NULL) && names->count ? NULL
                                                                         : "Invalid node name specified";
    set_flag(reservation, partition ? "PART_NODES" : "ALL_NODES", true);
    if (partition)
        list_each(index, &partition->nodes)
            list_add(names, site->nodes.items[*index].name);
    else
        list_each(node, &site->nodes)
            list_add(names, node->name);
    return NULL;
}

static const char *place(struct engine *engine, struct plan *plan)
{
    struct reservation *reservation = &plan->reservation;
    struct strings names = {0};
    const char *error = NULL;

    if (plan->node_count && !plan->nodes)
        error = pick_nodes(engine, plan, &names);
    else if (plan->nodes || !reservation->node_names)
        error = name_nodes(engine->site, plan, &names);
    else
        hostlist_expand(reservation->node_names, &names, NULL);
    if (error)
        return error;
    const enum node_claim *claims = find_claims(engine, reservation);
    hostlist_sort(&names);
    reservation->node_names = hostlist_fold(&names);
    reservation->nodes = (struct numbers){0};
    list_each(name, &names) {
        int64_t index = site_node_index(engine->site, *name);
        if (index < 0)
            return "Invalid node name specified";
        if (claims[index] == CLAIM_BY_RESERVATION)
            return "Requested reservation overlaps with another reservation";
        if (claims[index] && !has_flag(reservation, "MAINT"))
            return nodes_are_busy;
        list_add(&reservation->nodes, index);
    }
    return NULL;
}

static const char *check_plan(const struct controller *controller, struct plan *plan)
{
    struct engine *engine = controller->session->engine;
    const struct reservation *reservation = &plan->reservation;

    if (!controller_is_operator(controller))
        return "Invalid user id";
    if (reservation->end <= reservation->start ||
        (plan->has_start && reservation->start < plan->now - OLDEST_START))
        return "Invalid time specified";
    if (!reservation->users.count && !reservation->accounts.count)
        return "Reservation request lacks users, groups or accounts";
    if (plan->nodes && !*plan->nodes && reservation->nodes.count)
        return "Requested reservation is invalid";
    list_each(user, &reservation->users)
        if (!slurm_user_is_known(engine->site, *user + (**user == '-')))
            return "Invalid user id";
    list_each(account, &reservation->accounts)
        if (engine->site->enforce.associations &&
            !site_association(engine->site, *account + (**account == '-'), NULL))
            return "Invalid account or account/partition combination specified";
    return place(engine, plan);
}

/* ---- create, update and delete ---- */

static struct reservation *find_current(const struct site *site, const char *name, int64_t now)
{
    return list_find(reservation, &site->reservations,
                     text_equal(reservation->name, name) && reservation->end > now);
}

/* The first user or account, with a number that none has had. */
static const char *made_up_name(const struct site *site, const struct reservation *reservation)
{
    const char *stem =
        reservation->accounts.count ? reservation->accounts.items[0] : reservation->users.items[0];

    for (size_t number = site->reservations.count + 1;; number++) {
        const char *name = text_format("%s_%zu", stem + (*stem == '-'), number);
        if (!site_reservation(site, name))
            return name;
    }
}

bool create_reservation(struct controller *controller, const struct strings *words)
{
    struct engine *engine = controller_write(controller);
    struct site *site = site_copy(engine->site);
    struct plan plan = {.site = site, .now = engine->now, .outcome = "No reservation created."};
    struct reservation *planned = &plan.reservation;

    if (!read_plan(&plan, words))
        return false;
    if (!plan.has_start)
        return refuse(&plan, "A start time must be given", "");
    if (!plan.has_end && !plan.duration)
        return refuse(&plan, "An end time or duration must be given", "");
    if (!plan.nodes && !plan.node_count && !planned->partition)
        return refuse(&plan, "CoreCnt, Nodes, NodeCnt, TRES or Watts must be specified", "");
    if (!planned->users.count && !planned->accounts.count)
        return refuse(&plan, "Either Users/Groups and/or Accounts must be specified", "");
    if (text_empty(planned->name))
        planned->name = made_up_name(site, planned);
    const char *error =
        text_or(check_plan(controller, &plan),
                find_current(site, planned->name, plan.now) ? "Duplicate reservation name" : NULL);
    if (error == nodes_are_busy && !plan.nodes)
        fputs("Note, unless nodes are directly requested a reservation must exist in a single partition.\n"
              "If no partition is requested the default partition is assumed.\n",
              controller->out);
    if (error)
        return console_fail("Error creating the reservation: %s", error);
    struct reservation *ended = (struct reservation *)site_reservation(site, planned->name);
    *(ended ? ended : (struct reservation *)site_add(site, &reservation_line)) = *planned;
    controller_save_site(controller, site);
    fprintf(controller->out, "Reservation created: %s\n", planned->name);
    return true;
}

bool update_reservation(struct controller *controller, const struct strings *words)
{
    struct engine *engine = controller_write(controller);
    struct site *site = site_copy(engine->site);
    struct plan plan = {.site = site, .now = engine->now, .outcome = "No reservation update."};
    struct reservation *reservation = NULL;

    list_each(word, words) {
        struct assignment change = assignment_parse(*word);
        if (keyword_matches(change.key, "ReservationName", 3))
            reservation = find_current(site, change.value, plan.now);
    }
    if (reservation)
        plan.reservation = *reservation;
    if (!read_plan(&plan, words))
        return false;
    if (!reservation)
        return console_fail("slurm_update error: %s",
                            controller_is_operator(controller) ? no_such_reservation : "Invalid user id");
    const char *error = check_plan(controller, &plan);
    if (error)
        return console_fail("slurm_update error: %s", error);
    *reservation = plan.reservation;
    controller_save_site(controller, site);
    fputs("Reservation updated.\n", controller->out);
    return true;
}

bool delete_reservation(struct controller *controller, const struct assignment *name)
{
    struct engine *engine = controller_write(controller);
    struct site *site = site_copy(engine->site);
    const struct reservation *reservation = find_current(site, name->value, engine->now);
    const char *error = reservation ? NULL : no_such_reservation;
    struct jobs jobs = store_find_jobs(engine->store, &(struct job_filter){.active_only = true});

    list_each(job, &jobs)
        if (reservation && text_equal((*job)->request.reservation, name->value))
            error = "Requested reservation is in use";
    if (!controller_is_operator(controller) &&
        !(reservation && has_flag(reservation, "USER_DELETE") &&
          strings_contain(&reservation->users, controller->session->user)))
        error = "Invalid user id";
    if (error)
        return console_fail("delete_reservation %s: %s", name->word, error);
    list_remove(&site->reservations, (size_t)(reservation - site->reservations.items));
    controller_save_site(controller, site);
    return true;
}
