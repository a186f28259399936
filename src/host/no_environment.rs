//! A panic looks up `RUST_BACKTRACE`. Answering here keeps libc's `getenv` out of the link, and with
//! it the import of `wasi:cli/environment`. Every component includes this file.
#![cfg(target_family = "wasm")]

#[allow(unsafe_code, reason = "replaces a libc symbol")]
#[unsafe(no_mangle)]
extern "C" fn getenv(_name: *const std::ffi::c_char) -> *mut std::ffi::c_char {
    std::ptr::null_mut()
}
