#include "base/code_digest.h"

#ifdef HAVE_LIBELF
#include <gelf.h>
#include <stdlib.h>

#include "base/map.h"
#include "base/words.h"

/* Tables that go by the numbers of sections or symbols, or that follow from the code. */
#define DERIVED_SECTIONS ".eh_frame .sframe .llvm_addrsig .debug_* .zdebug_*"

typedef struct {
    GElf_Shdr header;
    Elf_Data *data;
    /* Its own bytes and kind; then with what it refers to; and the next round of that. */
    uint64_t own, digest, next;
    bool counts;
} Section;

typedef struct {
    Elf *elf;
    Section *sections;
    size_t count;
    const Section *symbols;
    /* For objects with more sections than a symbol can number. */
    Elf_Data *long_indexes;
} Object;

static Text bytes_of(const Section *section)
{
    return section->data && section->data->d_buf
               ? (Text){section->data->d_buf, section->data->d_size}
               : text_of("");
}

/* Compilers number their local objects in the order that they meet them. In the name of a list of
 * constructors, though, the number is a priority. */
static uint64_t add_name(uint64_t digest, const char *name)
{
    if (!word_matches(name, ".text.* .rodata.* .data.* .bss.* .gcc_except_table.*"))
        return digest_add_text(digest, text_of(name));
    for (const char *at = name; *at;) {
        size_t length = strcspn(at, ".");
        if (strspn(at, "0123456789") < length)
            digest = digest_add_text(digest, (Text){at, length});
        at += length + (at[length] != '\0');
    }
    return digest;
}

static void read_section(Object *object, size_t index, size_t names)
{
    Section *section = &object->sections[index];
    const GElf_Shdr *header = &section->header;
    Elf_Scn *scn = elf_getscn(object->elf, index);
    gelf_getshdr(scn, &section->header);
    section->data = elf_getdata(scn, NULL);
    const char *name = elf_strptr(object->elf, names, header->sh_name);
    uint64_t facts[] = {header->sh_type, header->sh_flags, header->sh_size, header->sh_addralign};
    section->own = digest_add_text(add_name(1, name ? name : ""), bytes_of(section));
    section->digest = section->own = digest_add_text(section->own, MAP_KEY(facts));
    if (header->sh_type == SHT_SYMTAB)
        object->symbols = section;
    else if (header->sh_type == SHT_SYMTAB_SHNDX)
        object->long_indexes = section->data;
    else if (header->sh_type != SHT_STRTAB && header->sh_type != SHT_GROUP &&
             header->sh_type != SHT_REL && header->sh_type != SHT_RELA)
        /* A pool of constants counts where it is referred to. */
        section->counts = header->sh_size && !(header->sh_flags & SHF_MERGE) &&
                          !(name && word_matches(name, DERIVED_SECTIONS));
}

/* `home` gets the section that defines it, or NULL. */
static bool read_symbol(const Object *object, size_t index, GElf_Sym *symbol, const Section **home)
{
    Elf32_Word long_index = 0;
    if (!gelf_getsymshndx(object->symbols->data, object->long_indexes, (int)index, symbol,
                          &long_index))
        return false;
    size_t at = symbol->st_shndx < SHN_LORESERVE ? symbol->st_shndx : long_index;
    *home = at && at < object->count ? &object->sections[at] : NULL;
    return true;
}

static uint64_t digest_name(const Object *object, const GElf_Sym *symbol)
{
    const char *name = elf_strptr(object->elf, object->symbols->header.sh_link, symbol->st_name);
    return digest_add_text(1, text_of(name ? name : ""));
}

/* One constant, or one string, wherever it lies in its pool. */
static uint64_t digest_constant(const Section *pool, size_t offset)
{
    static const char zeros[8];
    Text bytes = bytes_of(pool);
    size_t step = pool->header.sh_entsize ? pool->header.sh_entsize : 1;
    size_t end = offset;
    while (pool->header.sh_flags & SHF_STRINGS && step <= sizeof zeros &&
           end + step <= bytes.length && memcmp(bytes.bytes + end, zeros, step) != 0)
        end += step;
    return offset < bytes.length && end + step <= bytes.length
               ? digest_add_text(1, (Text){bytes.bytes + offset, end + step - offset})
               : digest_add_number(pool->own, offset);
}

