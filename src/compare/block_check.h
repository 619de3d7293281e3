/* What the parts of the comparison of one block share. */
#pragma once

#include "compare/block_difference.h"
#include "link/block_pairs.h"

#define PAIR_HELP "if a struct fills it, write '// kabicheck: pair %s' above that struct"

typedef struct {
    FileResult *file;
    const Selection *selection;
    const BlockUploads *uploads;
    const HostStructs *structs;
    GHashTable *reported; /* what makes two findings one -> the Finding */
    const ShaderPlan *plan;

    unsigned side;
    const Block *block;
    GHashTable *listed;           /* the shader's structs that are subjects already */
    GPtrArray *errors, *warnings; /* Finding: those that concern its crossing */
    Crossing crossing;            /* its status is the worst of what was compared */
    /* Why a part of it was not checked: */
    struct {
        Rule rule;
        const char *reason, *help; /* the reason is NULL if there is no such part */
    } gap;
} BlockCheck;

/* block_findings.c */
Subject *block_add_subject(BlockCheck *check, const Type *shader);
/* Gives the subject a host's type, and that type's name unless it is NULL. */
void block_add_host(const BlockCheck *check, Subject *subject, unsigned side, const Type *host, const char *name);
/* The first reason stands. */
void block_note_gap(BlockCheck *check, Rule rule, const char *reason, const char *help);
void block_note_verdict(BlockCheck *check, CrossingStatus status, Location host);
/* With the block's name and the shader's file. Its message, place and digest must be set before block_report(). */
Finding *block_new_finding(const BlockCheck *check, Rule rule, const Subject *subject, const char *message);
/* Keeps the file's last finding, unless an earlier one says the same. A mismatch with a shader that is only a guess
 * becomes a gap. */
void block_report(BlockCheck *check, Finding *finding);
/* One finding for each rule that the differences (BlockDifference) have. */
void block_report_differences(BlockCheck *check, const Subject *subject, unsigned host, const GArray *differences);
/* Lists the crossing, with its gap if it has one. */
void block_settle(BlockCheck *check);

/* block_pieces.c */
/* Compares what is sent (Upload) byte by byte, where no struct has the block's names. False if that cannot be done. */
bool block_compare_pieces(BlockCheck *check, const GPtrArray *sent);

/* block_sizes.c */
/* Holds what the host sends, binds and declares against the end of the block. `host` is its struct, or NULL. */
void block_check_sizes(BlockCheck *check, const Type *host);
/* Reports that the upload ends at byte `has` of the block, which needs `needs`. */
void block_report_short(BlockCheck *check, const Upload *upload, uint64_t has, uint64_t needs);
/* Where the last member ends that the shader uses. */
uint64_t block_used_end(const Type *record);

/* block_inputs.c */
void block_check_input(BlockCheck *check);
void block_check_constant(BlockCheck *check);
