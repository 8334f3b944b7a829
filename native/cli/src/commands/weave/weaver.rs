//! The Java weaver in a child JVM, whose main class is the agent's `WeaverPipe`.
//!
//! Numbers are big-endian, and bytes and UTF-8 texts come after their length. After the child's greeting:
//!
//! ```text
//! request   'c' choice hooks class-file
//! answer    'e' reason                       it is no class file that can be read
//!        or 'd' declarations
//!           'r' class-file                   if its calls of `defineClass` were redirected; that is what is woven
//!           'q' class …                      are its fields recorded? Each takes one byte in reply
//!           'w' weaving  or  'e' reason      the weaving is empty if none was asked for
//! ```

use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use anyhow::{Context, Result, anyhow};
use calltape_weaving::Choice;
use calltape_weaving::tables::{FieldTable, PROBE};

use crate::installation;

const GREETING: &[u8] = b"calltape weaver\n";
/// The JVM's own messages would otherwise go to stdout, into the pipe.
const JVM_FLAGS: [&str; 2] = ["-XX:+DisplayVMOutputToStderr", "-XX:-UsePerfData"];

pub struct Declarations {
    pub name: String,
    /// Empty unless it is a `module-info`.
    pub module: String,
    pub calls_probe: bool,
    pub has_main: bool,
    pub fields: Vec<FieldTable>,
}

pub struct Answer {
    /// Nothing if the class file cannot be read.
    pub declared: Option<Declarations>,
    pub redirected: Option<Vec<u8>>,
    /// Or why there is none.
    pub weaving: Result<Vec<u8>, String>,
}

pub struct Weaver {
    child: Child,
    requests: BufWriter<ChildStdin>,
    answers: BufReader<ChildStdout>,
}

impl Weaver {
    pub fn start(agent_jar: &Path, swaps_collected: bool) -> Result<Self> {
        let mut command = installation::java();
        let java = command.get_program().to_owned();
        command.args(JVM_FLAGS).arg("-cp").arg(agent_jar).args(["dev.calltape.agent.WeaverPipe", PROBE]);
        command.arg(swaps_collected.to_string());
        let cannot_run = || format!("weaving needs Java 8 or later, in JAVA_HOME or on the PATH: {}", java.display());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().with_context(cannot_run)?;
        let (stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let mut weaver = Weaver { child, requests: BufWriter::new(stdin), answers: BufReader::new(stdout) };
        weaver.await_greeting().map_err(stopped).with_context(cannot_run)?;
        Ok(weaver)
    }

    /// A JVM, or a script that stands for it, may print warnings first.
    fn await_greeting(&mut self) -> io::Result<()> {
        let mut line = Vec::new();
        while self.answers.read_until(b'\n', &mut line)? > 0 {
            if line.ends_with(GREETING) {
                return Ok(());
            }
            io::stderr().write_all(&std::mem::take(&mut line))?;
        }
        Err(ErrorKind::UnexpectedEof.into())
    }

    pub fn weave(
        &mut self,
        class_file: &[u8],
        choice: Choice,
        hooks: &str,
        has_recorded_fields: impl Fn(&str) -> bool,
    ) -> Result<Answer> {
        let answer = self.ask(class_file, choice, hooks).and_then(|()| self.answer(has_recorded_fields));
        answer.map_err(stopped)
    }

    fn ask(&mut self, class_file: &[u8], choice: Choice, hooks: &str) -> io::Result<()> {
        self.requests.write_all(b"c")?;
        self.requests.write_all(&choice.0.to_be_bytes())?;
        for bytes in [hooks.as_bytes(), class_file] {
            self.requests.write_all(&(bytes.len() as u32).to_be_bytes())?;
            self.requests.write_all(bytes)?;
        }
        self.requests.flush()
    }

    fn answer(&mut self, has_recorded_fields: impl Fn(&str) -> bool) -> io::Result<Answer> {
        let (mut declared, mut redirected) = (None, None);
        loop {
            match self.array()? {
                [b'd'] => declared = Some(self.declarations()?),
                [b'r'] => redirected = Some(self.bytes()?),
                [b'q'] => {
                    let class = self.text()?;
                    self.requests.write_all(&[has_recorded_fields(&class).into()])?;
                    self.requests.flush()?;
                }
                [b'w'] => return Ok(Answer { declared, redirected, weaving: Ok(self.bytes()?) }),
                [b'e'] => return Ok(Answer { declared, redirected, weaving: Err(self.text()?) }),
                _ => return Err(ErrorKind::InvalidData.into()),
            }
        }
    }

    fn declarations(&mut self) -> io::Result<Declarations> {
        Ok(Declarations {
            name: self.text()?,
            module: self.text()?,
            calls_probe: self.array()? == [1],
            has_main: self.array()? == [1],
            fields: (0..self.int()?).map(|_| self.field()).collect::<io::Result<_>>()?,
        })
    }

    fn field(&mut self) -> io::Result<FieldTable> {
        Ok(FieldTable { name: self.text()?, descriptor: self.text()?, modifiers: self.int()? })
    }

    fn text(&mut self) -> io::Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes()?).into_owned())
    }

    fn bytes(&mut self) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.int()?.try_into().map_err(io::Error::other)?];
        self.answers.read_exact(&mut bytes).map(|()| bytes)
    }

    fn int(&mut self) -> io::Result<i32> {
        self.array().map(i32::from_be_bytes)
    }

    fn array<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.answers.read_exact(&mut bytes).map(|()| bytes)
    }
}

/// The pipe's own error is dropped: a broken pipe would pass for a reader of stdout that has seen enough.
fn stopped(_: io::Error) -> anyhow::Error {
    anyhow!("the weaver's JVM stopped answering")
}

impl Drop for Weaver {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
