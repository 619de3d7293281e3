/* Stands in for the Windows SDK: its basic types, and enough of COM to declare Direct3D's interfaces. A source is only
 * scanned with it, so a function that is missing here costs no more than the statement that calls it. */
#pragma once
#define _WINDOWS_

#include <assert.h>
#include <limits.h>
#include <malloc.h>
#include <sal.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <winapifamily.h>

#define WINAPI __stdcall
#define CALLBACK __stdcall
#define APIENTRY __stdcall
#define FORCEINLINE __forceinline
#define DECLSPEC_SELECTANY __declspec(selectany)
#define DECLSPEC_ALIGN(n) __declspec(align(n))
#define DECLSPEC_XFGVIRT(base, function)
#define CONST const
#define VOID void
#define TRUE 1
#define FALSE 0
#define MAX_PATH 260
#define INFINITE 0xFFFFFFFF
#define UNREFERENCED_PARAMETER(p) (void)(p)
#define ARRAYSIZE(a) (sizeof(a) / sizeof((a)[0]))
#define _countof(a) (sizeof(a) / sizeof((a)[0]))
#define ZeroMemory(to, size) memset(to, 0, size)
#define CopyMemory(to, from, size) memcpy(to, from, size)
#define memcpy_s(to, room, from, size) (memcpy(to, from, size), 0)
#ifdef UNICODE
#define TEXT(text) L##text
typedef wchar_t TCHAR;
#else
#define TEXT(text) text
typedef char TCHAR;
#endif
#define _T(text) TEXT(text)

typedef char CHAR, *LPSTR, *PSTR;
typedef const char *LPCSTR, *PCSTR;
typedef wchar_t WCHAR, *LPWSTR, *PWSTR;
typedef const wchar_t *LPCWSTR, *PCWSTR;
typedef TCHAR *LPTSTR;
typedef const TCHAR *LPCTSTR;
typedef signed char INT8;
typedef unsigned char BYTE, UCHAR, UINT8, BOOLEAN, *LPBYTE, *PBYTE;
typedef short SHORT, INT16;
typedef unsigned short WORD, USHORT, UINT16, ATOM;
typedef int INT, INT32, LONG32, BOOL;
typedef unsigned UINT, UINT32, ULONG32, DWORD32;
typedef long LONG, HRESULT;
typedef unsigned long ULONG, DWORD, COLORREF, *LPDWORD;
typedef long long INT64, LONG64, LONGLONG;
typedef unsigned long long UINT64, ULONG64, DWORD64, ULONGLONG;
typedef float FLOAT;
typedef double DOUBLE;
typedef intptr_t INT_PTR, LONG_PTR, SSIZE_T, LPARAM, LRESULT;
typedef uintptr_t UINT_PTR, ULONG_PTR, DWORD_PTR, SIZE_T, WPARAM;
typedef void *PVOID, *LPVOID, *HANDLE, *RPC_IF_HANDLE;
typedef const void *LPCVOID;

#define DECLARE_HANDLE(name) typedef struct name##__ *name
DECLARE_HANDLE(HWND);
DECLARE_HANDLE(HINSTANCE);
DECLARE_HANDLE(HDC);
DECLARE_HANDLE(HGLRC);
DECLARE_HANDLE(HICON);
DECLARE_HANDLE(HMENU);
DECLARE_HANDLE(HBRUSH);
DECLARE_HANDLE(HMONITOR);
DECLARE_HANDLE(HACCEL);
DECLARE_HANDLE(HHOOK);
DECLARE_HANDLE(HFONT);
DECLARE_HANDLE(HBITMAP);
typedef HINSTANCE HMODULE;
typedef HICON HCURSOR;

