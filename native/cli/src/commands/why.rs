use std::io;
use std::path::Path;

use anyhow::Result;
use calltape_query::questions::why::{Link, Subject, why};
use calltape_query::tapes::TapeCallId;
use calltape_query::text::{cut_to, printable, short_name};
use unicode_width::UnicodeWidthStr;

use crate::input::tapes::find_call;
use crate::input::{FirstTape, quantities, tapes};
use crate::terminal::Finish;
use crate::terminal::columns::id_width;
use crate::terminal::next::Next;
use crate::terminal::output::{DIM, Output, PLAIN, WARNING};

/// Follow a value back to where it was made: a call's result, or the value behind its exception, or the one that is named
#[derive(clap::Args)]
#[command(override_usage = "calltape why [OPTIONS] [TAPE]... <ID> [NAME]")]
#[command(after_help = "\
Examples:
  calltape why run.tape 1.7                     its result; or the null, the actual value or the condition behind its exception
  calltape why run.tape 1.7 total               an argument, a local or a field, as the call last used it
  calltape why 1.7 total --line 42              in the last `calltape test`, as that line last used it")]
pub struct Why {
    #[command(flatten)]
    tape: FirstTape,

    /// The call, such as 1.7; among several tapes, such as worker-2:1.7
    #[arg(value_name = "ID")]
    call: Vec<String>,

    /// The argument, local or field; 2 is the second argument [default: the result]
    #[arg(long, value_name = "NAME")]
    name: Option<String>,

    /// Take the name's last use on this line
    #[arg(long, value_name = "N")]
    line: Option<u32>,

    /// Follow the value at this place of the call, as an earlier answer has given it
    #[arg(long, value_name = "N", conflicts_with = "line", value_parser = quantities::small_count)]
    at: Option<usize>,
}

impl Why {
    pub fn run(mut self, out: &mut Output) -> Result<Finish> {
        let is_name = |word: &mut String| word.parse::<TapeCallId>().is_err() && !Path::new(word).is_file();
        let name = self.name.or_else(|| self.call.pop_if(is_name));
        let (arguments, id) = self.tape.with::<TapeCallId>(&self.call)?;
        anyhow::ensure!(self.line.is_none() || name.is_some(), "--line needs the name of a value on that line");
        let (tapes, reader) = tapes::open_one(&arguments.paths, &id)?;
        let subject = Subject { name, line: self.line, at: self.at };
        let answer = match find_call(&tapes, &reader, id.call)? {
            Ok(call) => why(&reader, &call, &subject, usize::MAX)?,
            Err(missing) => Err(missing),
        };
        let answer = match answer {
            Ok(answer) => answer,
            Err(reason) => return Ok(Finish::NothingFound(reason)),
        };
        out.gaps.merge(answer.gaps);
        if arguments.json {
            answer.rows.iter().try_for_each(|link| out.json(link))?;
            return Ok(Finish::Done);
        }
        print_trail(out, "", &answer.rows, false)?;
        for (link, input) in
            answer.rows.last().into_iter().flat_map(|it| it.inputs.iter().map(move |input| (it, input)))
        {
            let next = Next::of("why", tapes.paths()).word("call", &*link.id).flag("at", input.at);
            out.hint(format_args!("For {}: {next}", printable(&input.name)))?;
        }
        Ok(Finish::Done)
    }
}

/// `is_brief` gives each step one row, even if that cuts it.
pub(super) fn print_trail(out: &mut Output, indent: &str, links: &[Link], is_brief: bool) -> io::Result<()> {
    let most = out.width.map_or(usize::MAX, |width| width * 3 / 10);
    let place =
        |link: &Link| short_name(&link.method, 2, most) + &link.line.map(|line| format!(":{line}")).unwrap_or_default();
    let id_width = id_width(links.iter().map(|link| &link.id));
    let width = links.iter().map(|link| place(link).chars().count()).max().unwrap_or(0);
    for link in links {
        let input =
            |name: &str, value: &Option<String>| value.as_ref().map_or(name.to_owned(), |it| format!("{name} = {it}"));
        let inputs: Vec<_> = link.inputs.iter().map(|it| input(&it.name, &it.value)).collect();
        let inputs = if inputs.is_empty() { String::new() } else { format!(" ← {}", inputs.join(", ")) };
        let test = link.test.iter().map(|test| format!(", in {test}"));
        let elsewhere: String = test.chain(link.thread.iter().map(|thread| format!(", on thread {thread}"))).collect();
        let lead = format!("{indent}{:<id_width$}  {:<width$}  ", link.id, place(link));
        let text = link.text.clone() + &printable(&(inputs + &elsewhere));
        if is_brief {
            out.styled(DIM, &lead)?;
            out.styled(WARNING, if link.guess.is_some() { "a guess: " } else { "" })?;
            let room = out.room().unwrap_or(usize::MAX);
            let rest = cut_to(&text[link.text.len()..], room.saturating_sub(link.text.width()).max(room * 2 / 5));
            out.row("", PLAIN, format_args!("{}{rest}", cut_to(&link.text, room.saturating_sub(rest.width()))))?;
            continue;
        }
        out.row(&lead, PLAIN, text)?;
        if let Some(reason) = &link.guess {
            out.row(" ".repeat(lead.chars().count()), WARNING, format_args!("a guess: {reason}"))?;
        }
    }
    Ok(())
}
