/* What --mem-bind, --cpu-bind, --gpu-bind and --tres-bind take. Nothing here is bound, but a value that Slurm
 * refuses is refused. */
#ifndef SLURM_SUBMIT_BINDING_H
#define SLURM_SUBMIT_BINDING_H

#include "slurm/submit/submission.h"

option_setter submit_set_memory_bind;
option_setter submit_set_gpu_bind;

/* The words of --mem-bind or --cpu-bind. A list of numbers stays with its word: "v", "map_cpu:0,1". */
struct strings binding_words(const char *value);
/* "map_cpu" if `word` starts with that or with "mapcpu", and so for "mask_cpu"; else NULL. `unit` is "cpu".
 */
const char *binding_list_kind(const char *word, const char *unit);
/* The list in such a word, or NULL after noting what is wrong with it. `option` is "cpu-bind". */
const char *binding_read_list(struct submission *submission, const char *option, const char *kind,
                              const char *word);

/* "gres/gpu:verbose,map_gpu:0,1+gres/nic:closest" */
bool binding_of_tres_is_valid(const char *text);

#endif
