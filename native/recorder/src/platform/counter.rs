//! A counter of time that one instruction reads.
#![allow(unsafe_code, unused_unsafe)]

/// Whether it runs evenly, and alike on all cores. Only Linux tells.
#[cfg(target_arch = "x86_64")]
pub fn is_reliable() -> bool {
    use std::arch::x86_64::__cpuid;
    const POWER_MANAGEMENT_LEAF: u32 = 0x8000_0007;
    // SAFETY: every x86-64 processor has CPUID.
    let is_invariant = unsafe {
        __cpuid(0x8000_0000).eax >= POWER_MANAGEMENT_LEAF && __cpuid(POWER_MANAGEMENT_LEAF).edx & 1 << 8 != 0
    };
    is_invariant && kernel_trusts_counter("/sys/devices/system/clocksource/clocksource0".as_ref())
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn read() -> u64 {
    // SAFETY: every x86-64 processor has RDTSC, and it touches no memory.
    unsafe { std::arch::x86_64::_rdtsc() }
}

/// The architecture demands it of the generic timer. Where a processor's is faulty, the kernel answers in its place.
#[cfg(target_arch = "aarch64")]
pub fn is_reliable() -> bool {
    true
}

/// It reads the generic timer, and adds what that has lost in a hibernation.
#[cfg(all(target_arch = "aarch64", target_os = "macos"))]
#[inline(always)]
pub fn read() -> u64 {
    unsafe extern "C" {
        safe fn mach_absolute_time() -> u64;
    }
    mach_absolute_time()
}

#[cfg(all(target_arch = "aarch64", not(target_os = "macos")))]
#[inline(always)]
pub fn read() -> u64 {
    let ticks;
    // SAFETY: Linux lets any code read it. Without the barrier it may be read ahead of the call that it times.
    unsafe { std::arch::asm!("isb", "mrs {}, cntvct_el0", out(reg) ticks, options(nostack, preserves_flags)) };
    ticks
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub fn is_reliable() -> bool {
    false
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub fn read() -> u64 {
    0
}

/// Linux checks the counter across cores and against other clocks. One that fails is no longer offered, or at least no
/// longer used. A hypervisor's clock may be in use although the counter is sound.
#[cfg(target_arch = "x86_64")]
fn kernel_trusts_counter(sources: &std::path::Path) -> bool {
    let read = |name| std::fs::read_to_string(sources.join(name)).unwrap_or_default();
    let (current, available) = (read("current_clocksource"), read("available_clocksource"));
    let is_sound = ["tsc", "kvm-clock", "xen", "hyperv"].iter().any(|source| current.starts_with(source));
    is_sound && available.split_whitespace().any(|source| source == "tsc")
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::*;

    #[test]
    fn the_counter_is_used_only_while_the_kernel_offers_it_and_has_not_fallen_back() {
        let sources = tempfile::tempdir().unwrap();
        assert!(!kernel_trusts_counter(sources.path()));
        for (current, available, is_trusted) in [
            ("tsc", "tsc hpet acpi_pm", true),
            ("kvm-clock", "kvm-clock tsc acpi_pm", true),
            ("kvm-clock", "kvm-clock acpi_pm", false),
            ("hyperv_clocksource_tsc_page", "hyperv_clocksource_tsc_page acpi_pm", false),
            ("hpet", "hpet acpi_pm", false),
            ("hpet", "hpet acpi_pm tsc", false),
        ] {
            std::fs::write(sources.path().join("current_clocksource"), format!("{current}\n")).unwrap();
            std::fs::write(sources.path().join("available_clocksource"), format!("{available} \n")).unwrap();
            assert_eq!(kernel_trusts_counter(sources.path()), is_trusted, "{current} of {available}");
        }
    }
}
