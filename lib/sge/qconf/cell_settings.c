#include "sge/qconf/qconf.h"

enum { CELL_COLUMN = 29, SCHEDULER_COLUMN = 34 };

/* The settings of a cell that behaves as this one does. A site's MockSetting lines change what is shown. */
const struct setting cell_defaults[] = {
    {"execd_spool_dir", "/var/spool/gridengine/execd"},
    {"mailer", "/bin/true"},
    {"xterm", "/usr/bin/xterm"},
    {"load_sensor", "none"},
    {"prolog", "none"},
    {"epilog", "none"},
    {"shell_start_mode", "unix_behavior"},
    {"login_shells", "none"},
    {"min_uid", "0"},
    {"min_gid", "0"},
    {"user_lists", "none"},
    {"xuser_lists", "none"},
    {"projects", "none"},
    {"xprojects", "none"},
    {"enforce_project", "false"},
    {"enforce_user", "auto"},
    {"load_report_time", "00:00:02"},
    {"max_unheard", "00:05:00"},
    {"reschedule_unknown", "00:00:00"},
    {"loglevel", "log_warning"},
    {"administrator_mail", "root"},
    {"set_token_cmd", "none"},
    {"pag_cmd", "none"},
    {"token_extend_time", "none"},
    {"shepherd_cmd", "none"},
    {"qmaster_params", "none"},
    {"execd_params", "INHERIT_ENV=false"},
    {"reporting_params",
     "accounting=true reporting=false flush_time=00:00:01 accounting_flush_time=00:00:00"},
    {"finished_jobs", "100"},
    {"gid_range", "65400-65500"},
    {"qlogin_command", "builtin"},
    {"qlogin_daemon", "builtin"},
    {"rlogin_command", "builtin"},
    {"rlogin_daemon", "builtin"},
    {"rsh_command", "builtin"},
    {"rsh_daemon", "builtin"},
    {"max_aj_instances", "2000"},
    {"max_aj_tasks", "75000"},
    {"max_u_jobs", "0"},
    {"max_jobs", "0"},
    {"auto_user_oticket", "0"},
    {"auto_user_fshare", "0"},
    {"auto_user_default_project", "none"},
    {"auto_user_delete_time", "86400"},
    {"delegated_file_staging", "false"},
    {"reprioritize", "0"},
    {"jsv_url", "none"},
    {"jsv_allowed_mod", "ac,h,i,e,o,j,M,N,p,w"},
    {0},
};

const struct setting scheduler_defaults[] = {
    {"algorithm", "default"},
    {"schedule_interval", "0:0:1"},
    {"maxujobs", "0"},
    {"queue_sort_method", "seqno"},
    {"job_load_adjustments", "NONE"},
    {"load_adjustment_decay_time", "0:7:30"},
    {"load_formula", "np_load_avg"},
    {"schedd_job_info", "true"},
    {"flush_submit_sec", "1"},
    {"flush_finish_sec", "1"},
    {"params", "none"},
    {"reprioritize_interval", "0:0:0"},
    {"halftime", "168"},
    {"usage_weight_list", "cpu=1.000000,mem=0.000000,io=0.000000"},
    {"compensation_factor", "5.000000"},
    {"weight_user", "0.250000"},
    {"weight_project", "0.250000"},
    {"weight_department", "0.250000"},
    {"weight_job", "0.250000"},
    {"weight_tickets_functional", "0"},
    {"weight_tickets_share", "0"},
    {"share_override_tickets", "TRUE"},
    {"share_functional_shares", "TRUE"},
    {"max_functional_jobs_to_schedule", "200"},
    {"report_pjob_tickets", "TRUE"},
    {"max_pending_tasks_per_job", "50"},
    {"halflife_decay_list", "none"},
    {"policy_hierarchy", "OFS"},
    {"weight_ticket", "0.000000"},
    {"weight_waiting_time", "0.000000"},
    {"weight_deadline", "3600000.000000"},
    {"weight_urgency", "0.000000"},
    {"weight_priority", "1.000000"},
    {"max_reservation", "0"},
    {"default_duration", "INFINITY"},
    {0},
};

int show_cell_settings(const struct config_query *query)
{
    struct settings attributes = config_defaults(cell_defaults);

    if (query->names && !text_equal(query->names, "global")) {
        bool is_host = site_node_index(query->site, query->names) >= 0 ||
                       text_equal(query->names, query->site->login_host);
        return is_host ? sge_fail("configuration %s not defined", query->names)
                       : sge_fail("can't resolve hostname \"%s\"", query->names);
    }
    settings_set(&attributes, "max_aj_tasks", text_of_number(query->site->max_array_size));
    fputs("#global:\n", query->out);
    config_print(query->out, attributes, &query->site->settings, CELL_COLUMN);
    fputc('\n', query->out);
    return 0;
}

int show_scheduler_settings(const struct config_query *query)
{
    struct settings attributes = config_defaults(scheduler_defaults);

    if (query->site->priority.multifactor && query->site->priority.fair_share) {
        settings_set(&attributes, "halftime", text_of_number(query->site->priority.half_life / HOUR));
        settings_set(&attributes, "weight_tickets_share", text_of_number(query->site->priority.fair_share));
        settings_set(&attributes, "weight_ticket", "1.000000");
    }
    config_print(query->out, attributes, &query->site->settings, SCHEDULER_COLUMN);
    return 0;
}
