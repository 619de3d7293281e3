/* Runtime calls that differ between the vendors only in their prefix. The types come first. */
#pragma once

#include "support.h"

#define KABICHECK_CALL(name, ...) KABICHECK_C KABICHECK_API(Error_t) KABICHECK_API(name)(__VA_ARGS__)
#define KABICHECK_STREAM KABICHECK_API(Stream_t) __stream KABICHECK_DEFAULT(0)
#define KABICHECK_KIND KABICHECK_API(MemcpyKind) __kind
#define KABICHECK_OFFSET_AND_KIND(kind) \
    size_t __offset KABICHECK_DEFAULT(0), KABICHECK_KIND KABICHECK_DEFAULT(KABICHECK_API(kind))

KABICHECK_C const char *KABICHECK_API(GetErrorString)(KABICHECK_API(Error_t));
KABICHECK_C const char *KABICHECK_API(GetErrorName)(KABICHECK_API(Error_t));
KABICHECK_CALL(GetLastError, void);
KABICHECK_CALL(PeekAtLastError, void);

KABICHECK_CALL(GetDeviceCount, int *);
KABICHECK_CALL(GetDevice, int *);
KABICHECK_CALL(SetDevice, int);
KABICHECK_CALL(DeviceSynchronize, void);
KABICHECK_CALL(DeviceReset, void);
KABICHECK_CALL(DriverGetVersion, int *);
KABICHECK_CALL(RuntimeGetVersion, int *);

KABICHECK_CALL(StreamCreate, KABICHECK_API(Stream_t) *);
KABICHECK_CALL(StreamCreateWithFlags, KABICHECK_API(Stream_t) *, unsigned);
KABICHECK_CALL(StreamDestroy, KABICHECK_API(Stream_t));
KABICHECK_CALL(StreamQuery, KABICHECK_API(Stream_t));
KABICHECK_CALL(StreamSynchronize, KABICHECK_API(Stream_t));
KABICHECK_CALL(StreamWaitEvent, KABICHECK_API(Stream_t), KABICHECK_API(Event_t),
    unsigned __flags KABICHECK_DEFAULT(0));
KABICHECK_CALL(EventCreate, KABICHECK_API(Event_t) *);
KABICHECK_CALL(EventCreateWithFlags, KABICHECK_API(Event_t) *, unsigned);
KABICHECK_CALL(EventDestroy, KABICHECK_API(Event_t));
KABICHECK_CALL(EventQuery, KABICHECK_API(Event_t));
KABICHECK_CALL(EventRecord, KABICHECK_API(Event_t), KABICHECK_STREAM);
KABICHECK_CALL(EventSynchronize, KABICHECK_API(Event_t));
KABICHECK_CALL(EventElapsedTime, float *, KABICHECK_API(Event_t), KABICHECK_API(Event_t));

KABICHECK_CALL(Malloc, void **, size_t);
KABICHECK_CALL(MallocAsync, void **, size_t, KABICHECK_API(Stream_t));
KABICHECK_CALL(MallocHost, void **, size_t);
KABICHECK_CALL(MallocManaged, void **, size_t, unsigned __flags KABICHECK_DEFAULT(1));
KABICHECK_CALL(MallocPitch, void **, size_t *, size_t, size_t);
KABICHECK_CALL(Malloc3D, KABICHECK_API(PitchedPtr) *, KABICHECK_API(Extent));
KABICHECK_CALL(MallocArray, KABICHECK_API(Array_t) *, const KABICHECK_API(ChannelFormatDesc) *,
    size_t, size_t __height KABICHECK_DEFAULT(0), unsigned __flags KABICHECK_DEFAULT(0));
KABICHECK_CALL(Malloc3DArray, KABICHECK_API(Array_t) *, const KABICHECK_API(ChannelFormatDesc) *,
    KABICHECK_API(Extent), unsigned __flags KABICHECK_DEFAULT(0));
KABICHECK_CALL(HostAlloc, void **, size_t, unsigned);
KABICHECK_CALL(HostRegister, void *, size_t, unsigned);
KABICHECK_CALL(HostUnregister, void *);
KABICHECK_CALL(HostGetDevicePointer, void **, void *, unsigned);
KABICHECK_CALL(Free, void *);
KABICHECK_CALL(FreeAsync, void *, KABICHECK_API(Stream_t));
KABICHECK_CALL(FreeHost, void *);
KABICHECK_CALL(FreeArray, KABICHECK_API(Array_t));
KABICHECK_CALL(MemGetInfo, size_t *, size_t *);

KABICHECK_CALL(Memset, void *, int, size_t);
KABICHECK_CALL(MemsetAsync, void *, int, size_t, KABICHECK_STREAM);
KABICHECK_CALL(Memcpy, void *, const void *, size_t, KABICHECK_KIND);
KABICHECK_CALL(MemcpyAsync, void *, const void *, size_t, KABICHECK_KIND, KABICHECK_STREAM);
KABICHECK_CALL(Memcpy2D, void *, size_t, const void *, size_t, size_t, size_t, KABICHECK_KIND);
KABICHECK_CALL(Memcpy2DToArray, KABICHECK_API(Array_t), size_t, size_t, const void *, size_t, size_t,
    size_t, KABICHECK_KIND);
KABICHECK_CALL(Memcpy3D, const KABICHECK_API(Memcpy3DParms) *);

KABICHECK_C KABICHECK_API(ChannelFormatDesc) KABICHECK_API(CreateChannelDesc)(
    int, int, int, int, KABICHECK_API(ChannelFormatKind));
KABICHECK_CALL(CreateTextureObject, KABICHECK_API(TextureObject_t) *,
    const KABICHECK_API(ResourceDesc) *, const KABICHECK_API(TextureDesc) *,
    const struct KABICHECK_API(ResourceViewDesc) *);
KABICHECK_CALL(DestroyTextureObject, KABICHECK_API(TextureObject_t));
KABICHECK_CALL(CreateSurfaceObject, KABICHECK_API(SurfaceObject_t) *,
    const KABICHECK_API(ResourceDesc) *);
KABICHECK_CALL(DestroySurfaceObject, KABICHECK_API(SurfaceObject_t));

#ifdef __cplusplus
/* Typed forms. They have bodies because a template must, if it is to take a local type. */
#define KABICHECK_TYPED(name, ...)    \
    template <class T, class... Rest> \
    KABICHECK_API(Error_t) KABICHECK_API(name)(__VA_ARGS__, Rest...) { return KABICHECK_API(Success); }

extern "C++" {
KABICHECK_TYPED(Malloc, T **)
KABICHECK_TYPED(MallocAsync, T **)
KABICHECK_TYPED(MallocHost, T **)
KABICHECK_TYPED(MallocManaged, T **)
KABICHECK_TYPED(MallocPitch, T **)
KABICHECK_TYPED(HostAlloc, T **)
KABICHECK_TYPED(HostGetDevicePointer, T **)
KABICHECK_TYPED(OccupancyMaxPotentialBlockSize, int *, int *, T)
KABICHECK_TYPED(OccupancyMaxActiveBlocksPerMultiprocessor, int *, T)
template <class T> KABICHECK_API(ChannelFormatDesc) KABICHECK_API(CreateChannelDesc)();
}
#endif
