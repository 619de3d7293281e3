/* ATL's pointer to an interface. It serves for that of the compiler's own library too. */
#pragma once
#include <windows.h>

namespace ATL {

template <class T> class CComPtrBase {
public:
    operator T *() const { return p; }
    T *operator->() const { return p; }
    T **operator&() { return &p; }
    T *Detach() { return p; }
    void Attach(T *other) { p = other; }
    T *GetInterfacePtr() const { return p; }
    void Release();

    T *p;
};

template <class T> class CComPtr : public CComPtrBase<T> {
public:
    CComPtr(T *other = nullptr) { this->p = other; }
};

} // namespace ATL

using namespace ATL;

#define _COM_SMARTPTR_TYPEDEF(name, id) typedef ATL::CComPtr<struct name> name##Ptr
