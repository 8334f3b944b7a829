//! Opens the browser. Every user can read a command line, so it gets a private file that leads on to the URL.

use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use calltape_control::remove_abandoned;
use tempfile::NamedTempFile;

use crate::terminal::output::warn;

const PREFIX: &str = "calltape-view-redirect-";
/// For a browser to start.
const PATIENCE: Duration = Duration::from_secs(120);

/// The file goes once `arrivals` says that a browser has followed it.
pub fn open(url: &str, arrivals: Receiver<()>) {
    let complain = |error| warn(&format!("cannot open a browser ({error}); open the URL yourself"));
    let redirect = match write_redirect(url) {
        Ok(redirect) => redirect,
        Err(error) => return complain(error),
    };
    let path = redirect.path().to_owned();
    std::thread::spawn(move || {
        let _ = arrivals.recv_timeout(PATIENCE);
        drop(redirect);
    });
    // Some openers return only when the browser closes.
    std::thread::spawn(move || {
        if let Err(error) = open::that(&path) {
            let _ = std::fs::remove_file(path);
            complain(error);
        }
    });
}

/// A sandboxed browser, such as a snap, has a `/tmp` of its own, and in the home it sees only what is not hidden.
fn write_redirect(url: &str) -> io::Result<NamedTempFile> {
    let write_in = |directory: &Path| {
        remove_abandoned(directory, PREFIX);
        let mut file = tempfile::Builder::new()
            .prefix(PREFIX)
            .suffix(".html")
            .make_in(directory, calltape_system::create_private)?;
        let _ = calltape_system::try_lock(file.as_file());
        write!(
            file,
            "<!doctype html><meta charset=\"utf-8\"><meta http-equiv=\"refresh\" content=\"0;url={url}\">\
             <title>Calltape</title><a href=\"{url}\">Open the viewer</a>"
        )?;
        Ok(file)
    };
    let in_home = std::env::home_dir().filter(|home| home.is_absolute()).and_then(|home| write_in(&home).ok());
    in_home.map_or_else(|| write_in(&std::env::temp_dir()), Ok)
}
