#include "plan/offers.h"

#include "base/hash.h"
#include "base/path.h"
#include "plan/calls.h"
#include "plan/prefix.h"

/* Who names one header wants an answer in seconds. Each of these sources costs a run of its preprocessors. */
enum { MOST_DEVICES_OF_NAMED = 8, MOST_HOSTS_OF_NAMED = 48 };

static void offer(Cover *cover, Includer *includer, GHashTable *headers, unsigned nearness, bool tied)
{
    Candidate candidate = {includer, g_hash_table_ref(headers), nearness, tied, NULL};
    g_array_append_val(cover->candidates, candidate);
}

GPtrArray *hosts_tied_to(const Planner *planner, const Compilation *device)
{
    GPtrArray *tied = g_ptr_array_new();
    g_autoptr(GPtrArray) naming = programs_naming(planner->programs, device);
    FOR_EACH (Compilation, host, naming)
        if (calls_tie(planner, host, device))
            g_ptr_array_add(tied, host);
    return tied;
}

static void warn_of_vague_host(const Planner *planner, Cover *cover, const Compilation *host, const char *header,
                               GHashTable *headers)
{
    const Reach *reach = compilation_reach(host);
    if (reach_has(reach, header))
        return;
    FOR_EACH (const Include, include, reach->includes)
        if (strings_contain(include->candidates, header) && !g_hash_table_contains(headers, include->includer))
            warnings_add(cover->remarks, include->includer, include->directive->line,
                         intern_format("the header was not checked as this file includes it: %s",
                                       include_ambiguity(include, planner->plan->root)));
}

/* A host source whose #include may mean one of these headers or another file has no view of it. */
static void warn_of_ambiguities(const Planner *planner, Cover *cover, GHashTable *headers)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, planner->programs->vague);
    for (void *candidates, *hosts; g_hash_table_iter_next(&each, &candidates, &hosts);) {
        FOR_EACH (const char, header, candidates) {
            if (!g_hash_table_contains(headers, header))
                continue;
            FOR_EACH (const Compilation, host, hosts)
                warn_of_vague_host(planner, cover, host, header, headers);
        }
    }
}

/* The host that the cover is likely to choose first, unless one was edited. */
static void keep_one_sharer(const Planner *planner, const Compilation *device, GArray *sharers)
{
    const Sharer *best = NULL;
    FOR_EACH_VALUE (const Sharer, sharer, sharers) {
        if (strings_contain(planner->settings->files, sharer->source->file)) {
            best = sharer;
            break;
        }
        int more = best ? (int)g_hash_table_size(sharer->headers) - (int)g_hash_table_size(best->headers) : 1;
        if (more > 0 || (!more && sources_nearness(sharer->source, device) > sources_nearness(best->source, device)))
            best = sharer;
    }
    const Compilation *kept = best ? best->source : NULL;
    for (unsigned i = sharers->len; i-- > 0;)
        if (g_array_index(sharers, Sharer, i).source != kept)
            g_array_remove_index(sharers, i);
}

Cover *offer_hosts(const Planner *planner, const Target *target, GHashTable *headers)
{
    Cover *cover = cover_new(NULL);
    g_autoptr(GPtrArray) tied = hosts_tied_to(planner, target->device);
    g_autoptr(GArray) sharers = programs_sharers(planner->programs, target->device, headers);
    if (planner->plan->unplanned)
        keep_one_sharer(planner, target->device, sharers);
    FOR_EACH_VALUE (const Sharer, sharer, sharers) {
        bool is_tied = g_ptr_array_remove(tied, (void *)sharer->source);
        Includer *includer = includer_get(planner, sharer->source, target->file, planner->shared);
        if (!includer)
            continue;
        offer(cover, includer, sharer->headers, sources_nearness(sharer->source, target->device), is_tied);
    }
    g_autoptr(GHashTable) none = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Compilation, host, tied) {
        Includer *includer = includer_get(planner, host, target->file, planner->shared);
        if (includer)
            offer(cover, includer, none, sources_nearness(host, target->device), true);
    }
    warn_of_ambiguities(planner, cover, headers);
    return cover;
}

static GHashTable *only(const Planner *planner, const char *header)
{
    g_autoptr(GPtrArray) headers = g_ptr_array_new();
    strings_add(headers, header, NULL);
    return planner_header_set(planner, headers);
}

/* Of the sources that read the same text before the header, with the same flags, one is enough. */
static Cover *offer_includers(const Planner *planner, const char *header, const GPtrArray *sources,
                              const Compilation *device)
{
    Cover *cover = cover_new(header);
    g_autoptr(GHashTable) lead_ins = g_hash_table_new(NULL, NULL);
    unsigned most = device ? MOST_HOSTS_OF_NAMED : MOST_DEVICES_OF_NAMED, left_out = 0;
    bool is_named = !planner->settings->changed && planner->settings->files->len;
    FOR_EACH (const Compilation, source, sources) {
        Includer *includer = includer_get(planner, source, header, only(planner, header));
        if (!includer || !g_hash_table_add(lead_ins, hash_key(hash_join(includer_compilers(includer, true),
                                                                        prefix_lead_in(source, header)))))
            continue;
        if (is_named && cover->candidates->len == most)
            left_out++;
        else
            offer(cover, includer, search_reach(source->search, header)->set,
                  device ? sources_nearness(source, device) : 0, false);
    }
    if (left_out)
        warnings_add(cover->remarks, header, 1,
                     intern_format("%u more %s source%s may set this header up in another way; run kabicheck with no "
                                   "file to check them too",
                                   left_out, device ? "host" : "device", plural(left_out)));
    return cover;
}

Cover *offer_header_hosts(const Planner *planner, const char *header, const Compilation *device)
{
    g_autoptr(GArray) sharers = programs_sharers(planner->programs, device, only(planner, header));
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    FOR_EACH_VALUE (const Sharer, sharer, sharers)
        if (!path_is_source(header))
            g_ptr_array_add(sources, (void *)sharer->source);
    Cover *cover = offer_includers(planner, header, sources, device);
    warn_of_ambiguities(planner, cover, search_reach(device->search, header)->set);
    return cover;
}

Cover *offer_header_devices(const Planner *planner, const char *header)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    FOR_EACH (Compilation, source, planner->project->devices)
        if (reach_has(compilation_reach(source), header) || compilation_reach(source)->computed)
            g_ptr_array_add(sources, source);
    return offer_includers(planner, header, sources, NULL);
}
