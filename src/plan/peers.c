#include "plan/peers.h"

#include "base/path.h"
#include "plan/names.h"
#include "plan/pairs.h"
#include "plan/sides.h"
#include "plan/target.h"
#include "text/outline.h"

/* What a file's text may do. */
typedef enum { TRAIT_COPIES = 1, TRAIT_ASKS_BY_NAME = 2, TRAIT_USES_SYMBOLS = 4, TRAIT_HAS_VIRTUAL = 8 } Trait;

/* What one source has to do with one device source. */
typedef struct {
    const Compilation *source;
    GPtrArray *names;
    GPtrArray *rivals; /* Compilation */
    bool is_nearest;
    bool takes_symbols; /* one of the names is that of a function, a class's methods or a variable */
} Link;

/* It stays for the run. */
typedef struct {
    const Planner *planner;
    const Names *names;
    GPtrArray *mains;     /* Compilation: the sources that define main() */
    GHashTable *links;    /* a device source -> GPtrArray of Link */
    GHashTable *answered; /* a source -> GPtrArray: the names in its strings that some device source defines */
    GHashTable *sides;    /* a source -> the Side that reads it as a host, or NULL */
    GHashTable *traits;   /* a file -> its set of Trait */
} Links;

static Link *link_between(Links *all, const Compilation *source, const Compilation *device)
{
    if (!g_hash_table_contains(all->links, device))
        g_hash_table_insert(all->links, (void *)device, g_ptr_array_new());
    GPtrArray *links = g_hash_table_lookup(all->links, device);
    FOR_EACH (Link, link, links)
        if (link->source == source)
            return link;
    Link *link = g_new(Link, 1);
    *link = (Link){source, g_ptr_array_new(), g_ptr_array_new(), false, false};
    g_ptr_array_add(links, link);
    return link;
}

static const Side *host_side_of(Links *all, const Compilation *source)
{
    if (!g_hash_table_contains(all->sides, source)) {
        g_autoptr(GPtrArray) names = sides_for_source(all->planner, source, source->file);
        Side *side = NULL;
        FOR_EACH (const char, name, names)
            if (!side && side_kind_named(name)->role == ROLE_HOST)
                side = side_for_source(all->planner, name, source, source->file);
        g_hash_table_insert(all->sides, (void *)source, side);
    }
    return g_hash_table_lookup(all->sides, source);
}

static bool has_nearer_main(const Links *all, const Compilation *source, const Compilation *other)
{
    FOR_EACH (const Compilation, start, all->mains)
        if (start == source || sources_nearness(source, start) > sources_nearness(source, other))
            return true;
    return false;
}

static bool are_two_programs(const Links *all, const Compilation *a, const Compilation *b)
{
    return has_nearer_main(all, a, b) && has_nearer_main(all, b, a);
}

/* Those of the candidates that are nearest to the source. */
static GPtrArray *nearest_to(const Compilation *source, const GPtrArray *candidates)
{
    GPtrArray *nearest = g_ptr_array_new();
    unsigned best = 0;
    FOR_EACH (Compilation, candidate, candidates) {
        unsigned nearness = sources_nearness(source, candidate);
        if (candidate->file == source->file || nearness < best)
            continue;
        if (nearness > best)
            g_ptr_array_set_size(nearest, 0);
        best = nearness;
        g_ptr_array_add(nearest, candidate);
    }
    return nearest;
}

static Link *add_name(Links *all, const Compilation *source, const Compilation *device, const char *name,
                      const GPtrArray *definers)
{
    Link *link = link_between(all, source, device);
    strings_add_once(link->names, name);
    FOR_EACH (Compilation, rival, definers)
        if (rival != device && !g_ptr_array_find(link->rivals, rival, NULL))
            g_ptr_array_add(link->rivals, rival);
    return link;
}

static bool uses_beyond(const Compilation *source, const char *name, const char *header)
{
    FOR_EACH (const char, file, compilation_reach(source)->files)
        if ((file != header || file == source->file) && g_hash_table_contains(outline_get(file)->words, name))
            return true;
    return false;
}

