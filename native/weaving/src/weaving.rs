//! Reads what the weaver's `Weaving.toBytes` wrote with a `DataOutputStream`.

use crate::input::Input;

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

#[derive(Clone, Default)]
pub struct SiteFacts {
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
    /// A mocking library has rewritten its class. The weaver does not say this.
    pub is_mocked: bool,
    pub captured: u8,
    pub parameter_names: Vec<String>,
    /// Where the field is not known, this and the next name the method that is called.
    pub field_class: String,
    pub field_name: String,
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
        Some(Weaving {
            class: WovenClass { name: input.text()?, source_file: input.text()?, is_own },
            losses: input.list(Input::text)?,
            remarks: input.list(Input::text)?,
            sites: input.list(Input::site)?,
            class_file: input.0.to_vec(),
        })
    }
}

impl Input<'_> {
    fn site(&mut self) -> Option<SiteFacts> {
        Some(SiteFacts {
            kind: match self.array()? {
                [b'm'] => SiteKind::Method,
                [b'c'] => SiteKind::Catch,
                [b'w'] => SiteKind::Write,
                [b'r'] => SiteKind::ReflectiveWrite,
                [b'?'] => SiteKind::UnseenWrites,
                [code] => SiteKind::IndirectWrite(match code {
                    b'=' => Operation::Store,
                    b't' => Operation::StoreIfTrue,
                    b'x' => Operation::Exchange,
                    b'+' => Operation::Combine(Operator::Add),
                    b'|' => Operation::Combine(Operator::Or),
                    b'&' => Operation::Combine(Operator::And),
                    b'^' => Operation::Combine(Operator::Xor),
                    b'u' => Operation::Update,
                    _ => return None,
                }),
            },
            id_offset: self.int()? as usize,
            method: self.text()?,
            line: self.int()?,
            descriptor: self.text()?,
            is_static: self.array()? == [1],
            is_suspend: self.array()? == [1],
            is_mocked: false,
            captured: u8::from_be_bytes(self.array()?),
            parameter_names: self.list(Self::text)?,
            field_class: self.text()?,
            field_name: self.text()?,
        })
    }
}
