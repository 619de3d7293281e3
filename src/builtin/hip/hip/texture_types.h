/* HIP's texture references. */
#pragma once

#include "driver_types.h"
#include "hip_vector_types.h"

#define hipTextureType1D 0x01
#define hipTextureType2D 0x02
#define hipTextureType3D 0x03
#define hipTextureTypeCubemap 0x0c
#define hipTextureType1DLayered 0xf1
#define hipTextureType2DLayered 0xf2
#define hipTextureTypeCubemapLayered 0xfc

KABICHECK_STRUCT(textureReference,
    int normalized;
    hipTextureReadMode readMode;
    hipTextureFilterMode filterMode;
    hipTextureAddressMode addressMode[3];
    hipChannelFormatDesc channelDesc;
    int sRGB;
    unsigned maxAnisotropy;
    hipTextureFilterMode mipmapFilterMode;
    float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
    hipTextureObject_t textureObject;
    int numChannels;
    hipArray_Format format;);

#ifdef __cplusplus
template <class T, int shape = hipTextureType1D, hipTextureReadMode mode = hipReadModeElementType>
struct KABICHECK_ATTRIBUTE(device_builtin_texture_type) texture : textureReference {
    texture(int = 0, hipTextureFilterMode = hipFilterModePoint,
        hipTextureAddressMode = hipAddressModeClamp, hipChannelFormatDesc = {}) {}
};
#endif
