//! Finds private names in text, and replaces them.

mod names;
mod paths;
mod secrets;

pub use secrets::Secrets;

use crate::catalog::{Config, Expression, Privacy, Rule, TooCostly};
use crate::diagnostic::{Diagnostic, Place};
use crate::input::generic_names::{is_distinctive, is_generic};
use names::Names;
use std::borrow::Cow;
use std::ops::Range;

const DIR: &str = "<dir>";
const HOME: &str = "<home>";
const HOST: &str = "<host>";
const USER: &str = "<user>";

/// What a private word is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Name {
    Host,
    User,
    /// Private only with digits after it.
    Machine,
    Dir,
}

/// Private text: where it stands, and what replaces it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    pub range: Range<usize>,
    pub placeholder: &'static str,
}

/// Whether directories that only may be someone's count as private.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Message,
    /// Code and recipes may use `/tmp` and `/work/tools`: those name nobody.
    Code,
}

pub struct Redactor {
    rules: Vec<Rule>,
    /// All the rules in one search, where they can be joined.
    any_rule: Option<Expression>,
    secrets: Secrets,
    names: Names<Name>,
    public: Vec<String>,
    /// Accounts whose directories code and recipes may name.
    harmless: Vec<String>,
}

impl Redactor {
    pub fn new(config: &Config, privacy: &Privacy, mut secrets: Secrets) -> Self {
        let public = public_names(config, privacy);
        let is_public = |name: &str| public.iter().any(|known| known.eq_ignore_ascii_case(name));
        let harmless = privacy
            .public_names
            .iter()
            .cloned()
            .chain(["linuxbrew".to_owned()])
            .collect();
        secrets.finish();
        let short_hosts = secrets
            .hosts
            .iter()
            .filter_map(|host| host.split('.').next());
        let hosts = secrets
            .hosts
            .iter()
            .map(String::as_str)
            .chain(short_hosts)
            .filter(|h| !h.starts_with("localhost"));
        let learnt = (secrets.users.iter().map(|name| (name.as_str(), Name::User)))
            .chain(hosts.map(|name| (name, Name::Host)))
            .chain(secrets.odd_dirs.iter().map(|dir| (dir.as_str(), Name::Dir)))
            .filter(|(name, _)| is_distinctive(name));
        let listed = privacy
            .private_names
            .iter()
            .map(|name| (name.trim(), Name::User));
        let machines = config
            .targets
            .iter()
            .map(|target| (target.machine.as_str(), Name::Machine));
        let names = Names::new(
            listed
                .chain(learnt)
                .filter(|(name, _)| !is_public(name))
                .chain(machines),
        );
        let rules = privacy.redact.clone();
        let any_rule = Expression::any_of(rules.iter().map(|rule| &rule.pattern));
        Self {
            rules,
            any_rule,
            secrets,
            names,
            public,
            harmless,
        }
    }

