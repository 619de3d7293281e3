#pragma once
#include <windows.h>

namespace Microsoft {
namespace WRL {

template <class T> class ComPtr {
public:
    typedef T InterfaceType;
    ComPtr() : ptr_(nullptr) {}
    ComPtr(decltype(nullptr)) : ptr_(nullptr) {}
    template <class U> ComPtr(U *other) : ptr_(other) {}
    template <class U> ComPtr(const ComPtr<U> &other) : ptr_(other.Get()) {}
    T *Get() const { return ptr_; }
    T *operator->() const { return ptr_; }
    explicit operator bool() const { return ptr_; }
    T **operator&() { return &ptr_; }
    T **GetAddressOf() { return &ptr_; }
    T *const *GetAddressOf() const { return &ptr_; }
    T **ReleaseAndGetAddressOf() { return &ptr_; }
    T *Detach() { return ptr_; }
    void Attach(T *other) { ptr_ = other; }
    unsigned long Reset();
    void Swap(ComPtr &);
    template <class U> HRESULT As(U) const;
    template <class U> HRESULT CopyTo(U) const;
    template <class U> bool operator==(const U &) const;
    template <class U> bool operator!=(const U &) const;

protected:
    T *ptr_;
};

} // namespace WRL
} // namespace Microsoft
