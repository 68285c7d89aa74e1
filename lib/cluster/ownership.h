/* Proof that a folder holds a cluster, and a record of what in it mocksched made. A cluster may share its
 * folder with anybody's files, of any name. */
#ifndef CLUSTER_OWNERSHIP_H
#define CLUSTER_OWNERSHIP_H

#include "store/store.h"

#define OWNERSHIP_TAG "mocksched.tag"

enum folder_state {
    FOLDER_NOT_OURS,
    FOLDER_UNFINISHED, /* being made or removed, or left so by a killed command */
    FOLDER_READY,      /* though its database may be damaged */
};

struct ownership {
    enum folder_state state;
    bool has_tag;               /* format 1 has none, and then any link to the executable counts as its own */
    bool owns_folder, owns_bin; /* they did not exist, or the folder was empty */
    enum durability durability;
    struct strings links; /* in bin/ */
};

/* Not for use while the store is open. */
struct ownership ownership_of(const char *home);
/* Writes the tag, as unfinished. False, with the cause in errno, if there is one. */
bool ownership_claim(const char *home, const struct ownership *ownership);
/* Writes it as ready. False leaves the cause in errno. */
bool ownership_complete(const char *home, const struct ownership *ownership);
/* Once the cluster is ready, whoever made it. */
void ownership_drop_claim(const char *home);
/* Marks it as unfinished, even on a full disk; and then, when all else has gone, removes it. */
void ownership_retract(const char *home);
void ownership_remove(const char *home);

#endif