typedef struct tagRECT { LONG left, top, right, bottom; } RECT, *LPRECT;
typedef struct tagPOINT { LONG x, y; } POINT;
typedef struct tagSIZE { LONG cx, cy; } SIZE;
typedef struct _LUID { DWORD LowPart; LONG HighPart; } LUID;
typedef union _LARGE_INTEGER { struct { DWORD LowPart; LONG HighPart; }; LONGLONG QuadPart; } LARGE_INTEGER;
typedef struct tagMSG { HWND hwnd; UINT message; WPARAM wParam; LPARAM lParam; DWORD time; POINT pt; } MSG;
typedef struct _RTL_CRITICAL_SECTION { void *words[5]; } CRITICAL_SECTION;
typedef LRESULT (*WNDPROC)(HWND, UINT, WPARAM, LPARAM);
typedef int errno_t;
typedef struct _SECURITY_ATTRIBUTES SECURITY_ATTRIBUTES;
typedef struct _GUID { unsigned long Data1; unsigned short Data2, Data3; unsigned char Data4[8]; } GUID, IID, CLSID, UUID;

#define S_OK ((HRESULT)0)
#define S_FALSE ((HRESULT)1)
#define E_NOTIMPL ((HRESULT)0x80004001)
#define E_NOINTERFACE ((HRESULT)0x80004002)
#define E_POINTER ((HRESULT)0x80004003)
#define E_FAIL ((HRESULT)0x80004005)
#define DXGI_ERROR_UNSUPPORTED ((HRESULT)0x887A0004)
#define E_UNEXPECTED ((HRESULT)0x8000FFFF)
#define E_OUTOFMEMORY ((HRESULT)0x8007000E)
#define E_INVALIDARG ((HRESULT)0x80070057)
#define SUCCEEDED(result) ((HRESULT)(result) >= 0)
#define FAILED(result) ((HRESULT)(result) < 0)

HANDLE GetProcessHeap(void);
void *HeapAlloc(HANDLE, DWORD, SIZE_T);
BOOL HeapFree(HANDLE, DWORD, void *);

#define interface struct
#define STDMETHODCALLTYPE __stdcall
#define BEGIN_INTERFACE
#define END_INTERFACE
#define CONST_VTBL
#define __RPCNDR_H_VERSION__ 500
#define DEFINE_GUID(name, ...) EXTERN_C const GUID name

#ifdef __cplusplus
#define EXTERN_C extern "C"
#define MIDL_INTERFACE(id) struct __declspec(uuid(id))
#define DECLARE_INTERFACE(name) struct name
#define DECLARE_INTERFACE_(name, base) struct name : public base
#define STDMETHOD(name) virtual HRESULT name
#define STDMETHOD_(type, name) virtual type name
#define PURE = 0
#define THIS void
#define THIS_
#define DEFINE_ENUM_FLAG_OPERATORS(T) \
    extern "C++" { T operator|(T, T), operator&(T, T), operator~(T), &operator|=(T &, T), &operator&=(T &, T); }
#define IID_PPV_ARGS(address) IID(), (void **)(address)
typedef const GUID &REFGUID, &REFIID, &REFCLSID;

MIDL_INTERFACE("00000000-0000-0000-C000-000000000046") IUnknown {
    virtual HRESULT QueryInterface(REFIID, void **) = 0;
    virtual ULONG AddRef() = 0;
    virtual ULONG Release() = 0;
};
#define KABICHECK_INTERFACE(name) struct name : IUnknown {};

/* The SDK has macros for these, which the C++ library of this machine cannot live with. */
#ifndef NOMINMAX
template <class A, class B> constexpr auto min(A a, B b) { return a < b ? a : b; }
template <class A, class B> constexpr auto max(A a, B b) { return a > b ? a : b; }
#endif
#else
#define EXTERN_C extern
#define DEFINE_ENUM_FLAG_OPERATORS(T)
#define KABICHECK_INTERFACE(name) typedef struct name name;
typedef const GUID *REFGUID, *REFIID, *REFCLSID;
KABICHECK_INTERFACE(IUnknown)
#endif
