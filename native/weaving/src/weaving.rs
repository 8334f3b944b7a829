//! What the weaver says of a class: a [`Report`], and then the woven class file.

use crate::input::Input;
use crate::kotlin::{KotlinClass, SourceMap};
use crate::kotlin_types::infer_types;
use crate::members::Members;
use crate::site::SiteFacts;
use crate::wire::{JavaField, Wire, record};

pub struct Weaving {
    pub class: WovenClass,
    pub losses: Vec<String>,
    pub remarks: Vec<String>,
    pub sites: Vec<SiteFacts>,
    pub members: Members,
    /// With a placeholder for each site's id.
    pub class_file: Vec<u8>,
}

#[derive(Default)]
pub struct WovenClass {
    pub name: String,
    pub source_file: String,
    pub is_own: bool,
    pub source_map: SourceMap,
}

record! {
    pub struct Report as "Report" {
        pub class_name: String,
        pub source_file: String,
        pub losses: Vec<String>,
        pub remarks: Vec<String>,
        pub sites: Vec<SiteFacts>,
        /// The name and descriptor of each method that has no row since a language's compiler made it.
        pub plumbing: Vec<String>,
        /// The `k`, `d1` and `d2` of `kotlin.Metadata`. The kind is zero for a class that has no need of them.
        pub kotlin_kind: u32,
        pub kotlin_data: Vec<String>,
        pub kotlin_strings: Vec<String>,
        /// The lines of `SourceDebugExtension`, if the class has flows.
        pub source_map: Vec<String>
    }
}

impl Weaving {
    pub fn parse(bytes: &[u8], is_own: bool) -> Option<Self> {
        let weaving = Self::parse_facts(bytes, is_own)?;
        let places = 1..=weaving.class_file.len().saturating_sub(4);
        weaving.sites.iter().all(|site| places.contains(&site.id_offset)).then_some(weaving)
    }

    /// The class file at the end may have been cut off.
    pub fn parse_facts(bytes: &[u8], is_own: bool) -> Option<Self> {
        let mut input = Input(bytes);
        let Report {
            class_name: name,
            source_file,
            losses,
            remarks,
            mut sites,
            plumbing,
            kotlin_kind,
            kotlin_data,
            kotlin_strings,
            source_map,
        } = Report::read(&mut input)?;
        let kotlin = KotlinClass::read(&name, kotlin_kind, &kotlin_data, &kotlin_strings);
        let source_map = SourceMap::parse(&source_map);
        for site in &mut sites {
            site.read_as_in_source(kotlin.as_ref());
            site.line = source_map.place(site.line).0;
        }
        let mut members = Members::new(plumbing, kotlin.as_ref());
        if source_file.ends_with(".kt") {
            members.captured_fields = infer_types((&name, &source_map), &members.unboxed_fields, &mut sites);
        }
        Some(Weaving {
            class: WovenClass { name, source_file, is_own, source_map },
            losses,
            remarks,
            sites,
            members,
            class_file: input.0.to_vec(),
        })
    }
}
