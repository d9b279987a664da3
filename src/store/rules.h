/* A rules file: CSV with the columns pattern, merge, direction, threshold and gate. */
#ifndef STORE_RULES_H
#define STORE_RULES_H

#include "model/policy.h"

/* Adds the file's rules after those that the policy has. */
bool rules_read(const char *path, Policy *policy, Error *error);

#endif
