//! HotSpot takes a command only through `JVM_EnqueueOperation`, called within its own process. So, as the JDK's own tools
//! do, this starts a thread there that makes the call. The answer comes through a pipe.

use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::path::PathBuf;
use std::ptr::{null, null_mut};

use calltape_system::windows::checked::{owned, succeeded, wide};
use calltape_system::windows::owner::Descriptor;
use tempfile::NamedTempFile;
use windows_sys::Win32::Foundation::WAIT_OBJECT_0;
use windows_sys::Win32::Globalization::{CP_ACP, WideCharToMultiByte};
use windows_sys::Win32::System::Diagnostics::Debug::WriteProcessMemory;
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress};
use windows_sys::Win32::System::Memory::{
    MEM_COMMIT, MEM_RELEASE, MEM_RESERVE, PAGE_EXECUTE_READ, PAGE_READWRITE, VirtualAllocEx, VirtualFreeEx,
    VirtualProtectEx,
};
use windows_sys::Win32::System::Threading::{
    CreateRemoteThread, GetExitCodeThread, LPTHREAD_START_ROUTINE, PROCESS_CREATE_THREAD, PROCESS_QUERY_INFORMATION,
    PROCESS_VM_OPERATION, PROCESS_VM_READ, PROCESS_VM_WRITE, WaitForSingleObject,
};

use super::Process;
use super::pipe::Pipe;
use crate::Error;
use crate::hotspot::{self, LISTENER_PATIENCE};
use crate::protocol::wire::Stream;

/// It has the code, then eight addresses, and then the texts.
const BLOCK_BYTES: usize = 4096;
const CODE_BYTES: usize = 128;
const ADDRESSES: usize = 8;
/// HotSpot's result if attaching is turned off.
const DISABLED: u32 = 100;
/// Loading the agent weaves the application, and only then does HotSpot open the pipe.
const ANSWER_PATIENCE: std::time::Duration = std::time::Duration::from_secs(600);

// A thread's function. Its parameter points to the address of `GetProcAddress`, the two arguments for that, and the five
// for the function that it finds. It looks that up itself, since the JVM's files may have been replaced since its start.
std::arch::global_asm!(
    ".globl calltape_enqueue",
    "calltape_enqueue:",
    "push rbx",
    "sub rsp, 0x30",
    "mov rbx, rcx",
    "mov rcx, [rbx + 8]",
    "mov rdx, [rbx + 16]",
    "call qword ptr [rbx]",
    "mov r10, rax",
    "mov eax, -1",
    "test r10, r10",
    "jz 2f",
    "mov rcx, [rbx + 56]",
    "mov [rsp + 0x20], rcx",
    "mov r9, [rbx + 48]",
    "mov r8, [rbx + 40]",
    "mov rdx, [rbx + 32]",
    "mov rcx, [rbx + 24]",
    "call r10",
    "2:",
    "add rsp, 0x30",
    "pop rbx",
    "ret",
    ".fill {bytes}, 1, 0xcc",
    bytes = const CODE_BYTES,
);

unsafe extern "C" {
    safe static calltape_enqueue: [u8; CODE_BYTES];
}

impl Process {
    /// Returns what the answer comes on.
    pub fn ask_hotspot(&self, command: &[String; 4], allows_attach: bool) -> Result<Box<dyn Stream>, Error> {
        if !allows_attach {
            return Err(Error::AttachDisabled);
        }
        hotspot::await_end_of_start(|| self.counters());
        let hotspot = self.hotspot()?.address;
        let name = format!(r"\\.\pipe\calltape-attach-{}-{}", std::process::id(), self.pid);
        let pipe = Pipe::create(&name, true, Descriptor::of_own_user)
            .map_err(Error::cannot("make a pipe for the JVM's answer"))?;
        let arguments = command.iter().chain([&name]).map(|text| as_hotspot_reads(text));
        match self
            .call(hotspot, [b"JVM_EnqueueOperation".to_vec()].into_iter().chain(arguments))
            .map_err(Error::cannot("start a thread in the JVM"))?
        {
            Some(0) => {}
            Some(DISABLED) => return Err(Error::AttachDisabled),
            Some(code) => return Err(Error::Refused(format!("the JVM refuses to be attached to (error {code})"))),
            None => return Err(Error::NoListener(LISTENER_PATIENCE.as_secs())),
        }
        let (deadline, _) =
            (std::time::Instant::now() + ANSWER_PATIENCE, pipe.set_patience(hotspot::POLL_INTERVAL * 20));
        loop {
            match pipe.await_client() {
                Ok(()) => return Ok(Box::new(pipe)),
                Err(_) if !self.is_alive() => return Err(Error::Died),
                Err(error) if error.kind() != io::ErrorKind::TimedOut => {
                    return Err(Error::cannot("hear the JVM")(error));
                }
                Err(_) if std::time::Instant::now() > deadline => {
                    return Err(Error::TimedOut(ANSWER_PATIENCE.as_secs()));
                }
                Err(_) => {}
            }
        }
    }

