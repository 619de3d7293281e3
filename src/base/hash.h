/* Quick 64-bit hashes that are the same on every run. They tell honest texts apart, and resist no attack. */
#pragma once

#include "text/tokens.h"

/* FNV-1a */
static inline uint64_t hash_bytes(const char *bytes, size_t length)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * 0x100000001b3;
    return hash;
}

static inline uint64_t hash_text(const char *text)
{
    return text ? hash_bytes(text, strlen(text)) : 0;
}

static inline uint64_t hash_token(Token token)
{
    return hash_bytes(token.start, token.length);
}

/* One after the other, through SplitMix64. A sum of such results stands for a set. */
static inline uint64_t hash_join(uint64_t first, uint64_t second)
{
    uint64_t value = first * 0x9e3779b97f4a7c15 + second;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
}

/* For a GHashTable of direct keys. */
static inline void *hash_key(uint64_t hash)
{
    return (void *)(uintptr_t)hash;
}
