//! Files whose access list has only their owner.

use std::fs::{self, File};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::ptr::null_mut;
use std::time::Duration;

use windows_sys::Win32::Foundation::{GENERIC_ALL, GENERIC_WRITE};
use windows_sys::Win32::Security::Authorization::{GetSecurityInfo, SE_FILE_OBJECT};
use windows_sys::Win32::Security::{
    ACCESS_ALLOWED_ACE, DACL_SECURITY_INFORMATION, GetAce, OWNER_SECURITY_INFORMATION,
    PROTECTED_DACL_SECURITY_INFORMATION, SetKernelObjectSecurity,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_APPEND_DATA, FILE_DELETE_CHILD, FILE_FLAG_BACKUP_SEMANTICS, FILE_WRITE_DATA, READ_CONTROL, WRITE_DAC,
    WRITE_OWNER,
};

use super::files::{is_held_open, name_of};
use super::owner::{Descriptor, own_user, text_of};

/// The system, its administrators, and two ways to say "the owner".
const TRUSTED: [&str; 4] = ["S-1-5-18", "S-1-5-32-544", "S-1-3-0", "S-1-3-4"];
const CHANGING: u32 =
    GENERIC_ALL | GENERIC_WRITE | FILE_WRITE_DATA | FILE_APPEND_DATA | FILE_DELETE_CHILD | WRITE_DAC | WRITE_OWNER;
const TRIES: usize = 20;
const PAUSE: Duration = Duration::from_millis(10);

pub fn create_private(path: &Path) -> io::Result<File> {
    // It is shared with nobody until it has its access list.
    let unshared = File::options().write(true).create_new(true).share_mode(0).open(path)?;
    restrict(path);
    drop(unshared);
    File::options().read(true).write(true).open(path)
}

pub fn open_or_create_private(path: &Path) -> io::Result<File> {
    let open = || {
        create_private(path).or_else(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => File::options().read(true).write(true).open(path),
            _ => Err(error),
        })
    };
    // Another process may be making it just now.
    (0..TRIES).fold(open(), |opened, _| match opened {
        Err(error) if is_held_open(&error) => {
            std::thread::sleep(PAUSE);
            open()
        }
        settled => settled,
    })
}

pub fn keep_to_owner(file: &File) {
    name_of(file).into_iter().for_each(|path| _ = restrict(&path));
}

pub fn create_private_directory(path: &Path) -> io::Result<()> {
    let is_new = !path.exists();
    fs::create_dir_all(path).inspect(|()| _ = is_new.then(|| restrict(path)))
}

pub fn is_private(path: &Path) -> bool {
    let (Ok(user), Ok(file)) = (own_user(), open_for(READ_CONTROL, path)) else { return false };
    let (mut owner, mut list, mut whole) = (null_mut(), null_mut(), Descriptor(null_mut()));
    let wanted = OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION;
    // SAFETY: the owner, the list and its entries lie within `whole`. An entry of type zero allows access, and ends in a SID.
    unsafe {
        let is_trusted = |sid| text_of(sid).is_ok_and(|it| it == user || TRUSTED.contains(&&*it));
        let handle = file.as_raw_handle();
        let error = GetSecurityInfo(
            handle,
            SE_FILE_OBJECT,
            wanted,
            &mut owner,
            null_mut(),
            &mut list,
            null_mut(),
            &mut whole.0,
        );
        let is_harmless = |index: u16| {
            let mut entry = null_mut();
            GetAce(list, index.into(), &mut entry) != 0 && {
                let entry = entry.cast::<ACCESS_ALLOWED_ACE>();
                (*entry).Header.AceType != 0
                    || (*entry).Mask & CHANGING == 0
                    || is_trusted((&raw mut (*entry).SidStart).cast())
            }
        };
        error == 0 && !owner.is_null() && !list.is_null() && is_trusted(owner) && (0..(*list).AceCount).all(is_harmless)
    }
}

fn restrict(path: &Path) -> Option<()> {
    let (file, descriptor) = (open_for(WRITE_DAC | READ_CONTROL, path).ok()?, Descriptor::of_own_user().ok()?);
    let parts = DACL_SECURITY_INFORMATION | PROTECTED_DACL_SECURITY_INFORMATION;
    // SAFETY: the file is open, and the descriptor is valid.
    (unsafe { SetKernelObjectSecurity(file.as_raw_handle(), parts, descriptor.0) } != 0).then_some(())
}

/// Such rights are given whatever the file is shared for.
fn open_for(rights: u32, path: &Path) -> io::Result<File> {
    File::options().access_mode(rights).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path)
}
