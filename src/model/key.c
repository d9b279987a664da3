#include "model/key.h"

#include <strings.h>

const char *const key_names[KEY_COUNT] = {
    [KEY_RUN] = "run",   [KEY_MODULE] = "module", [KEY_FILE] = "file",
    [KEY_PASS] = "pass", [KEY_ENTITY] = "entity", [KEY_STACK] = "stack",
};

Key key_named(Text name)
{
    name = text_trimmed(name);
    for (int key = 0; key < NAMED_KEY_COUNT; key++)
        if (name.length == strlen(key_names[key]) &&
            strncasecmp(name.bytes, key_names[key], name.length) == 0)
            return (Key)key;
    return KEY_COUNT;
}

bool keys_have(const Keys *keys, Key key)
{
    for (size_t i = 0; i < keys->count; i++)
        if (keys->items[i] == key)
            return true;
    return false;
}

void keys_add(Keys *keys, Key key)
{
    if (!keys_have(keys, key))
        keys->items[keys->count++] = key;
}

static bool fail_unknown(Text name, Error *error)
{
    error_format(error, "'%.*s' is not a key; the keys are", (int)name.length, name.bytes);
    for (int key = 0; key < NAMED_KEY_COUNT; key++)
        error_format(error, "%s%s %s", error->text, key ? "," : "", key_names[key]);
    return false;
}

bool keys_parse(const char *list, Keys *keys, Error *error)
{
    *keys = (Keys){0};
    do {
        Text name = {list, strcspn(list, ",")};
        Key key = key_named(name);
        if (key == KEY_COUNT)
            return fail_unknown(name, error);
        keys_add(keys, key);
        list += name.length;
    } while (*list++);
    if (keys_have(keys, KEY_ENTITY))
        keys_add(keys, KEY_PASS);
    return true;
}
