//! What the weaver says of a class: a [`Report`], and then the woven class file.

use crate::input::Input;
use crate::wire::{JavaField, Wire, record};

pub struct Weaving {
    pub class: WovenClass,
    pub losses: Vec<String>,
    pub remarks: Vec<String>,
    pub sites: Vec<SiteFacts>,
    /// With a placeholder for each site's id.
    pub class_file: Vec<u8>,
}

pub struct WovenClass {
    pub name: String,
    pub source_file: String,
    pub is_own: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SiteKind {
    #[default]
    Method,
    Catch,
    Write,
    ReflectiveWrite,
    /// Through an updater, a handle or `Unsafe`. Its descriptor has the types of the expected value, of the new one and
    /// of the result, with `V` for one that it lacks.
    IndirectWrite(Operation),
    /// It makes something that can write where there is no probe, such as a setter's `MethodHandle`.
    UnseenWrites,
}

/// What an indirect write stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Store,
    /// The value, if the result is true.
    StoreIfTrue,
    /// The value, if the result is the expected one.
    Exchange,
    /// What the operator makes of the result and the value.
    Combine(Operator),
    /// What a function has made. The probe passes that as the value, and as the result whether it knows it.
    Update,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Or,
    And,
    Xor,
}

impl SiteKind {
    /// With their names in Java, and the bytes that stand for them.
    pub const ALL: [(SiteKind, &str, u8); 13] = {
        use {Operation::*, Operator::*, SiteKind::*};
        [
            (Method, "METHOD", b'm'),
            (Catch, "CATCH", b'c'),
            (Write, "WRITE", b'w'),
            (ReflectiveWrite, "REFLECTIVE_WRITE", b'r'),
            (UnseenWrites, "UNSEEN_WRITES", b'?'),
            (IndirectWrite(Store), "STORE", b'='),
            (IndirectWrite(StoreIfTrue), "STORE_IF_TRUE", b't'),
            (IndirectWrite(Exchange), "EXCHANGE", b'x'),
            (IndirectWrite(Combine(Add)), "ADD", b'+'),
            (IndirectWrite(Combine(Or)), "OR", b'|'),
            (IndirectWrite(Combine(And)), "AND", b'&'),
            (IndirectWrite(Combine(Xor)), "XOR", b'^'),
            (IndirectWrite(Update), "UPDATE", b'u'),
        ]
    };
}

impl Wire for SiteKind {
    fn read(input: &mut Input<'_>) -> Option<Self> {
        let code = u8::read(input)?;
        SiteKind::ALL.iter().find(|kind| kind.2 == code).map(|kind| kind.0)
    }

    fn in_java(name: &'static str) -> JavaField {
        JavaField { name, java_type: "SiteKind".into(), initial: None, write: "out.writeByte($.code);".into() }
    }
}

record! {
    /// A place whose probe passes an id.
    #[derive(Clone, Default)]
    pub struct SiteFacts as "Site" {
        pub kind: SiteKind,
        /// Where the placeholder lies in the class file.
        pub id_offset: usize,
        pub method: String,
        pub line: u32,
        /// Of the method, or of the field that is written; `is_static` likewise.
        pub descriptor: String,
        pub is_static: bool,
        /// Its last parameter is not recorded.
        pub is_suspend: bool,
        pub captured: u8,
        pub parameter_names: Vec<String>,
        /// Where the field is not known, this and the next name the method that is called.
        pub field_class: String,
        pub field_name: String;
        /// A mocking library has rewritten its class.
        pub is_mocked: bool
    }
}

record! {
    pub struct Report as "Report" {
        pub class_name: String,
        pub source_file: String,
        pub losses: Vec<String>,
        pub remarks: Vec<String>,
        pub sites: Vec<SiteFacts>
    }
}

impl SiteFacts {
    pub fn is_suspend_lambda(&self) -> bool {
        self.is_suspend && self.method == "invokeSuspend"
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
        let Report { class_name: name, source_file, losses, remarks, sites } = Report::read(&mut input)?;
        Some(Weaving {
            class: WovenClass { name, source_file, is_own },
            losses,
            remarks,
            sites,
            class_file: input.0.to_vec(),
        })
    }
}
