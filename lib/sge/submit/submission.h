/* From qsub's arguments, the script's directives and the request files to one draft. Prints nothing. */
#ifndef SGE_SUBMIT_SUBMISSION_H
#define SGE_SUBMIT_SUBMISSION_H

#include "sge/submit/scan.h"

struct sge_submission {
    /* Given by the caller */
    const struct site *site;
    int64_t now;
    struct request stamp; /* see session_stamp_request(); for qrsh its kind is JOB_ALLOCATION */

    struct sge_draft draft; /* its request has origins; see submit/checks.h for what comes next */
    struct buf script;
    struct sge_options options; /* those that count, weakest first */
    struct strings warnings;    /* lines for stdout */
    struct sge_remarks remarks;
    struct sge_error error;
};

/* `words` follow "qsub". Reads the script that they name, or stdin. False if qsub would give up by itself,
 * before asking the cluster. With -help, only draft.help is set. */
bool sge_read_submission(struct sge_submission *submission, const struct strings *words);
struct payload sge_submission_payload(const struct sge_submission *submission);

#endif
