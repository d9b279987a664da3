/* Figures for people: rounded, with a unit that suits their size. */
#ifndef MODEL_HUMAN_H
#define MODEL_HUMAN_H

#include "model/unit.h"

/* "8.10 s", "412 MiB", "1,204". Adds nothing for an absent value. */
void human_amount(Buffer *out, Amount value, Unit unit);
/* "+1.8%", with as many decimals as it takes not to look like zero; at most three. */
void human_percent(Buffer *out, long double percent);

#endif
