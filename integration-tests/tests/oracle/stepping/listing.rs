//! Reads what `javap -c` prints, to know the loops without asking the weaver.

use std::collections::{BTreeMap, HashMap, HashSet};

#[derive(Default)]
pub struct Code {
    /// By pc.
    pub mnemonics: HashMap<u32, String>,
    /// From the pc of each loop's first instruction to that of its last.
    pub loops: BTreeMap<u32, u32>,
    pub handlers: HashSet<u32>,
}

/// By `class.method`. No method is overloaded.
pub fn read(listing: &str) -> HashMap<String, Code> {
    let (mut methods, mut class, mut method) = (HashMap::<_, Code>::new(), "", String::new());
    for line in listing.lines() {
        let words: Vec<_> = line.split_whitespace().collect();
        let pc = words.first().and_then(|word| word.strip_suffix(':')?.parse().ok());
        if let Some(pc) = pc {
            methods.entry(method.clone()).or_default().add(pc, &words[1..]);
        } else if let [_, _, target, "Class" | "any", ..] = words[..] {
            methods.entry(method.clone()).or_default().handlers.insert(target.parse().expect("a handler's pc"));
        } else if let Some((_, rest)) = line.split_once("class ").filter(|_| !line.starts_with(' ')) {
            class = rest.split(' ').next().unwrap();
        } else if let Some((head, _)) = line.split_once('(') {
            let name = head.rsplit(' ').next().unwrap();
            method = format!("{class}.{}", if name == class { "<init>" } else { name });
        }
    }
    methods.values_mut().for_each(Code::nest_loops);
    methods
}

impl Code {
    fn add(&mut self, pc: u32, words: &[&str]) {
        // A switch's cases look like instructions that are called by a number.
        if words[0].starts_with(char::is_alphabetic) {
            self.mnemonics.insert(pc, words[0].to_owned());
        }
        if words[0] == "goto" || words[0].starts_with("if") {
            let target = words[1].parse().expect("a jump's target");
            self.loops.extend((target <= pc).then_some((target, pc)));
        }
    }

    /// A loop reaches to the end of each that begins within it.
    fn nest_loops(&mut self) {
        for (first, last) in self.loops.clone().into_iter().rev() {
            let end = self.loops.range(first..=last).map(|(_, end)| *end).max();
            self.loops.insert(first, end.unwrap_or(last));
        }
    }
}
