//! Keeps the page's TypeScript types equal to what the server sends. `CALLTAPE_BLESS=1` rewrites them.

use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};

use calltape_query::Answer;
use calltape_query::browse::flames::Flame;
use calltape_query::browse::timeline::Timeline;
use calltape_query::browse::{CallLines, Caller, Detail, Execution, Path, PlacedLink, Row};
use calltape_query::questions::diff::Comparison;
use calltape_query::questions::episodes::Episode;
use calltape_query::questions::exceptions::{ExceptionRow, Throws};
use calltape_query::questions::explain::Explanation;
use calltape_query::questions::find::Hit;
use calltape_query::questions::sql::Transaction;
use calltape_query::questions::stats::StatsRow;
use ts_rs::{Config, TS, TypeVisitor};

use super::list::ListPage;
use super::reports::RunSummary;
use super::snapshot::Snapshot;
use super::trees::CheckedSource;
use super::watched_tapes::TapeList;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../viewer/src/server/answers.ts");
const HEADING: &str = "// What the server sends. Generated from its types by `CALLTAPE_BLESS=1 cargo test -p calltape-cli answer_types`.\n";

/// By route.
#[derive(TS)]
#[ts(rename_all = "kebab-case")]
#[expect(dead_code, reason = "only its type is used")]
struct Answers {
    progress: Option<u64>,
    draft: Option<Vec<Flame>>,
    tapes: TapeList,
    path: Path,
    row: Row,
    page: Vec<Row>,
    call: Detail<'static>,
    recordings: ListPage,
    listed_at: Option<usize>,
    folded: Row,
    explain: Option<Explanation>,
    trail: Option<String>,
    throws: Option<Throws>,
    execution: Option<Execution>,
    source: CheckedSource,
    lines: CallLines,
    caller: Option<Caller>,
    why: Answer<PlacedLink>,
    find: Answer<Hit>,
    object: Answer<Episode>,
    summary: RunSummary,
    exceptions: Answer<ExceptionRow>,
    sql: Answer<Transaction>,
    stats: Answer<StatsRow>,
    flames: Answer<Flame>,
    timeline: Timeline,
    diff: Comparison,
}

#[derive(Default)]
struct Declarations {
    seen: HashSet<TypeId>,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + ?Sized + 'static>(&mut self) {
        if !self.seen.insert(TypeId::of::<T>()) {
            return;
        }
        if T::output_path().is_some() {
            let config = Config::new().with_large_int("number");
            let declaration = format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&config));
            let known = self.by_name.entry(T::ident(&config)).or_insert_with(|| declaration.clone());
            assert_eq!(*known, declaration, "two types have one name; give one a #[ts(rename)]");
        }
        T::visit_dependencies(self);
        T::visit_generics(self);
    }
}

#[test]
fn the_page_has_the_types_of_the_answers() {
    let mut declarations = Declarations::default();
    declarations.visit::<Answers>();
    declarations.visit::<Snapshot<'static>>();
    let whole = HEADING.to_owned() + &declarations.by_name.into_values().collect::<String>();
    let wanted: String = whole.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    if std::env::var_os("CALLTAPE_BLESS").is_some() {
        std::fs::write(FILE, &wanted).unwrap();
    }
    let found = std::fs::read_to_string(FILE).unwrap();
    assert!(found == wanted, "{HEADING}{}", similar::TextDiff::from_lines(&found, &wanted).unified_diff());
}
