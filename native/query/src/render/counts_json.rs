//! The JSON form of what a budget has only counted.

use calltape_format::SiteId;
use calltape_format::chunk::Counted;
use calltape_format::definition::Definitions;
use serde::Serialize;
use ts_rs::TS;

use super::{Detail, counts};
use crate::Counts;
use crate::tree::definitions::{method, site};

#[derive(Default, Serialize, TS)]
#[ts(rename = "Counts")]
pub(super) struct CountsJson<'a> {
    text: String,
    methods: Vec<CountedMethod<'a>>,
    sites: Vec<CountedSite<'a>>,
    throws: u64,
}

#[derive(Serialize, TS)]
struct CountedMethod<'a> {
    class: &'a str,
    method: &'a str,
    descriptor: &'a str,
    calls: u64,
}

#[derive(Serialize, TS)]
struct CountedSite<'a> {
    class: &'a str,
    field: &'a str,
    file: &'a str,
    line: u32,
    writes: u64,
}

impl<'a> CountsJson<'a> {
    pub fn of(counts: &Counts, definitions: &'a Definitions) -> Self {
        let of_method = |(id, calls)| {
            let it = method(definitions, id);
            CountedMethod { class: &it.class, method: &it.name, descriptor: &it.descriptor, calls }
        };
        let of_site = |(id, writes)| {
            let (it, place) = site(definitions, SiteId(id));
            CountedSite {
                class: &it.field_class,
                field: &it.field_name,
                file: &place.source_file,
                line: place.line,
                writes,
            }
        };
        let json = CountsJson { text: counts::row(counts, definitions, Detail::Brief), ..CountsJson::default() };
        match counts.of {
            Counted::Calls => CountsJson { methods: counts.listed().into_iter().map(of_method).collect(), ..json },
            Counted::Writes => CountsJson { sites: counts.listed().into_iter().map(of_site).collect(), ..json },
            Counted::Throws => CountsJson { throws: counts.total(), ..json },
        }
    }
}
