//! Runs Vineflower, which the distribution has in `lib`, on whichever Java is at hand.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use calltape_format::definition::Method;
use wait_timeout::ChildExt;

use super::wanted::{ClassFile, Wanted};
use crate::installation;

const PATIENCE: Duration = Duration::from_secs(120);

/// Lines end in a comment with the lines of the original that they stand for.
pub fn decompile(classes: &[ClassFile], wanted: &Wanted<'_>) -> Result<String> {
    let jar = installation::library("vineflower.jar")?;
    let folder = tempfile::tempdir()?;
    let (input, output) = (folder.path().join("classes"), folder.path().join("sources"));
    let package = input.join(wanted.path_of(""));
    fs::create_dir_all(&package)?;
    classes.iter().try_for_each(|(name, bytes)| fs::write(package.join(name), bytes))?;

    let mut child = installation::java()
        .arg("-jar")
        .arg(&jar)
        .args(["--bytecode-source-mapping=1", "--__dump_original_lines__=1", "--kt-enable=0", "--indent-string=  "])
        // It takes whatever follows these for a file.
        .args(["--silent", "--folder"])
        .args([&input, &output])
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .map_err(|error| anyhow!("no Java in JAVA_HOME or on the PATH can be started ({})", error.kind()))?;
    let Some(status) = child.wait_timeout(PATIENCE)? else {
        child.kill().and_then(|()| child.wait())?;
        bail!("the decompiler took more than {} s", PATIENCE.as_secs());
    };
    ensure!(status.success(), "the decompiler failed; it needs Java 17 or later");
    let text = fs::read(output.join(wanted.path_of(wanted.class) + ".java")).context("the decompiler wrote nothing")?;
    Ok(String::from_utf8_lossy(&text).replace(";// ", "; // ").replace("{// ", "{ // "))
}

/// The line that stands for one of the original's; or, if none does, the first that declares the method's name.
pub fn line_of(method: &Method, original: u32, text: &str) -> u32 {
    let original = original.to_string();
    let has_number = |line: &str| line.rsplit_once("//").is_some_and(|(_, it)| it.split(' ').any(|it| it == original));
    let name =
        if method.is_constructor() { method.class.rsplit(['.', '$']).next() } else { Some(method.name.as_str()) };
    let declaration = format!(" {}(", name.unwrap_or_default());
    let declares = |line: &str| line.contains(&declaration) && !line.contains([';', '=']);
    text.lines().position(has_number).or_else(|| text.lines().position(declares)).map_or(0, |index| index as u32 + 1)
}
