//! Runs Vineflower, which the distribution has in `lib`, on whichever Java is at hand.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use calltape_format::definition::Method;
use wait_timeout::ChildExt;

use super::Wanted;
use super::classes::ClassFile;

const PATIENCE: Duration = Duration::from_secs(120);

/// Lines end in a comment with the lines of the original that they stand for.
pub fn decompile(classes: &[ClassFile], wanted: &Wanted<'_>) -> Result<String> {
    let jar = env::current_exe()?.canonicalize()?.with_file_name("../lib/vineflower.jar");
    ensure!(jar.is_file(), "{} is missing", jar.display());
    let folder = tempfile::tempdir()?;
    let (input, output) = (folder.path().join("classes"), folder.path().join("sources"));
    let package = input.join(wanted.path_of(""));
    fs::create_dir_all(&package)?;
    classes.iter().try_for_each(|(name, bytes)| fs::write(package.join(name), bytes))?;

    let home = env::var_os("JAVA_HOME")
        .map(|home| PathBuf::from(home).join("bin"))
        .filter(|bin| bin.is_absolute() && bin.is_dir());
    let mut child = Command::new(home.unwrap_or_default().join("java"))
        .args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar"])
        .arg(&jar)
        .args(["--bytecode-source-mapping=1", "--__dump_original_lines__=1", "--kt-enable=0", "--indent-string=  "])
        // It takes whatever follows these for a file.
        .args(["--silent", "--folder"])
        .args([&input, &output])
        // They may attach an agent, this one included.
        .env_remove("JAVA_TOOL_OPTIONS")
        .env_remove("JDK_JAVA_OPTIONS")
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .context("Java is neither in JAVA_HOME nor on the PATH")?;
    let Some(status) = child.wait_timeout(PATIENCE)? else {
        child.kill().and_then(|()| child.wait())?;
        bail!("the decompiler took more than {} s", PATIENCE.as_secs());
    };
    ensure!(status.success(), "the decompiler failed; it needs Java 17 or later");
    let text = fs::read(output.join(wanted.path_of(wanted.class) + ".java")).context("the decompiler wrote nothing")?;
    Ok(String::from_utf8_lossy(&text).replace(";// ", "; // ").replace("{// ", "{ // "))
}

/// The line that stands for the method's first; or, in a class without line numbers, the first that declares its name.
pub fn line_of(method: &Method, text: &str) -> u32 {
    let original = method.line.to_string();
    let has_number = |line: &str| line.rsplit_once("//").is_some_and(|(_, it)| it.split(' ').any(|it| it == original));
    let name =
        if method.is_constructor() { method.class.rsplit(['.', '$']).next() } else { Some(method.name.as_str()) };
    let declaration = format!(" {}(", name.unwrap_or_default());
    let declares = |line: &str| line.contains(&declaration) && !line.contains([';', '=']);
    text.lines().position(has_number).or_else(|| text.lines().position(declares)).map_or(0, |index| index as u32 + 1)
}