static bool may_differ(Links *all, const Mention *declaration, const Compilation *source, const Compilation *device)
{
    const Side *sides[] = {host_side_of(all, source), host_side_of(all, device)};
    if (!sides[0] || !sides[1] || !sides[1]->kind->family)
        return false;
    const Compilation *sources[] = {source, device};
    if (!reach_has(compilation_reach(device), declaration->file) ||
        names_may_differ(all->names, declaration, sources, sides))
        return true;
    /* Through a `void *`, the kernels of two device sources may come to work on one array. */
    g_autofree char *text = g_strndup(declaration->start, (size_t)(declaration->end - declaration->start));
    return sides[0]->kind->family && text_matches(text, "\\bvoid\\s*(const\\s*)?\\*") &&
           names_of_kernels_may_differ(all->names, sources, sides);
}

/* The linker takes the definition of the source's own program, which is most likely the nearest. A source that has a
 * main() of its own is no library. */
static void link_declaration(Links *all, const char *name, const Mention *declaration, const GPtrArray *definers)
{
    FOR_EACH (const Compilation, source, g_hash_table_lookup(all->names->readers, declaration->file)) {
        bool is_class = declaration->kind == MENTION_RECORD;
        const Mention *own = names_find(all->names, name, MENTION_DEFINES, source);
        bool defines_it = own && own->start != declaration->start;
        if ((defines_it && !is_class) || !uses_beyond(source, name, declaration->file))
            continue;
        g_autoptr(GPtrArray) others = g_ptr_array_new();
        FOR_EACH (Compilation, definer, definers)
            if (!g_ptr_array_find(all->mains, definer, NULL) || !has_nearer_main(all, source, definer))
                g_ptr_array_add(others, definer);
        g_autoptr(GPtrArray) nearest = nearest_to(source, others);
        FOR_EACH (const Compilation, device, nearest) {
            const Mention *definition = names_find(all->names, name, MENTION_DEFINES, device);
            /* The methods of one class may be spread over several sources. */
            if (defines_it && !reach_has(compilation_reach(device), declaration->file))
                continue;
            if (compilation_is_for_device(device) && !reach_has(compilation_reach(source), definition->file) &&
                may_differ(all, declaration, source, device))
                add_name(all, source, device, name, nearest)->takes_symbols = true;
        }
    }
}

static bool any_is_for_device(const GPtrArray *sources)
{
    FOR_EACH (const Compilation, source, sources)
        if (compilation_is_for_device(source))
            return true;
    return false;
}

/* A class declares its methods. */
static void link_declarations(Links *all, const char *name, const GArray *mentions)
{
    g_autoptr(GPtrArray) definers = names_sources(all->names, name, MENTION_DEFINES);
    if (!any_is_for_device(definers))
        return;
    FOR_EACH_VALUE (const Mention, mention, mentions)
        if (mention->kind == MENTION_DECLARES || mention->kind == MENTION_RECORD)
            link_declaration(all, name, mention, definers);
}

static unsigned traits_of_file(Links *all, const char *file)
{
    static const struct {
        Trait trait;
        const char *word, *expression; /* the word is quicker to look for */
    } tests[] = {
        {TRAIT_COPIES, "Memcpy", "\\b(cu|hip|oro)\\w*Memcpy"},
        {TRAIT_COPIES, "Buffer", "nqueueWriteBuffer\\b|\\bclCreateBuffer\\b"},
        {TRAIT_ASKS_BY_NAME, "Get", "\\b(cu|cuda|hip|oro)(Module|Library)Get(Global|Managed)\\w*\\s*\\("},
        {TRAIT_USES_SYMBOLS, "Symbol", "\\b(cuda|hip|oro)\\w*((To|From)Symbol|GetSymbolAddress)"},
        {TRAIT_HAS_VIRTUAL, "virtual", "\\bvirtual\\b"},
    };
    void *known = NULL;
    if (g_hash_table_lookup_extended(all->traits, file, NULL, &known))
        return GPOINTER_TO_UINT(known);
    unsigned traits = 0;
    const Source *source = source_get(file);
    for (size_t i = 0; source && i < G_N_ELEMENTS(tests); i++)
        if (strstr(source->code, tests[i].word) && text_matches(source->code, tests[i].expression))
            traits |= tests[i].trait;
    g_hash_table_insert(all->traits, (void *)file, GUINT_TO_POINTER(traits));
    return traits;
}

