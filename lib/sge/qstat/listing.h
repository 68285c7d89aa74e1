/* What qstat lists: which jobs, as which lines, in what order. */
#ifndef SGE_QSTAT_LISTING_H
#define SGE_QSTAT_LISTING_H

#include "cluster/session.h"
#include "sge/qstat/queues.h"

/* The letters of -s. */
enum job_selection {
    SELECT_PENDING = 1 << 0,
    SELECT_RUNNING = 1 << 1,
    SELECT_SUSPENDED = 1 << 2,
    SELECT_FINISHED = 1 << 3,
    SELECT_USER_HOLD = 1 << 4,
    SELECT_OPERATOR_HOLD = 1 << 5,
    SELECT_SYSTEM_HOLD = 1 << 6,
    SELECT_JOB_DEPENDENCY = 1 << 7,
    SELECT_TASK_DEPENDENCY = 1 << 8,
    SELECT_BEGIN_TIME = 1 << 9,
    SELECT_ACTIVE = SELECT_PENDING | SELECT_RUNNING | SELECT_SUSPENDED,
};

enum listing_feature {
    SHOW_QUEUES = 1 << 0,       /* -f */
    SHOW_EXTENDED = 1 << 1,     /* -ext */
    SHOW_URGENCY = 1 << 2,      /* -urg */
    SHOW_PRIORITY = 1 << 3,     /* -pri */
    SHOW_REQUESTS = 1 << 4,     /* -r */
    SHOW_EACH_SLOT = 1 << 5,    /* -g t */
    SHOW_EACH_TASK = 1 << 6,    /* -g d */
    SHOW_SUMMARY = 1 << 7,      /* -g c */
    SHOW_TASK_COLUMNS = 1 << 8, /* -t */
    SHOW_OFFERS = 1 << 9,       /* -F */
    SHOW_NO_EMPTY = 1 << 10,    /* -ne */
    SHOW_NO_BINDING = 1 << 11,  /* -ncb */
    SHOW_XML = 1 << 12,
};

struct listing_options {
    struct queue_filter filter;
    struct strings users; /* patterns */
    struct strings offer_names;
    unsigned selection; /* enum job_selection */
    unsigned features;  /* enum listing_feature */
    int queue_width;
};

struct job_line {
    const struct job *job;
    struct ranges tasks;         /* empty outside an array */
    struct numbers merged_tasks; /* while lines are gathered */
    const char *state;
    double priority;
    const struct share *share; /* NULL for a job that has not started */
    int64_t slots;
    const char *role; /* with SHOW_EACH_SLOT: "MASTER", "SLAVE", or NULL without a share */
    bool continues;   /* the line above is of the same job in the same queue */
};

struct job_lines {
    LIST_OF(struct job_line);
};

struct listing {
    struct engine *engine;
    const struct listing_options *options;
    const struct slot_load *load;
    struct instances instances;
    struct job_lines started, pending, finished;
    double least_urgency, most_urgency;
};

/* False, after any message, if the options select no queue. */
bool listing_gather(struct engine *engine, const struct listing_options *options, struct listing *listing);
/* Whether any of the features is asked for. */
bool listing_shows(const struct listing *listing, unsigned features);
/* -ext alone leaves out the time. */
bool listing_shows_time(const struct listing *listing);
/* The started jobs' lines in one instance. */
struct job_lines listing_lines_in(const struct listing *listing, struct instance instance);
/* When it started, was rescheduled or was submitted. */
int64_t listing_time(const struct job_line *line);
double listing_normalized_urgency(const struct listing *listing, const struct job *job);
/* Consumables that a started job holds without having asked for them. */
struct settings listing_default_requests(const struct listing *listing, const struct job_line *line);
/* What -F shows of an instance. */
struct offers listing_offers(const struct listing *listing, struct instance instance);

/* False if `letters` is no value of -s. */
bool listing_parse_selection(const char *letters, unsigned *selection);

/* Gathers and prints it, in an open snapshot. Returns the exit status. */
int listing_show(FILE *out, const struct session *session, struct listing_options *options);
/* Its three forms. The summary is -g c's, with one line for each queue. */
void listing_print_text(FILE *out, const struct listing *listing);
void listing_print_xml(FILE *out, const struct listing *listing);
void listing_print_summary(FILE *out, const struct listing *listing);

#endif
