#include "base/digest.h"

#include "base/files.h"

enum { BLOCK_SIZE = 32 * 1024 };

uint64_t digest_add_number(uint64_t digest, uint64_t number)
{
    digest = (digest ^ number) * 0x9e3779b97f4a7c15U;
    return digest ^ digest >> 29;
}

uint64_t digest_add_text(uint64_t digest, Text text)
{
    uint64_t word;
    size_t done = 0;
    for (; done + sizeof word <= text.length; done += sizeof word) {
        memcpy(&word, text.bytes + done, sizeof word);
        digest = digest_add_number(digest, word);
    }
    if (done < text.length) {
        word = 0;
        memcpy(&word, text.bytes + done, text.length - done);
        digest = digest_add_number(digest, word);
    }
    return digest_add_number(digest, text.length);
}

uint64_t digest_file(const char *path)
{
    FILE *file = file_is_regular(path) ? fopen(path, "re") : NULL;
    if (!file)
        return 0;
    char block[BLOCK_SIZE];
    uint64_t digest = 1;
    for (size_t size; !feof(file) && !ferror(file) && (size = fread(block, 1, sizeof block, file));)
        digest = digest_add_text(digest, (Text){block, size});
    fclose(file);
    return digest;
}
