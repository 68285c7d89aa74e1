/* The little of the PMIx Standard's binary interface that a server needs, so that building takes no header of
 * libpmix's. */
#ifndef SLURM_SRUN_MPI_PMIX_ABI_H
#define SLURM_SRUN_MPI_PMIX_ABI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

enum { PMIX_SUCCESS = 0, PMIX_OPERATION_SUCCEEDED = -157 };
enum { PMIX_NAMESPACE_SIZE = 256, PMIX_KEY_SIZE = 512, PMIX_SPARE_CALLBACKS = 64 };

enum pmix_type {
    PMIX_BOOL = 1,
    PMIX_STRING = 3,
    PMIX_UINT16 = 13,
    PMIX_UINT32 = 14,
    PMIX_INFO = 24,
    PMIX_DATA_ARRAY = 39,
    PMIX_PROC_RANK = 40,
};

struct pmix_proc {
    char name_space[PMIX_NAMESPACE_SIZE];
    uint32_t rank;
};

struct pmix_data_array {
    uint16_t type;
    size_t size;
    void *array;
};

struct pmix_value {
    uint16_t type;
    union {
        bool flag;
        const char *string;
        uint16_t uint16;
        uint32_t uint32;
        struct pmix_data_array *array;
        void *widest[3];
    } data;
};

struct pmix_info {
    char key[PMIX_KEY_SIZE];
    uint32_t flags;
    struct pmix_value value;
};

typedef void pmix_done(int status, void *context);
typedef void pmix_release(void *context);
typedef void pmix_exchanged(int status, const char *data, size_t size, void *context, pmix_release *release,
                            void *release_context);

/* What the library asks of its host. It refuses its clients whatever is NULL here. */
struct pmix_server_module {
    int (*client_connected)(const struct pmix_proc *proc, void *object, pmix_done *done, void *context);
    int (*client_finalized)(const struct pmix_proc *proc, void *object, pmix_done *done, void *context);
    int (*abort)(const struct pmix_proc *proc, void *object, int status, const char *message,
                 struct pmix_proc *procs, size_t proc_count, pmix_done *done, void *context);
    int (*fence)(const struct pmix_proc *procs, size_t proc_count, const struct pmix_info *info,
                 size_t info_count, char *data, size_t size, pmix_exchanged *done, void *context);
    void (*others[PMIX_SPARE_CALLBACKS])(void);
};

/* With no callback, the two that register return when they are done. */
struct pmix_library {
    int (*server_init)(struct pmix_server_module *module, struct pmix_info *info, size_t count);
    int (*register_nspace)(const char *name, int local_procs, struct pmix_info *info, size_t count,
                           pmix_done *done, void *context);
    int (*register_client)(const struct pmix_proc *proc, uid_t user, gid_t group, void *object,
                           pmix_done *done, void *context);
    int (*setup_fork)(const struct pmix_proc *proc, char ***environment);
};

#endif
