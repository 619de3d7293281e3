/* Runtime types that the vendors lay out alike. KABICHECK_API(name) adds the vendor's prefix. */
#pragma once

#include <stddef.h>

#define KABICHECK_ENUM(name, ...) typedef enum name { __VA_ARGS__ } name
#define KABICHECK_STRUCT(name, ...) typedef struct name { __VA_ARGS__ } name

KABICHECK_ENUM(KABICHECK_API(MemcpyKind),
    KABICHECK_API(MemcpyHostToHost), KABICHECK_API(MemcpyHostToDevice),
    KABICHECK_API(MemcpyDeviceToHost), KABICHECK_API(MemcpyDeviceToDevice),
    KABICHECK_API(MemcpyDefault));
KABICHECK_ENUM(KABICHECK_API(ChannelFormatKind),
    KABICHECK_API(ChannelFormatKindSigned), KABICHECK_API(ChannelFormatKindUnsigned),
    KABICHECK_API(ChannelFormatKindFloat), KABICHECK_API(ChannelFormatKindNone));
KABICHECK_ENUM(KABICHECK_API(ResourceType),
    KABICHECK_API(ResourceTypeArray), KABICHECK_API(ResourceTypeMipmappedArray),
    KABICHECK_API(ResourceTypeLinear), KABICHECK_API(ResourceTypePitch2D));
KABICHECK_ENUM(KABICHECK_API(TextureAddressMode),
    KABICHECK_API(AddressModeWrap), KABICHECK_API(AddressModeClamp),
    KABICHECK_API(AddressModeMirror), KABICHECK_API(AddressModeBorder));
KABICHECK_ENUM(KABICHECK_API(TextureFilterMode),
    KABICHECK_API(FilterModePoint), KABICHECK_API(FilterModeLinear));
KABICHECK_ENUM(KABICHECK_API(TextureReadMode),
    KABICHECK_API(ReadModeElementType), KABICHECK_API(ReadModeNormalizedFloat));

typedef struct KABICHECK_API(Array) *KABICHECK_API(Array_t);
typedef const struct KABICHECK_API(Array) *KABICHECK_API(Array_const_t);
typedef struct KABICHECK_API(MipmappedArray) *KABICHECK_API(MipmappedArray_t);
struct KABICHECK_API(ResourceViewDesc);

KABICHECK_STRUCT(KABICHECK_API(PitchedPtr), void *ptr; size_t pitch, xsize, ysize;);
KABICHECK_STRUCT(KABICHECK_API(Extent), size_t width, height, depth;);
KABICHECK_STRUCT(KABICHECK_API(Pos), size_t x, y, z;);
KABICHECK_STRUCT(KABICHECK_API(ChannelFormatDesc),
    int x, y, z, w;
    KABICHECK_API(ChannelFormatKind) f;);
KABICHECK_STRUCT(KABICHECK_API(Memcpy3DParms),
    KABICHECK_API(Array_t) srcArray;
    KABICHECK_API(Pos) srcPos;
    KABICHECK_API(PitchedPtr) srcPtr;
    KABICHECK_API(Array_t) dstArray;
    KABICHECK_API(Pos) dstPos;
    KABICHECK_API(PitchedPtr) dstPtr;
    KABICHECK_API(Extent) extent;
    KABICHECK_API(MemcpyKind) kind;);

/* The members with which both vendors' TextureDesc begin. */
#define KABICHECK_TEXTURE_DESC                         \
    KABICHECK_API(TextureAddressMode) addressMode[3];  \
    KABICHECK_API(TextureFilterMode) filterMode;       \
    KABICHECK_API(TextureReadMode) readMode;           \
    int sRGB;                                          \
    float borderColor[4];                              \
    int normalizedCoords;                              \
    unsigned maxAnisotropy;                            \
    KABICHECK_API(TextureFilterMode) mipmapFilterMode; \
    float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;

/* The views that both vendors' ResourceDesc have. */
#define KABICHECK_RESOURCE_VIEWS                                                                \
    struct { KABICHECK_API(Array_t) array; } array;                                             \
    struct { KABICHECK_API(MipmappedArray_t) mipmap; } mipmap;                                  \
    struct { void *devPtr; KABICHECK_API(ChannelFormatDesc) desc; size_t sizeInBytes; } linear; \
    struct {                                                                                    \
        void *devPtr;                                                                           \
        KABICHECK_API(ChannelFormatDesc) desc;                                                  \
        size_t width, height, pitchInBytes;                                                     \
    } pitch2D;

/* Status codes that have one name and one value with both vendors. */
#define KABICHECK_ERRORS                                                                       \
    KABICHECK_API(Success) = 0, KABICHECK_API(ErrorInvalidValue) = 1,                          \
    KABICHECK_API(ErrorMemoryAllocation) = 2, KABICHECK_API(ErrorInitializationError) = 3,     \
    KABICHECK_API(ErrorInvalidConfiguration) = 9, KABICHECK_API(ErrorInsufficientDriver) = 35, \
    KABICHECK_API(ErrorInvalidDeviceFunction) = 98, KABICHECK_API(ErrorNoDevice) = 100,        \
    KABICHECK_API(ErrorInvalidDevice) = 101, KABICHECK_API(ErrorNotReady) = 600,               \
    KABICHECK_API(ErrorIllegalAddress) = 700, KABICHECK_API(ErrorLaunchOutOfResources) = 701,  \
    KABICHECK_API(ErrorLaunchFailure) = 719, KABICHECK_API(ErrorNotSupported) = 801,           \
    KABICHECK_API(ErrorUnknown) = 999
