#include <ctype.h>
#include <stdio.h>
#include <string.h>

static unsigned hash(const char *word, size_t length)
{
    unsigned value = 0;
    for (size_t i = 0; i < length; i++)
        value = value * 31 + (unsigned)tolower(word[i]);
    return value;
}

int count_words(const char *text, unsigned counts[64])
{
    int unused; /* for a warning before the report */
    int words = 0;
    for (size_t length; *(text += strspn(text, " ")); text += length, words++) {
        length = strcspn(text, " ");
        counts[hash(text, length) % 64]++;
    }
    return printf("%d\n", words);
}
