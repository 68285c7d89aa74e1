/* Option values that submissions and `scontrol update` share. A parser that fails leaves its result alone. */
#ifndef SLURM_SUBMIT_VALUES_H
#define SLURM_SUBMIT_VALUES_H

#include "slurm/job/details.h"

/* "afterok:12:13_2,singleton". Replaces the request's dependencies; "" and "0" remove them. */
bool slurm_parse_dependencies(const char *text, struct request *request);

/* "1-9:2,12%3". Every index must be under `size_limit`. */
bool slurm_parse_array(const char *text, int64_t size_limit, struct ranges *tasks, int64_t *throttle);

/* "matlab:2,ansys" */
bool slurm_parse_licenses(const char *text, struct amounts *licenses);

/* "END,FAIL" and back, as bits of enum mail_event. The text of no events is "NONE". */
bool slurm_parse_mail_types(const char *text, unsigned *events);
const char *slurm_mail_types_text(unsigned events);

/* "2", "2-4", "1k", or the only sizes allowed: "1,2,4" and "1-5:2". Sets min_nodes, max_nodes and
 * node_counts. Gives NULL, or Slurm's message. */
const char *slurm_parse_node_count(const char *text, struct request *request);

/* "4", "2-8", "1k"; "" and "*" set nothing. Gives NULL, or Slurm's message, which calls the value `what`. */
const char *slurm_parse_count_range(const char *text, const char *what, int64_t *least, int64_t *most);

/* "[R][B]:SIGNAL[@SECONDS]" */
bool slurm_parse_warning(const char *text, struct warning *warning, bool *at_reservation);

/* "gpu:2,mic" as details hold it: "gres/gpu:2,gres/mic". NULL for "none" or "". */
const char *slurm_gres_as_tres(const char *text);
/* Rebuilds request->gres from the four tres_per_* texts. False if one is malformed. */
bool slurm_read_gres(const struct slurm_details *details, struct request *request);
/* A job has GPUs either whole or in parts. */
bool slurm_gres_mixes_gpus(const struct request *request);

#endif