/* A call may stand in a wrapper in a header. */
static unsigned traits_of_reach(Links *all, const Compilation *source)
{
    unsigned traits = 0;
    FOR_EACH (const char, file, compilation_reach(source)->files)
        traits |= traits_of_file(all, file);
    return traits;
}

/* A source that may upload a struct, of which a device source has a definition of its own. */
static void link_namesakes(Links *all, const char *name, const Mention *ours, const Mention *theirs)
{
    FOR_EACH (const Compilation, source, g_hash_table_lookup(all->names->readers, ours->file)) {
        if (!uses_beyond(source, name, ours->file) || !(traits_of_reach(all, source) & TRAIT_COPIES))
            continue;
        g_autoptr(GPtrArray) definers = names_sources(all->names, name, MENTION_RECORD);
        for (unsigned i = definers->len; i-- > 0;)
            if (!compilation_is_for_device(definers->pdata[i]) || are_two_programs(all, source, definers->pdata[i]))
                g_ptr_array_remove_index(definers, i);
        g_autoptr(GPtrArray) nearest = nearest_to(source, definers);
        FOR_EACH (const Compilation, device, nearest) {
            const Reach *reach = compilation_reach(device);
            bool both_see_both = reach_has(reach, ours->file) && reach_has(compilation_reach(source), theirs->file);
            if (reach_has(reach, theirs->file) && !both_see_both)
                add_name(all, source, device, name, nearest);
        }
    }
}

static bool defines_struct(const Mention *mention)
{
    return mention->kind == MENTION_RECORD &&
           !g_strstr_len(mention->start, (gssize)strcspn(mention->start, "{"), "enum ");
}

static void link_records(Links *all, const char *name, const GArray *mentions)
{
    FOR_EACH_VALUE (const Mention, theirs, mentions) {
        if (!defines_struct(theirs) || !any_is_for_device(g_hash_table_lookup(all->names->readers, theirs->file)))
            continue;
        FOR_EACH_VALUE (const Mention, ours, mentions)
            if (defines_struct(ours) && ours->file != theirs->file)
                link_namesakes(all, name, ours, theirs);
    }
}

/* Gives whether any string of the source, or of a header that asks for a variable, is the name of one. */
static bool link_variables_by_name(Links *all, const Compilation *source)
{
    g_autoptr(GPtrArray) strings = g_ptr_array_new();
    FOR_EACH (const char, file, compilation_reach(source)->files)
        if (source_get(file) && (file == source->file || (traits_of_file(all, file) & TRAIT_ASKS_BY_NAME)))
            text_capture_all(source_get(file)->code, "\"([A-Za-z_]\\w*)\"", strings);
    GPtrArray *answered = g_ptr_array_new();
    g_hash_table_insert(all->answered, (void *)source, answered);
    FOR_EACH (const char, name, strings) {
        g_autoptr(GPtrArray) definers = names_sources(all->names, name, MENTION_DEFINES);
        for (unsigned i = definers->len; i-- > 0;)
            if (!compilation_is_for_device(definers->pdata[i]) || are_two_programs(all, source, definers->pdata[i]))
                g_ptr_array_remove_index(definers, i);
        g_autoptr(GPtrArray) nearest = nearest_to(source, definers);
        FOR_EACH (const Compilation, device, nearest)
            add_name(all, source, device, name, nearest)->takes_symbols = true;
        if (nearest->len)
            strings_add_once(answered, name);
    }
    return answered->len > 0;
}

/* Whether the source's own text copies, and it may define or name a class that has virtual functions. */
static bool may_upload_virtual(Links *all, const Compilation *source)
{
    const Source *text = source_get(source->file);
    if (!text ||
        !((traits_of_file(all, source->file) & TRAIT_COPIES) || text_matches(text->code, "(?i)upload|to_?device")))
        return false;
    FOR_EACH (const char, file, compilation_reach(source)->files) {
        if (!(traits_of_file(all, file) & TRAIT_HAS_VIRTUAL))
            continue;
        FOR_EACH_VALUE (const Declaration, declaration, outline_get(file)->declarations)
            if (declaration->is_type && g_hash_table_contains(outline_get(source->file)->words, declaration->name))
                return true;
    }
    return false;
}

