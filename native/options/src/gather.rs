//! Reads the options from system properties and the agent's argument.

use std::collections::BTreeMap;

use crate::words::{excerpt, nearest, unquoted};
use crate::{Budget, OptionSpec, Options, TABLE};

const DEFAULT_BOUND_BYTES: u64 = 64 << 20;

impl Options {
    /// Like [`Self::gather`], for options by their bare names.
    pub fn of_settings<'a>(settings: impl IntoIterator<Item = (&'a str, &'a str)>) -> (Options, Vec<String>) {
        let property = |(name, value): (&str, &str)| (format!("calltape.{name}"), value.to_owned());
        Options::gather(&settings.into_iter().map(property).collect::<Vec<_>>(), "")
    }

    /// Reads system properties and the agent's argument, and returns a line for each mistake in them.
    ///
    /// The argument wins over `calltape.NAME`, which wins over `ulyp.NAME`. A mistaken option keeps its default.
    pub fn gather(properties: &[(String, String)], agent_argument: &str) -> (Options, Vec<String>) {
        let prefixed = |prefix: &'static str| {
            properties.iter().filter_map(move |(key, value)| {
                let (start, name) = key.split_at_checked(prefix.len())?;
                start.eq_ignore_ascii_case(prefix).then_some((start, name, value.as_str()))
            })
        };
        let argument = unquoted(agent_argument).split(';').filter(|setting| !setting.trim().is_empty());
        let argument = argument.map(|setting| setting.split_once('=').unwrap_or((setting, "")));
        let argument = argument.map(|(name, value)| ("", name.trim(), value));

        let mut mistakes = Vec::new();
        let (mut settings, mut is_after_secret) = (BTreeMap::new(), false);
        for (prefix, name, value) in prefixed("ulyp.").chain(prefixed("calltape.")).chain(argument) {
            match OptionSpec::named(name) {
                Some(spec) if prefix.is_empty() && !spec.is_secret() && has_another_option(value) => {
                    mistakes.push(format!("{} and what follows it is ignored: `;` parts options, not `,`", spec.name));
                }
                Some(spec) => {
                    is_after_secret = spec.is_secret() && prefix.is_empty();
                    settings.insert(spec.name, (spec, prefix, unquoted(value)));
                }
                // What follows a `;` in a token is part of a secret.
                None if is_after_secret && prefix.is_empty() => {
                    mistakes
                        .push("an unknown option after the token is ignored; a token with `;` needs a file".to_owned());
                }
                None => {
                    // `control-token:SECRET`, say, has no `=`.
                    let name = &excerpt(name.split([':', ' ']).next().unwrap_or_default());
                    let meant = nearest(name, TABLE.iter().map(|spec| spec.name)).unwrap_or_default();
                    mistakes.push(format!("unknown option {prefix}{name} is ignored; did you mean {prefix}{meant}?"));
                }
            }
        }
        let mut options = Options::default();
        for (spec, prefix, value) in settings.into_values() {
            match spec.apply(&mut options, value) {
                Ok(()) if spec.is_secret() => {}
                Err(reason) if spec.is_secret() => mistakes.push(format!("{prefix}{} is ignored: {reason}", spec.name)),
                Ok(()) if spec.is_switch() && value.is_empty() => options.given.push(format!("{}=true", spec.name)),
                Ok(()) => options.given.push(format!("{}={value}", spec.name)),
                Err(reason) => mistakes.push(format!("{prefix}{}={} is ignored: {reason}", spec.name, excerpt(value))),
            }
        }
        options.reconcile(&mut mistakes);
        (options, mistakes)
    }

    /// Takes back each option that cannot work with the others.
    fn reconcile(&mut self, mistakes: &mut Vec<String>) {
        let mut refuse = |name: &str, is_set: bool, reason: &str| {
            if is_set {
                mistakes.push(format!("{name} is ignored: {reason}"));
                self.given.retain(|setting| setting.split('=').next() != Some(name));
            }
        };
        if self.control_token.is_none() && self.control_token_file.is_none() {
            let reason = "it needs control-token-file or control-token, or anyone could read what is recorded";
            refuse("control-address", self.control_address.take().is_some(), reason);
        }
        if !self.control {
            refuse("control-address", self.control_address.take().is_some(), "control is false");
        }
        if !self.timestamps {
            let reason = "it needs record-timestamps";
            refuse("threshold", self.threshold.take().is_some(), reason);
            refuse("keep", self.keep.slow.is_some_and(|_| std::mem::take(&mut self.keep).is_set()), reason);
            for (name, triggers) in [("start-on", &mut self.start_on), ("dump-on", &mut self.dump_on)] {
                refuse(name, triggers.slow.is_some_and(|_| std::mem::take(triggers).is_set()), reason);
            }
        }
        if self.rerun.is_some() {
            self.budget = Budget::None;
        }
        // Each dump is as large as the tape, so without a bound a few would fill the disk.
        let is_unbounded_on_purpose = self.given.iter().any(|setting| setting.starts_with("max-size="));
        if self.max_bytes == u64::MAX && (!self.disk || self.dump_on.is_set() && !is_unbounded_on_purpose) {
            self.max_bytes = DEFAULT_BOUND_BYTES;
        }
    }
}

/// As in `methods=A.b,file=run.tape`. Such a value is never repeated, since the other option may be the token.
fn has_another_option(value: &str) -> bool {
    value
        .split(',')
        .skip(1)
        .any(|item| item.split_once('=').is_some_and(|(name, _)| OptionSpec::named(name.trim()).is_some()))
}