    /// An empty file that goes when it is dropped, and the path by which the JVM knows it.
    pub fn new_report(&self) -> Result<(NamedTempFile, PathBuf), Error> {
        let made = tempfile::Builder::new().prefix("calltape-").make(calltape_system::create_private);
        let report = made.map_err(Error::cannot("make a file for the agent's report"))?;
        let path = report.path().to_owned();
        Ok((report, path))
    }

    /// Takes a library's address, and a function's name followed by its arguments. Returns its result, or nothing if it has
    /// not returned in time. Its memory then stays.
    fn call(&self, library: usize, texts: impl Iterator<Item = Vec<u8>>) -> io::Result<Option<u32>> {
        let rights = PROCESS_CREATE_THREAD
            | PROCESS_QUERY_INFORMATION
            | PROCESS_VM_OPERATION
            | PROCESS_VM_READ
            | PROCESS_VM_WRITE;
        let handle: OwnedHandle = Self::handle_for(self.pid, rights)?;
        let (process, addresses, mut result) = (handle.as_raw_handle(), [address_of_look_up()?, library], 0);
        // SAFETY: the block lies in the other process, and is never touched here. It is freed once its thread has ended.
        unsafe {
            let block = VirtualAllocEx(process, null(), BLOCK_BYTES, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
            succeeded((!block.is_null()).into())?;
            let bytes = block_at(block.addr(), addresses, texts);
            let start = || {
                succeeded(WriteProcessMemory(process, block, bytes.as_ptr().cast(), bytes.len(), null_mut()))?;
                succeeded(VirtualProtectEx(process, block, BLOCK_BYTES, PAGE_EXECUTE_READ, &mut 0))?;
                let code = std::mem::transmute::<*mut std::ffi::c_void, LPTHREAD_START_ROUTINE>(block);
                owned(CreateRemoteThread(process, null(), 0, code, block.wrapping_byte_add(CODE_BYTES), 0, null_mut()))
            };
            let thread = start().inspect_err(|_| _ = VirtualFreeEx(process, block, 0, MEM_RELEASE))?;
            if WaitForSingleObject(thread.as_raw_handle(), LISTENER_PATIENCE.as_millis() as u32) != WAIT_OBJECT_0 {
                return Ok(None);
            }
            VirtualFreeEx(process, block, 0, MEM_RELEASE);
            succeeded(GetExitCodeThread(thread.as_raw_handle(), &mut result))?;
        }
        Ok(Some(result))
    }
}

/// The path of the jar, which ends at the first `=`, is in the system's code page. The agent's options are in UTF-8.
fn as_hotspot_reads(text: &str) -> Vec<u8> {
    let (path, options) = text.split_at(text.find('=').unwrap_or(text.len()));
    let (units, mut bytes) = (wide(path), vec![0; 4 * path.len() + 1]);
    let (to, room) = (bytes.as_mut_ptr(), bytes.len() as i32);
    // SAFETY: the text ends in NUL, and the buffer has the size that is given.
    let length = unsafe { WideCharToMultiByte(CP_ACP, 0, units.as_ptr(), -1, to, room, null(), null_mut()) };
    [&bytes[..length.max(1) as usize - 1], options.as_bytes()].concat()
}

fn block_at(address: usize, first: [usize; 2], texts: impl Iterator<Item = Vec<u8>>) -> Vec<u8> {
    let (mut head, mut tail) =
        ([&calltape_enqueue[..], first.map(usize::to_le_bytes).as_flattened()].concat(), Vec::new());
    for text in texts {
        head.extend((address + CODE_BYTES + 8 * ADDRESSES + tail.len()).to_le_bytes());
        tail.extend(text.into_iter().chain([0]));
    }
    assert!(head.len() == CODE_BYTES + 8 * ADDRESSES && head.len() + tail.len() <= BLOCK_BYTES);
    [head, tail].concat()
}

/// `kernel32.dll` lies at the same address in every process.
fn address_of_look_up() -> io::Result<usize> {
    // SAFETY: both names end in NUL.
    let found =
        unsafe { GetProcAddress(GetModuleHandleW(wide("kernel32.dll").as_ptr()), c"GetProcAddress".as_ptr().cast()) };
    found.map(|function| function as usize).ok_or_else(io::Error::last_os_error)
}
