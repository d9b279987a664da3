/* The columns that measurements are grouped by. */
#ifndef MODEL_KEY_H
#define MODEL_KEY_H

#include "base/error.h"
#include "base/text.h"

/* KEY_STACK cannot be named by users. */
typedef enum { KEY_RUN, KEY_MODULE, KEY_FILE, KEY_PASS, KEY_ENTITY, KEY_STACK, KEY_COUNT } Key;
enum { NAMED_KEY_COUNT = KEY_STACK };

extern const char *const key_names[KEY_COUNT];

/* Some keys, in the order of their columns. */
typedef struct {
    Key items[KEY_COUNT];
    size_t count;
} Keys;

/* The key that users call `name`, in any letter case; KEY_COUNT if there is none. */
Key key_named(Text name);
bool keys_have(const Keys *keys, Key key);
/* Does nothing if it is there. */
void keys_add(Keys *keys, Key key);
/* Reads a list such as "module,pass". Entities bring their pass with them, because one entity's
 * passes nest and cannot be added. */
bool keys_parse(const char *list, Keys *keys, Error *error);

#endif
