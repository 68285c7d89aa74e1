/* --yaml prints the same documents as --json. */
#ifndef SLURM_JSON_YAML_H
#define SLURM_JSON_YAML_H

/* Zeroed at the start of a document. */
struct yaml {
    int open_objects;
};

/* Takes the next whole lines of a JSON document. */
void yaml_print_json(struct yaml *yaml, const char *json);

#endif
