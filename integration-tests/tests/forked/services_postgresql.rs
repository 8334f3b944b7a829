//! A PostgreSQL server of a test's own, on loopback.

use std::env;
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use calltape_integration_tests::Finished;
use tempfile::TempDir;

/// Another process may take a free port before the server does.
const ATTEMPTS: usize = 3;
/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;

pub struct Server {
    directory: TempDir,
    port: u16,
    is_root: bool,
}

pub fn programs() -> Option<PathBuf> {
    env::var_os("CALLTAPE_POSTGRESQL").map(PathBuf::from)
}

impl Server {
    pub fn start() -> Self {
        let directory = tempfile::tempdir().unwrap();
        let is_root = directory.path().metadata().unwrap().uid() == 0;
        if is_root {
            chown(&directory, Some(NOBODY), Some(NOBODY)).unwrap();
        }
        let mut server = Server { directory, port: 0, is_root };
        let initdb = ["--pgdata=data", "--username=test", "--auth=trust", "--locale=C", "--encoding=UTF8", "--no-sync"];
        Finished::of(server.command("initdb").args(initdb)).text();
        for _ in 0..ATTEMPTS {
            server.port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
            let options = format!("--options=-h 127.0.0.1 -p {} -k '' -F", server.port);
            let start = ["start", "--pgdata=data", "--log=log", "--wait", &options];
            if Finished::of(server.command("pg_ctl").args(start)).status.success() {
                return server;
            }
        }
        panic!("PostgreSQL does not start: {:?}", std::fs::read_to_string(server.directory.path().join("log")));
    }

    pub fn url(&self) -> String {
        format!("jdbc:postgresql://127.0.0.1:{}/postgres?user=test&sslmode=disable", self.port)
    }

    fn command(&self, name: &str) -> Command {
        let mut command = Command::new(programs().expect("the scenario asks for it").join(name));
        if self.is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        command.current_dir(&self.directory);
        command
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.command("pg_ctl").args(["stop", "--pgdata=data", "--mode=immediate", "--wait"]).output();
    }
}