/* Without `has_addend`, the addend is among the bytes of the section that refers. */
static uint64_t digest_target(const Object *object, const GElf_Rela *relocation, bool has_addend)
{
    GElf_Sym symbol;
    const Section *home = NULL;
    uint64_t addend = (uint64_t)relocation->r_addend;
    if (!read_symbol(object, GELF_R_SYM(relocation->r_info), &symbol, &home))
        return 0;
    if (!home || GELF_ST_BIND(symbol.st_info) != STB_LOCAL)
        return digest_add_number(digest_name(object, &symbol), addend);
    bool is_section = GELF_ST_TYPE(symbol.st_info) == STT_SECTION;
    if (!(home->header.sh_flags & SHF_MERGE) || (is_section && !has_addend))
        return digest_add_number(home->digest, symbol.st_value + addend);
    return is_section ? digest_constant(home, addend)
                      : digest_add_number(digest_constant(home, symbol.st_value), addend);
}

static void add_relocations(Object *object, const Section *table)
{
    bool has_addend = table->header.sh_type == SHT_RELA;
    Section *section = &object->sections[table->header.sh_info];
    GElf_Rela relocation;
    GElf_Rel plain;
    for (int i = 0; has_addend ? gelf_getrela(table->data, i, &relocation) != NULL
                               : gelf_getrel(table->data, i, &plain) != NULL;
         i++) {
        if (!has_addend)
            relocation = (GElf_Rela){plain.r_offset, plain.r_info, 0};
        uint64_t facts[] = {relocation.r_offset, GELF_R_TYPE(relocation.r_info),
                            digest_target(object, &relocation, has_addend)};
        section->next = digest_add_text(section->next, MAP_KEY(facts));
    }
}

/* Tells each section apart by what it refers to, and gives how many kinds there then are. */
static size_t refine(Object *object)
{
    Section *end = object->sections + object->count;
    Map kinds = {0};
    for (Section *section = object->sections; section < end; section++)
        section->next = section->digest;
    for (const Section *table = object->sections; table < end; table++)
        if ((table->header.sh_type == SHT_RELA || table->header.sh_type == SHT_REL) &&
            table->header.sh_info < object->count && object->sections[table->header.sh_info].counts)
            add_relocations(object, table);
    for (Section *section = object->sections; section < end; section++) {
        section->digest = section->next;
        if (section->counts)
            map_get(&kinds, MAP_KEY(section->digest), 1);
    }
    size_t count = kinds.count;
    map_release(&kinds);
    return count;
}

/* A sum has no order. */
static uint64_t sum_up(const Object *object)
{
    uint64_t sum = 0;
    GElf_Sym symbol;
    const Section *home = NULL;
    for (size_t i = 0; i < object->count; i++)
        sum += object->sections[i].counts ? object->sections[i].digest : 0;
    for (size_t i = 0; read_symbol(object, i, &symbol, &home); i++) {
        uint64_t facts[] = {symbol.st_info, symbol.st_other, symbol.st_value, symbol.st_size,
                            home ? home->digest : symbol.st_shndx};
        if (GELF_ST_BIND(symbol.st_info) != STB_LOCAL)
            sum += digest_add_text(digest_name(object, &symbol), MAP_KEY(facts));
    }
    return sum;
}

uint64_t code_digest(Text file)
{
    elf_version(EV_CURRENT);
    Object object = {.elf = elf_memory((char *)file.bytes, file.length)};
    GElf_Ehdr header;
    size_t names = 0;
    if (gelf_getehdr(object.elf, &header) && header.e_type == ET_REL &&
        elf_getshdrstrndx(object.elf, &names) == 0 &&
        elf_getshdrnum(object.elf, &object.count) == 0)
        object.sections = memory_zeroed(object.count, sizeof(Section));
    for (size_t i = 1; i < object.count; i++)
        read_section(&object, i, names);
    /* Once a round finds no new kind, no later one would. */
    for (size_t before = 0, kinds; object.symbols && (kinds = refine(&object)) > before;)
        before = kinds;
    uint64_t digest = object.symbols ? sum_up(&object) : digest_add_text(1, file);
    free(object.sections);
    elf_end(object.elf);
    return digest;
}
#else
uint64_t code_digest(Text file)
{
    return digest_add_text(1, file);
}
#endif
