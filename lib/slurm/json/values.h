/* The shapes that recur in Slurm's JSON. */
#ifndef SLURM_JSON_VALUES_H
#define SLURM_JSON_VALUES_H

#include "slurm/json/documents.h"

/* For slurm_json_optional(). */
enum { UNSET = -1 };

/* NULL gives "". */
void put_text(struct json *json, const char *key, const char *text);
/* These take keys with blanks between, and give each the same value: "", 0, or a 0 that is set. */
void put_blanks(struct json *json, const char *keys);
void put_zeros(struct json *json, const char *keys);
void put_set_zeros(struct json *json, const char *keys);
/* "8.0". */
void put_whole_real(struct json *json, const char *key, int64_t number);
/* Not set if it is 0. */
void put_if_given(struct json *json, const char *key, int64_t number);
/* From seconds, which may be UNLIMITED. */
void put_minutes(struct json *json, const char *key, int64_t seconds);
/* An array of the blank-separated words. */
void put_words(struct json *json, const char *key, const char *words);
/* An object with one member. */
void put_wrapped_text(struct json *json, const char *key, const char *inner_key, const char *text);
void put_outcome(struct json *json, const char *key, const struct outcome *outcome);
/* memory_per_cpu and memory_per_node. */
void put_memory(struct json *json, const struct request *request);

/* Prints the whole lines that the document holds, in the form that --yaml asks for. */
void yaml_print_json(struct document *document);

#endif
