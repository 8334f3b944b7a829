//! Users, and the access lists that let only one of them in.

use std::ffi::c_void;
use std::io;
use std::os::windows::io::{AsRawHandle, BorrowedHandle};
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::LocalFree;
use windows_sys::Win32::Security::Authorization::{
    ConvertSidToStringSidW, ConvertStringSecurityDescriptorToSecurityDescriptorW, SDDL_REVISION_1,
};
use windows_sys::Win32::Security::{
    GetTokenInformation, PSID, SECURITY_ATTRIBUTES, SID_AND_ATTRIBUTES, TOKEN_INFORMATION_CLASS, TOKEN_QUERY,
    TokenIntegrityLevel, TokenUser,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};

use super::checked::{owned, succeeded, wide};

/// A security descriptor that the system has allocated.
pub struct Descriptor(pub(super) *mut c_void);

impl Descriptor {
    /// It inherits nothing, and a directory passes it on.
    pub fn of_own_user() -> io::Result<Self> {
        Self::with_label("")
    }

    /// If this process runs as an administrator, the user's other processes cannot write to it.
    pub fn of_own_user_and_level() -> io::Result<Self> {
        Self::with_label(&format!("S:(ML;;NW;;;{})", sid_of(own_process(), TokenIntegrityLevel)?))
    }

    fn with_label(label: &str) -> io::Result<Self> {
        let (text, mut made) = (wide(format!("D:P(A;OICI;FA;;;{}){label}", own_user()?)), Descriptor(null_mut()));
        // SAFETY: the text ends in NUL, and what the call allocates is freed on drop.
        succeeded(unsafe {
            ConvertStringSecurityDescriptorToSecurityDescriptorW(
                text.as_ptr(),
                SDDL_REVISION_1,
                &mut made.0,
                null_mut(),
            )
        })?;
        Ok(made)
    }

    /// They point to this.
    pub fn attributes(&self) -> SECURITY_ATTRIBUTES {
        let length = size_of::<SECURITY_ATTRIBUTES>() as u32;
        SECURITY_ATTRIBUTES { nLength: length, lpSecurityDescriptor: self.0, bInheritHandle: 0 }
    }
}

impl Drop for Descriptor {
    fn drop(&mut self) {
        // SAFETY: it is null, or the system has allocated it for this alone.
        unsafe { LocalFree(self.0) };
    }
}

/// Such as `S-1-5-21-…`.
pub fn own_user() -> io::Result<String> {
    user_of(own_process())
}

fn own_process() -> BorrowedHandle<'static> {
    // SAFETY: that handle is a constant, and always valid.
    unsafe { BorrowedHandle::borrow_raw(GetCurrentProcess()) }
}

pub fn user_of(process: BorrowedHandle<'_>) -> io::Result<String> {
    sid_of(process, TokenUser)
}

/// Takes a kind of fact that begins with a `SID_AND_ATTRIBUTES`.
fn sid_of(process: BorrowedHandle<'_>, kind: TOKEN_INFORMATION_CLASS) -> io::Result<String> {
    // That and its SID take 84 bytes at most.
    let (mut token, mut found, mut length) = (null_mut(), [0u64; 16], 0);
    // SAFETY: the token is ours to close. The buffer is aligned and has the size that is given, and the SID lies in it.
    unsafe {
        succeeded(OpenProcessToken(process.as_raw_handle(), TOKEN_QUERY, &mut token))?;
        let (token, size) = (owned(token)?, size_of_val(&found) as u32);
        succeeded(GetTokenInformation(token.as_raw_handle(), kind, found.as_mut_ptr().cast(), size, &mut length))?;
        text_of((*found.as_ptr().cast::<SID_AND_ATTRIBUTES>()).Sid)
    }
}

/// # Safety
/// It points to a SID.
pub(super) unsafe fn text_of(sid: PSID) -> io::Result<String> {
    let mut text = null_mut();
    // SAFETY: the call allocates a text that ends in NUL, which is freed once it is copied.
    unsafe {
        succeeded(ConvertSidToStringSidW(sid, &mut text))?;
        let units: Vec<u16> = (0..).map(|index| *text.add(index)).take_while(|&unit| unit != 0).collect();
        LocalFree(text.cast());
        Ok(String::from_utf16_lossy(&units))
    }
}
