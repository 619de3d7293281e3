#include "check/peers.h"

#include "base/path.h"
#include "compare/peers.h"
#include "explain/explain.h"
#include "side/c/alone.h"

typedef struct {
    const View *views[2];
    const FileResult *between;
    Preprocessed *texts[2];
} PeerTexts;

static const Preprocessed *preprocess(unsigned side, void *context)
{
    PeerTexts *texts = context;
    if (!texts->texts[side]) {
        g_autoptr(GBytes) text = view_preprocessed_text(texts->views[side]);
        if (text)
            texts->texts[side] =
                preprocessed_parse(g_bytes_get_data(text, NULL), file_side(texts->between, side)->sources);
    }
    return texts->texts[side];
}

/* The device source's host pass or, if it has none, its device; or past the last side. */
static unsigned own_side(const FileResult *file)
{
    for (int role = ROLE_HOST; role <= ROLE_DEVICE; role++)
        for (unsigned i = 0; i < file->sides->len; i++)
            if (file_side(file, i)->family && file_side(file, i)->role == (Role)role && file_side(file, i)->model)
                return i;
    return file->sides->len;
}

static void add_device_source(FileResult *between, const SideResult *own)
{
    const char *name = path_relative(own->file);
    SideResult *side = file_add_side(between, name, ROLE_DEVICE);
    side->file = own->file;
    side->family = own->family;
    side->compiler = own->compiler;
    side->target = own->target;
    strings_extend(side->flags, own->flags);
    strings_extend(side->sources, own->sources);
}

static void explain_between(FileResult *between, const View *peer, const View *own)
{
    PeerTexts texts = {{peer, own}, between, {NULL, NULL}};
    explain_file(between, preprocess, &texts);
    for (size_t i = 0; i < G_N_ELEMENTS(texts.texts); i++)
        if (texts.texts[i])
            preprocessed_free(texts.texts[i]);
    /* The trial of a change checks one unit, and could not show that it mends two sources. */
    FOR_EACH (Finding, finding, between->findings)
        if (finding->cause && finding->cause->edits)
            g_clear_pointer(&finding->cause->edits, g_array_unref);
}

static void check_peer(const Check *check, PeerScans *scans, const Peer *peer, unsigned own)
{
    FileResult *file = check->file, *between = file_result_new(file->path);
    g_ptr_array_add(file->annexes, between);
    SideResult *side = file_add_side(between, path_relative(peer->view->file), ROLE_HOST);
    const char *errors = peer_scans_take(scans, peer->view, side);
    add_device_source(between, file_side(file, own));
    g_autoptr(FileResult) others = file_result_new(file->path);
    g_autoptr(GPtrArray) rivals = g_ptr_array_new();
    FOR_EACH (const View, view, peer->rivals) {
        SideResult *rival = file_add_side(others, view->side->name, ROLE_HOST);
        peer_scans_take(scans, view, rival);
        if (rival->model)
            g_ptr_array_add(rivals, rival->model);
    }
    if (errors && (peer->is_nearest || !side->model))
        file_add_finding(between, RULE_PARTLY_CHECKED, NULL,
                         intern_format("what this source declares and copies for the device may not all be checked, "
                                       "since it does not compile: %s",
                                       text_capture(errors, "\\A(.*)")));
    if (side->model) {
        const Model *host_pass = file_side(file, own)->role == ROLE_HOST ? file_side(file, own)->model : NULL;
        PeerModels models = {.between = between,
                             .own = host_pass,
                             .names = peer->names,
                             .rivals = rivals,
                             .is_nearest = peer->is_nearest};
        compare_declarations(file, &models, &check->unit->selection);
        compare_peer_copies(file, &models, &check->unit->selection);
        explain_between(between, peer->view, unit_view(check->unit, own));
    }
    while (between->findings->len)
        g_ptr_array_add(file->findings, g_ptr_array_steal_index(between->findings, 0));
}

void check_peers(const Check *check, PeerScans *scans)
{
    unsigned own = own_side(check->file);
    if (own == check->file->sides->len)
        return;
    g_autoptr(GPtrArray) peers = g_ptr_array_new();
    FOR_EACH_VALUE (Peer, peer, check->unit->peers)
        if (!peer->is_for_namesakes || device_reads_struct_named(check->file, peer->names))
            g_ptr_array_add(peers, peer);
    /* Units that are checked at the same time divide these scans, and do not wait for the same one in turn. */
    FOR_EACH (const Peer, peer, peers)
        peer_scans_make_unless_busy(scans, peer->view);
    FOR_EACH (const Peer, peer, peers)
        check_peer(check, scans, peer, own);
}

static bool is_called(const Subject *subject, const char *name)
{
    bool found = name_last_word(subject->name) == name_last_word(name);
    FOR_EACH (const char, alias, subject->aliases)
        found |= name_last_word(alias) == name_last_word(name);
    return found;
}

void check_pairs_were_found(Run *run, const GArray *pairs)
{
    FOR_EACH_VALUE (const TypePair, pair, pairs) {
        bool found = false, compared = false;
        FOR_EACH (const FileResult, file, run->files) {
            compared |= file->pairs->len > 0;
            FOR_EACH (const Subject, subject, file->subjects)
                found |= subject->paired && is_called(subject, pair->host);
        }
        if (compared && !found)
            strings_add(run->errors,
                        intern_format("the pair '%s=%s' was not compared: no file has a host with '%s' and a device "
                                      "with '%s'",
                                      pair->host, pair->device, pair->host, pair->device),
                        NULL);
    }
}
