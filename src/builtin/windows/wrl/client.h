/* The real d3dx12.h includes this. */
#pragma once
#include <wrl.h>
