//! Makes the classes of the package `stepped`: one for each seed, and a `Main` that runs them.

use super::expressions::TEXTS;
use super::statements::{Method, method};
use crate::generator::{pick, rng};

const METHODS: usize = 4;
/// A method that does less is called with several inputs.
const LITTLE_WORK: u32 = 60;
/// The other generator's streams lie below.
const STREAM: u64 = 200;

const CALLEES: &str = "static int demand(int number) {
if (number == 0) {
throw new IllegalStateException();
}
return number;
}
static final class Resource implements AutoCloseable {
final int number;
Resource(int number) {
this.number = number;
}
public void close() {
demand(number);
}
}
";

pub fn main_class(seeds: &[u64]) -> String {
    let runs: String = seeds.iter().map(|seed| format!("Seed{seed}.run();\n")).collect();
    class("Main", &format!("public static void main(String[] args) {{\n{runs}}}\n"))
}

pub fn seed_class(seed: u64) -> String {
    let (rng, mut methods) = (&mut rng(seed, STREAM), Vec::new());
    for index in 0..METHODS {
        methods.push(method(rng, format!("method{index}"), &methods));
    }
    let mut members = "static void run() {\n".to_owned();
    let calls = |method: &Method| if method.work < LITTLE_WORK { 3 } else { 1 };
    for Method { name, .. } in methods.iter().flat_map(|method| vec![method; calls(method)]) {
        members += &format!("try {{\nSystem.out.println({name}({}, {}));\n", rng.i32(-3..20), pick(rng, &TEXTS));
        members += "} catch (RuntimeException e) {\nSystem.out.println(e.getClass());\n}\n";
    }
    members += "}\n";
    for Method { name, result, body, .. } in &methods {
        members += &format!("static {} {name}(int number, String text) {{\n{body}}}\n", result.name());
    }
    class(&format!("Seed{seed}"), &(members + CALLEES))
}

fn class(name: &str, members: &str) -> String {
    let mut depth = 0;
    let indent = |line: &str| {
        let indented = format!("{}{line}\n", "  ".repeat(depth - usize::from(line.starts_with('}'))));
        depth = depth + line.matches('{').count() - line.matches('}').count();
        indented
    };
    format!("package stepped;\npublic class {name} {{\n{members}}}").lines().map(indent).collect()
}
