#include "plan/peers.h"

#include "base/path.h"
#include "model/runtime.h"
#include "plan/pairs.h"
#include "plan/sides.h"
#include "plan/target.h"
#include "text/outline.h"

/* What one source has to do with one device source. */
typedef struct {
    const Compilation *source;
    GPtrArray *names;
    GPtrArray *rivals; /* Compilation */
    bool is_nearest;
    bool takes_symbols; /* one of the names is that of a function, a class's methods or a variable */
} Link;

struct Links {
    const Planner *planner; /* NULL until the links have been made */
    const Names *names;
    const Programs *programs;
    GHashTable *links; /* a device source -> GPtrArray of Link */
    GHashTable *sides; /* a source -> the Side that reads it as a host, or NULL */
};

static Link *link_between(Links *all, const Compilation *source, const Compilation *device)
{
    GPtrArray *links = table_list(all->links, device);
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

static bool calls_into(const Links *all, const Compilation *caller, const Compilation *source)
{
    FOR_EACH_VALUE (const Mention, mention, outline_mentions(source->file))
        if (mention->kind == MENTION_DEFINES && !names_find(all->names, mention->name, MENTION_DEFINES, caller) &&
            uses_beyond(caller, mention->name, NULL))
            return true;
    return false;
}

/* Whether a source may take a definition from one that has a main(). In a folder of several programs, it belongs to
 * those that call it. */
static bool is_part_of(const Links *all, const Compilation *source, const Compilation *start)
{
    if (programs_has_nearer_main(all->programs, source, start))
        return false;
    FOR_EACH (const Compilation, other, all->programs->mains)
        if (other->file != start->file && sources_nearness(source, other) == sources_nearness(source, start))
            return source->listed || calls_into(all, start, source);
    return true;
}

/* The linker takes the definition of the source's own program, which is most likely the nearest. A source that has a
 * main() of its own is no library. A declaration that may be a definition too needs nothing of another program. */
static void link_declaration(Links *all, const char *name, const Mention *declaration, const GPtrArray *definers)
{
    FOR_EACH (const Compilation, source, g_hash_table_lookup(all->names->readers, declaration->file)) {
        bool is_class = declaration->kind == MENTION_RECORD;
        const Mention *own = names_find(all->names, name, MENTION_DEFINES, source);
        bool defines_it = own && own->start != declaration->start;
        if ((defines_it && !is_class) || !uses_beyond(source, name, declaration->file))
            continue;
        /* A definition that includes the declaration is surely meant for it. */
        bool any_includes = false;
        FOR_EACH (const Compilation, definer, definers)
            any_includes |= definer != source && reach_has(compilation_reach(definer), declaration->file);
        g_autoptr(GPtrArray) others = g_ptr_array_new();
        FOR_EACH (Compilation, definer, definers)
            if ((!any_includes || reach_has(compilation_reach(definer), declaration->file)) &&
                (!definer->has_main || is_part_of(all, source, definer)) &&
                !(own && !is_class && programs_are_two(all->programs, source, definer)))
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

/* A call may stand in a wrapper in a header. */
static bool source_may_copy(const Compilation *source)
{
    FOR_EACH (const char, file, compilation_reach(source)->files)
        if (runtime_is_called_in(file, API_COPIES))
            return true;
    return false;
}

/* Whether the header is that of another program than the device source's, and of one that is as near to the source. */
static bool takes_from_other_program(const Links *all, const Compilation *source, const char *header,
                                     const Compilation *device)
{
    FOR_EACH (const Compilation, reader, g_hash_table_lookup(all->names->readers, header))
        if (reader != source && compilation_is_for_device(reader) && programs_are_two(all->programs, reader, device) &&
            sources_nearness(source, reader) >= sources_nearness(source, device))
            return true;
    return false;
}

/* A source that may upload a struct, of which a device source has a definition of its own. */
static void link_namesakes(Links *all, const char *name, const Mention *ours, const Mention *theirs)
{
    FOR_EACH (const Compilation, source, g_hash_table_lookup(all->names->readers, ours->file)) {
        if (!uses_beyond(source, name, ours->file) || !source_may_copy(source))
            continue;
        g_autoptr(GPtrArray) definers = names_sources(all->names, name, MENTION_RECORD);
        for (unsigned i = definers->len; i-- > 0;)
            if (!compilation_is_for_device(definers->pdata[i]) ||
                programs_are_two(all->programs, source, definers->pdata[i]) ||
                takes_from_other_program(all, source, ours->file, definers->pdata[i]))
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

/* `(Cell *)` or `cast<const lib::Cell *>`, for a type that is no keyword. */
#define POINTER_CAST                                                                                                   \
    "[(<][\\w\\s:]*?\\b(?!(?:void|char|short|int|long|unsigned|float|double|const)\\b)(\\w+)\\s*(?:const\\s*)?\\*\\s*" \
    "[)>]"

/* A kernel may cast an untyped address to a struct of its own function or of a library, which another source uploads.
 */
static void link_casts(Links *all, const Compilation *device, const GPtrArray *copying)
{
    const Source *text = source_get(device->file);
    if (!text || !text_matches(text->code, "\\b(void|char|u?int8_t)\\s*(const\\s*)?\\*"))
        return;
    g_autoptr(GPtrArray) types = g_ptr_array_new();
    text_capture_all(text->code, POINTER_CAST, types);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (char, name, types) {
        if (!g_hash_table_add(seen, name) || names_find(all->names, name, MENTION_RECORD, device))
            continue;
        FOR_EACH (const Compilation, host, copying)
            if (g_hash_table_contains(outline_get(host->file)->words, name) &&
                !programs_are_two(all->programs, host, device))
                add_name(all, host, device, name, NULL);
    }
}

/* Whether the source names a type or a function of the file. */
static bool names_declaration(const Compilation *source, const char *file)
{
    FOR_EACH_VALUE (const Declaration, declaration, outline_get(file)->declarations)
        if ((declaration->is_type || declaration->is_function) &&
            g_hash_table_contains(outline_get(source->file)->words, declaration->name))
            return true;
    return false;
}

static bool may_upload_virtual(Links *all, const Compilation *source)
{
    const GPtrArray *files = compilation_reach(source)->files;
    bool has_virtual = false;
    FOR_EACH (const char, file, files)
        has_virtual =
            has_virtual || (g_hash_table_contains(all->names->virtuals, file) && names_declaration(source, file));
    if (!has_virtual)
        return false;
    FOR_EACH (const char, file, files)
        if (runtime_is_called_in(file, API_COPIES) && (file == source->file || names_declaration(source, file)))
            return true;
    return false;
}

/* A plain host may upload an object that has virtual functions. One device source reports that. */
static void link_virtual_copies(Links *all, const Compilation *source)
{
    if (compilation_is_for_device(source) || !may_upload_virtual(all, source))
        return;
    g_autoptr(GPtrArray) nearest = nearest_to(source, all->planner->project->devices);
    if (nearest->len && !programs_are_two(all->programs, source, nearest->pdata[0]))
        link_between(all, source, nearest->pdata[0])->is_nearest = true;
}

Links *links_new(void)
{
    Links links = {.links = g_hash_table_new(NULL, NULL), .sides = g_hash_table_new(NULL, NULL)};
    return g_memdup2(&links, sizeof links);
}

const Names *peers_names(const Planner *planner)
{
    if (!planner->links->names)
        planner->links->names = names_new(planner->project);
    return planner->links->names;
}

static Links *links_of_project(const Planner *planner)
{
    Links *all = planner->links;
    if (all->planner)
        return all;
    const Names *names = peers_names(planner);
    all->planner = planner;
    all->programs = planner->programs;
    g_autoptr(GPtrArray) repeated = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, names->mentions);
    for (void *name, *mentions; g_hash_table_iter_next(&each, &name, &mentions);)
        if (((const GArray *)mentions)->len > 1 && name != intern("main"))
            g_ptr_array_add(repeated, name);
    strings_sort(repeated);
    FOR_EACH (const char, name, repeated) {
        link_declarations(all, name, names_mentions(names, name));
        link_records(all, name, names_mentions(names, name));
    }
    g_autoptr(GPtrArray) copying = g_ptr_array_new();
    FOR_EACH (Compilation, host, planner->project->hosts)
        if (source_may_copy(host))
            g_ptr_array_add(copying, host);
    FOR_EACH (const Compilation, host, copying)
        link_virtual_copies(all, host);
    FOR_EACH (const Compilation, device, planner->project->devices)
        link_casts(all, device, copying);
    return all;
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
