/* What the rows of submit/options.c do. Each takes a struct sge_draft, and leaves its failure there.
 * A row's `invalid` is a format for the bad value. */
#ifndef SGE_SUBMIT_SETTERS_H
#define SGE_SUBMIT_SETTERS_H

#include "sge/submit/draft.h"

option_setter sge_set_yes, sge_set_no, sge_set_rerun;
option_setter sge_set_text, sge_set_name, sge_set_current_folder;
option_setter sge_set_unsigned, sge_set_reservation, sge_set_priority, sge_set_concurrency, sge_set_date;
option_setter sge_set_validation, sge_set_checkpoint, sge_set_binding, sge_set_parallel_env, sge_set_tasks;
option_setter sge_add_paths, sge_add_addresses, sge_add_mail_events, sge_add_resources, sge_add_queues;
option_setter sge_add_predecessors, sge_add_variables;
option_setter sge_add_context, sge_drop_context, sge_set_context;
option_setter sge_set_held, sge_alter_holds, sge_add_holds, sge_remove_holds;

#endif
