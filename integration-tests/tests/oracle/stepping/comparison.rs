//! Holds the rows of `calltape lines` against the visits that JDI saw of the same call.

use std::collections::{BTreeMap, HashMap};

use calltape_integration_tests::text;
use serde_json::Value;

use super::cuts::Cut;
use super::visits::{Call, Locals, Visit};

/// How many of each thing were compared.
pub type Tally = BTreeMap<String, usize>;

/// Takes the call as `tree` has it, for its arguments.
pub fn compare(call: &Call<'_>, cuts: &[Cut], entry: &Value, rows: &[Value], tally: &mut Tally) -> Result<(), String> {
    let mut replay = Replay { values: HashMap::new(), tally };
    list(&entry["args"]).for_each(|argument| replay.set(text(&argument["name"]).to_owned(), argument));
    let (mut index, mut rest) = (0, rows);
    while let Some(visit) = call.visits.get(index) {
        let row = rest.first().ok_or_else(|| format!("the rows end, and JDI went on to line {}", visit.line))?;
        let at_row = |fault| format!("row {}: {fault}\n  {row}", rows.len() - rest.len());
        let cut = cuts.iter().find(|cut| cut.left_out.start == index);
        let passes = cut.map(|cut| cut.passes);
        if row["passes_left_out"].as_u64() != passes {
            return Err(at_row(format!("at line {}, the passes to leave out are {passes:?}", visit.line)));
        }
        replay.begin_line(&visit.locals[0]).map_err(at_row)?;
        replay.apply(row);
        let taken = match cut {
            Some(cut) => {
                let (resumed, taken) = resumption(&call.visits, cut, cuts, rest).map_err(at_row)?;
                replay.leave_loop(cut, &call.visits[resumed..], taken == 2).map_err(at_row)?;
                rest[1..taken].iter().for_each(|row| replay.apply(row));
                index = resumed;
                taken
            }
            None if row["line"] == visit.line => 1,
            None => return Err(at_row(format!("JDI saw line {}", visit.line))),
        };
        (index, rest) = (index + 1, &rest[taken..]);
    }
    if let Some(row) = rest.first().or(rows.iter().find(|row| !row["gaps"].is_null())) {
        return Err(format!("a row is too many, or has gaps:\n  {row}"));
    }
    replay.count("calls", 1);
    replay.count("lines", rows.len());
    let last = call.visits.last().and_then(|visit| visit.locals.last()).expect("an instruction");
    replay.begin_line(last).map_err(|fault| format!("at the end: {fault}"))
}

/// The visit within which the tape goes on after a cut, and the rows that stand for it: the cut's own, which is the
/// first here, and perhaps one for the rest of its line. Within the last pass, it is where most lines agree.
fn resumption(visits: &[Visit<'_>], cut: &Cut, cuts: &[Cut], rows: &[Value]) -> Result<(usize, usize), String> {
    // A whole nest may lie on one line. Then only the number of rows up to the next cut or the end tells.
    let end = cuts.iter().map(|it| it.left_out.start).find(|start| *start >= cut.left_out.end).unwrap_or(visits.len());
    let kept_rows = 1 + rows[1..].iter().take_while(|row| row["passes_left_out"].is_null()).count();
    let agreeing = |&(index, taken): &(usize, usize)| {
        let (rows, visits) = (&rows[taken..kept_rows], &visits[index + 1..end]);
        let count = rows.iter().zip(visits).take_while(|(row, visit)| row["line"] == visit.line).count();
        (count == rows.len() && count == visits.len(), taken + count)
    };
    let is_rest = |row: &&Value| row["line"] == rows[0]["line"] && row["passes_left_out"].is_null();
    let most_rows = 1 + rows.get(1).iter().copied().filter(is_rest).count();
    let on_line = (cut.last_pass..cut.left_out.end).filter(|&index| rows[0]["line"] == visits[index].line);
    let candidates = on_line.flat_map(|index| (1..=most_rows).map(move |taken| (index, taken)));
    candidates.max_by_key(agreeing).ok_or_else(|| "the last pass has no such line".to_owned())
}

/// The locals as the tape has them so far.
struct Replay<'a> {
    values: HashMap<String, String>,
    tally: &'a mut Tally,
}

impl Replay<'_> {
    fn apply(&mut self, row: &Value) {
        list(&row["stores"]).for_each(|store| self.set(text(&store["name"]).to_owned(), &store["value"]));
        for element in list(&row["elements"]) {
            self.set(format!("{}[{}]", text(&element["array"]), text(&element["index"])), &element["value"]);
        }
    }

    /// As `Stepper` prints it, which for an object is its class.
    fn set(&mut self, name: String, value: &Value) {
        let of_type = value["type"].as_str().unwrap_or_default();
        let is_object = of_type.contains(['.', '[']) && of_type != "java.lang.String" && value["text"] != "null";
        self.values.insert(name, if is_object { of_type } else { text(&value["text"]) }.to_owned());
    }

    /// It forgets what is out of scope, so that an old value cannot stand in for a store that is missing.
    fn begin_line(&mut self, locals: &Locals<'_>) -> Result<(), String> {
        self.values.retain(|name, _| locals.contains_key(&**name));
        self.check(locals)?;
        self.count("values", self.values.len());
        // The stores tell neither how an array began nor what a cut loop did to it.
        self.values.extend(locals.iter().map(|(name, value)| (name.to_string(), value.to_string())));
        Ok(())
    }

    /// The tape goes on from an instruction of the first visit, or else from the start of the second.
    fn leave_loop(&mut self, cut: &Cut, visits: &[Visit<'_>], is_within_first: bool) -> Result<(), String> {
        self.values.retain(|name, _| !is_element(name));
        self.count(&format!("cut loops left by {}", cut.way_out), 1);
        self.count("loops cut for their nest", usize::from(cut.is_for_nest));
        let moments = if is_within_first { &visits[0].locals[..] } else { &visits[1].locals[..1] };
        moments.iter().map(|locals| self.check(locals)).reduce(Result::or).expect("an instruction")
    }

    fn check(&self, locals: &Locals<'_>) -> Result<(), String> {
        locals.iter().try_for_each(|(&name, &expected)| match self.values.get(name) {
            Some(found) if is_same(found, expected) => Ok(()),
            None if is_element(name) => Ok(()),
            found => Err(format!("JDI saw {name} = {expected}, and the tape has {found:?}")),
        })
    }

    fn count(&mut self, thing: &str, count: usize) {
        *self.tally.entry(thing.to_owned()).or_default() += count;
    }
}

fn list(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

fn is_element(name: &str) -> bool {
    name.ends_with(']')
}

/// Before JDK 19, Java prints some doubles with a digit more than they need.
fn is_same(found: &str, expected: &str) -> bool {
    let bits = |number: &str| number.parse().ok().map(f64::to_bits);
    found == expected || (expected.contains('.') && bits(expected).is_some() && bits(found) == bits(expected))
}
