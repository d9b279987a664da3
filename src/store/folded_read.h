/* The lines of folded stacks, which Swift's profiles are made of too. */
#ifndef STORE_FOLDED_READ_H
#define STORE_FOLDED_READ_H

#include "read/profile.h"

/* Splits "a;b;c VALUE", and converts the value from `unit`. A line that is blank or a comment
 * gives an empty stack. False, having failed the line, if it is anything else. */
bool folded_split_line(Lines *lines, Text line, ScaledUnit unit, Text *stack, Amount *value);
/* Takes the first name off a stack. False once none is left. */
bool folded_next_name(Text *stack, Text *name);

#endif
