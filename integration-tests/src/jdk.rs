//! Which tests run on which JDKs.

use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, LazyLock};

use libtest_mimic::Trial;

pub struct Jdk {
    pub version: u32,
    home: PathBuf,
}

impl Jdk {
    pub fn tool(&self, name: &str) -> String {
        self.home.join("bin").join(name).display().to_string()
    }
}

/// A test that needs a JDK.
pub struct Scenario {
    pub(crate) name: String,
    pub(crate) oldest_jdk: u32,
    pub(crate) newest_jdk: u32,
    pub(crate) is_core: bool,
    /// Why it cannot run on this machine.
    pub(crate) obstacle: Option<&'static str>,
    pub(crate) run: Arc<dyn Fn(&Jdk) + Send + Sync>,
}

impl Scenario {
    /// Runs on JDK 17, or on 25 if it needs more, and is named after its function.
    pub fn of<F: Fn(&Jdk) + Send + Sync + 'static>(run: F) -> Self {
        let name = std::any::type_name::<F>().trim_start_matches("forked::").to_owned();
        Scenario { name, oldest_jdk: 8, newest_jdk: u32::MAX, is_core: false, obstacle: None, run: Arc::new(run) }
    }

    /// Runs on 8 and 25 as well, and on 21 if it cannot run on 17 or on 25.
    pub fn core<F: Fn(&Jdk) + Send + Sync + 'static>(run: F) -> Self {
        Scenario { is_core: true, ..Self::of(run) }
    }

    pub fn named(self, name: String) -> Self {
        Scenario { name, ..self }
    }

    pub fn since(self, oldest_jdk: u32) -> Self {
        Scenario { oldest_jdk, ..self }
    }

    pub fn until(self, newest_jdk: u32) -> Self {
        Scenario { newest_jdk, ..self }
    }

    /// For a test that uses [`crate::Program::with_mount`] or [`crate::Program::with_noexec`].
    pub fn mounting(self) -> Self {
        static CAN_MOUNT: LazyLock<bool> = LazyLock::new(|| {
            let mount = ["--map-root-user", "--mount", "mount", "-t", "tmpfs", "tmpfs", "/tmp"];
            Command::new("unshare").args(mount).output().is_ok_and(|output| output.status.success())
        });
        self.unless(!*CAN_MOUNT, "unshare cannot make a mount namespace here")
    }

    pub fn unless(self, cannot_run: bool, reason: &'static str) -> Self {
        Scenario { obstacle: cannot_run.then_some(reason), ..self }
    }

    /// One for each JDK. One that cannot run is ignored, with the reason in its name, or fails in CI.
    pub fn trials(self) -> impl Iterator<Item = Trial> {
        let (versions, most): (&[u32], _) = match env::var_os("CALLTAPE_TEST_ALL") {
            Some(_) => (&[8, 11, 17, 21, 25], usize::MAX),
            None if self.is_core && (self.oldest_jdk > 17 || self.newest_jdk < 25) => (&[8, 17, 21, 25], usize::MAX),
            None if self.is_core => (&[8, 17, 25], usize::MAX),
            None => (&[17, 25], 1),
        };
        let able = self.oldest_jdk..=self.newest_jdk;
        versions.iter().filter(move |version| able.contains(*version)).take(most).map(move |&version| {
            let (name, variable) = (format!("{} on JDK {version}", self.name), format!("CALLTAPE_JDK_{version}"));
            let (Some(home), None) = (env::var_os(&variable), self.obstacle) else {
                let reason = self.obstacle.map_or(format!("{variable} is not set; use ./dev test"), String::from);
                return Trial::test(format!("{name} ({reason})"), || Err(reason.into()))
                    .with_ignored_flag(env::var_os("CI").is_none());
            };
            let run = Arc::clone(&self.run);
            Trial::test(name, move || {
                run(&Jdk { version, home: home.into() });
                Ok(())
            })
        })
    }
}
