/* Keeping secrets out of a collected directory, which is meant to be uploaded. Each is replaced by
 * a placeholder, such as {secret-API_TOKEN}. */
#ifndef STORE_SECRETS_H
#define STORE_SECRETS_H

#include "base/words.h"
#include "model/manifest.h"

typedef struct {
    const char *value, *placeholder;
    /* It has been replaced somewhere, so a replay needs it. */
    bool is_used;
} Secret;

/* Zeroed is empty. The strings that its functions give last as long as it does. */
typedef struct {
    VECTOR(Secret) list;
    Arena arena;
} Secrets;

/* Whether a variable, macro or option of this name looks as if it holds one. */
bool secret_is_name(const char *name);
void secrets_add_variables(Secrets *secrets, const char *const *environment);
/* Finds each NAME=VALUE, as in -DNAME=VALUE, of a command that runs in `directory`. */
void secrets_add_arguments(Secrets *secrets, const Words *arguments, const char *directory);
/* They stay those of `others`, which must outlive these. */
void secrets_add_all(Secrets *secrets, const Secrets *others);
void secrets_release(Secrets *secrets);

const char *secrets_mask(Secrets *secrets, const char *text);
const char *secrets_unmask(Secrets *secrets, const char *text);
void secrets_unmask_manifest(Secrets *secrets, Manifest *manifest);
/* As manifest_write, of a masked copy. */
bool secrets_write_manifest(Secrets *secrets, const char *place, const Manifest *manifest,
                            Error *error);
/* Masks the text files of a directory, and their names; with `descends`, those below it too. */
void secrets_mask_files(Secrets *secrets, const char *directory, bool descends);

#endif