/* Some copies of a plain host can be judged by themselves. One device source reports those. */
static void link_copies(Links *all, const Compilation *source)
{
    unsigned own = traits_of_file(all, source->file), reached = traits_of_reach(all, source);
    bool by_name = (reached & TRAIT_ASKS_BY_NAME) && link_variables_by_name(all, source);
    bool by_symbol = own & (TRAIT_ASKS_BY_NAME | TRAIT_USES_SYMBOLS);
    bool uploads = (reached & TRAIT_COPIES) && (reached & TRAIT_HAS_VIRTUAL) && may_upload_virtual(all, source);
    if (compilation_is_for_device(source) || (!by_name && !by_symbol && !uploads))
        return;
    g_autoptr(GPtrArray) nearest = nearest_to(source, all->planner->project->devices);
    if (nearest->len && (by_name || by_symbol || !are_two_programs(all, source, nearest->pdata[0])))
        link_between(all, source, nearest->pdata[0])->is_nearest = true;
}

static Links *links_of_project(const Planner *planner)
{
    static Links all;
    if (all.names)
        return &all;
    const Names *names = names_of_project(planner->project);
    all = (Links){planner,
                  names,
                  names_sources(names, intern("main"), MENTION_DEFINES),
                  g_hash_table_new(NULL, NULL),
                  g_hash_table_new(NULL, NULL),
                  g_hash_table_new(NULL, NULL),
                  g_hash_table_new(NULL, NULL)};
    g_autoptr(GPtrArray) repeated = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, names->mentions);
    for (void *name, *mentions; g_hash_table_iter_next(&each, &name, &mentions);)
        if (((const GArray *)mentions)->len > 1 && name != intern("main"))
            g_ptr_array_add(repeated, name);
    strings_sort(repeated);
    FOR_EACH (const char, name, repeated) {
        link_declarations(&all, name, names_mentions(names, name));
        link_records(&all, name, names_mentions(names, name));
    }
    FOR_EACH (const Compilation, source, planner->project->devices)
        link_copies(&all, source);
    FOR_EACH (const Compilation, source, planner->project->hosts)
        link_copies(&all, source);
    return &all;
}

GPtrArray *peers_of(const Planner *planner, const Compilation *device)
{
    GPtrArray *sources = pairs_hosts_of(planner, device);
    FOR_EACH (const Link, link, g_hash_table_lookup(links_of_project(planner)->links, device)) {
        g_ptr_array_add(sources, (void *)link->source);
        g_ptr_array_extend(sources, link->rivals, NULL, NULL);
    }
    return sources;
}

/* NULL if no side reads the source. */
static const View *view_of(Links *all, const Compilation *source)
{
    const Side *side = host_side_of(all, source);
    return side ? planner_share_view(all->planner, view_new(side_copy(side), source->file, NULL)) : NULL;
}

static void add_peer(Links *all, Unit *unit, const Link *link)
{
    Peer peer = {.view = view_of(all, link->source),
                 .names = link->names,
                 .answered = g_hash_table_lookup(all->answered, link->source),
                 .is_nearest = link->is_nearest,
                 .is_for_namesakes = !link->takes_symbols && !link->is_nearest};
    if (!peer.view)
        return;
    peer.rivals = g_ptr_array_new();
    FOR_EACH (const Compilation, rival, link->rivals)
        if (view_of(all, rival))
            g_ptr_array_add(peer.rivals, (void *)view_of(all, rival));
    g_array_append_val(unit->peers, peer);
}

void peers_add(const Planner *planner, const GArray *targets)
{
    FOR_EACH_VALUE (const Target, target, targets) {
        if (!target->device || !target->unit)
            continue;
        Links *all = links_of_project(planner);
        FOR_EACH (const Link, link, g_hash_table_lookup(all->links, target->device))
            add_peer(all, target->unit, link);
        pairs_add_hosts(planner, target->unit, target->device);
    }
}