    /// The catalog's own rules, then the built-in ones. Control characters become visible signs.
    pub fn redact<'t>(&self, text: &'t str) -> Result<Cow<'t, str>, Diagnostic> {
        let mut text = self.apply_rules(text)?;
        if let Cow::Owned(changed) = self.replace(&text, Scope::Message) {
            text = changed.into();
        }
        if text.bytes().fold(false, |any, byte| {
            any | (byte < b' ' && byte != b'\n' && byte != b'\t') | (byte == 0xef)
        }) {
            text = text.chars().map(visible).collect::<String>().into();
        }
        Ok(text)
    }

    /// The catalog's own rules alone.
    pub fn apply_rules<'t>(&self, text: &'t str) -> Result<Cow<'t, str>, Diagnostic> {
        let rules = if self.rules_may_match(text) {
            &self.rules[..]
        } else {
            &[]
        };
        let mut text = Cow::Borrowed(text);
        for rule in rules {
            let costly = |_| {
                rule.place
                    .error(format!("this pattern {}", TooCostly::CAUSE), TooCostly::FIX)
            };
            if let Cow::Owned(changed) =
                rule.pattern.replace(&text, &rule.replace).map_err(costly)?
            {
                text = changed.into();
            }
        }
        Ok(text)
    }

    /// The built-in rules alone.
    pub fn replace<'t>(&self, text: &'t str, scope: Scope) -> Cow<'t, str> {
        let found = self.find(text, scope);
        if found.is_empty() {
            return Cow::Borrowed(text);
        }
        let (mut out, mut copied) = (String::with_capacity(text.len()), 0);
        for Found { range, placeholder } in found {
            out.extend([&text[copied..range.start], placeholder]);
            copied = range.end;
        }
        (out + &text[copied..]).into()
    }

    /// The first text that each of the catalog's own rules would replace, and where the rule stands.
    pub fn ruled_out(&self, text: &str) -> impl Iterator<Item = (String, &Place)> {
        self.rules
            .iter()
            .filter_map(move |rule| Some((rule.pattern.find(text).ok()??, &rule.place)))
    }

    /// `false` when none of the catalog's own rules can match any piece of the text.
    pub fn rules_may_match(&self, text: &str) -> bool {
        !self.rules.is_empty()
            && self
                .any_rule
                .as_ref()
                .is_none_or(|any| any.is_match(text) != Ok(false))
    }

    /// All private text, in order and without overlaps.
    pub fn find(&self, text: &str, scope: Scope) -> Vec<Found> {
        let mut found = Vec::new();
        for path in paths::absolute_paths(text) {
            let whole = &text[path.clone()];
            let is_private = |dir: &paths::UserDir| {
                scope == Scope::Message
                    || dir.is_account
                        && !self
                            .harmless
                            .iter()
                            .any(|name| *name == whole[dir.name.clone()])
            };
            let home = paths::user_dir(whole)
                .filter(is_private)
                .map(|dir| (dir.name.end, HOME));
            let scratch = self
                .secrets
                .build_dir_in(whole)
                .or_else(|| paths::tmp_dir(whole));
            let scratch = scratch
                .filter(|_| scope == Scope::Message || !paths::is_tmp(whole))
                .map(|end| (end, DIR));
            if let Some((end, placeholder)) =
                home.into_iter().chain(scratch).max_by_key(|(end, _)| *end)
            {
                found.push(Found {
                    range: path.start..path.start + end,
                    placeholder,
                });
            }
        }
        self.names.find(text, |range, kind| {
            found.extend(self.word(text, range, kind))
        });
        found.sort_by_key(|found| (found.range.start, std::cmp::Reverse(found.range.end)));
        found.dedup_by(|next, kept| {
            let overlaps = next.range.start < kept.range.end;
            if overlaps {
                kept.range.end = kept.range.end.max(next.range.end);
            }
            overlaps
        });
        found
    }

    fn word(
        &self,
        text: &str,
        Range { start, mut end }: Range<usize>,
        kind: Name,
    ) -> Option<Found> {
        let bytes = text.as_bytes();
        if kind == Name::Machine {
            let rest = &bytes[end..];
            let infix = if rest.starts_with(b"-gpu") { 4 } else { 0 };
            let digits = rest[infix..]
                .iter()
                .take_while(|byte| byte.is_ascii_digit())
                .count();
            let tail = rest[infix + digits..]
                .iter()
                .take_while(|byte| byte.is_ascii_alphanumeric())
                .count();
            // A machine may be named after its GPU: `a100` and a digit is a node, `a100.h` a file.
            let has_domain = paths::domain_length(&text[end..]) > 0;
            if digits == 0 && !has_domain {
                return None;
            }
            end += if digits > 0 { infix + digits + tail } else { 0 };
            if digits > 0
                && self
                    .public
                    .iter()
                    .any(|name| name.eq_ignore_ascii_case(&text[start..end]))
            {
                return None;
            }
        } else if bytes.get(end).is_some_and(u8::is_ascii_alphanumeric) {
            return None;
        }
        Some(match kind {
            Name::Host | Name::Machine => Found {
                range: start..end + paths::domain_length(&text[end..]),
                placeholder: HOST,
            },
            Name::User => Found {
                range: start..end,
                placeholder: USER,
            },
            Name::Dir => Found {
                range: start..end,
                placeholder: DIR,
            },
        })
    }
}

/// A character that HTML, XML and terminals can all carry.
fn visible(c: char) -> char {
    match c {
        '\n' | '\t' => c,
        '\r' => '\n',
        '\0'..='\x1f' => char::from_u32(0x2400 + c as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}

/// What `catalog.toml` publishes anyway, in lower case.
fn public_names(config: &Config, privacy: &Privacy) -> Vec<String> {
    let urls = [&config.site.repo_url, &config.site.base_url];
    let owners = urls
        .into_iter()
        .flatten()
        .flat_map(|url| url.split(['/', '.', '~', ':']));
    let machines = config
        .targets
        .iter()
        .flat_map(|target| [&target.machine, &target.gpu, &target.isa]);
    let listed = machines.chain(&privacy.public_names).map(String::as_str);
    let ids = config
        .target_ids()
        .chain(config.family_ids())
        .chain(config.toolchain_ids());
    ids.chain(listed)
        .chain(owners)
        .map(str::to_ascii_lowercase)
        .collect()
}
