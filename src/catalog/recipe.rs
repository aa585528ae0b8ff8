//! The commands that build and run one program in one cell.

use super::{CellId, Config, Model, Pairs, Target, Toolchain, Variant};
use std::borrow::Cow;

#[derive(Debug)]
pub struct Recipe<'a> {
    pub setup: &'a str,
    pub compile: String,
    pub run: String,
}

impl<'a> Recipe<'a> {
    /// `None` where the toolchain lacks the target, or a compile line for this model and language.
    pub fn new(config: &'a Config, cell: CellId, variant: Variant) -> Option<Self> {
        let (install, source) = (config.install(cell)?, variant.source);
        let driver = install.compile.get(&(variant.rules.model, source.lang()))?;
        let (toolchain, target) = config.at(cell);
        let flags = Self::flags(config, toolchain, variant);
        let compile = [driver, &flags, " repro.", &source.extension, " -o repro"].concat();
        Some(Self {
            setup: &install.setup,
            compile,
            run: Self::run_line(target, variant),
        })
    }

    /// All that recipes take from a variant: two with the same key have the same recipe in every cell.
    pub fn key(variant: Variant) -> String {
        let (source, rules) = (variant.source, &variant.rules);
        format!(
            "{:?}",
            (
                variant.rules.model,
                &source.extension,
                &rules.flags,
                &rules.opt,
                &rules.run_env
            )
        )
    }

    /// What the issue adds to the compile line, each part after a space.
    pub fn flags(config: &Config, toolchain: &Toolchain, variant: Variant) -> String {
        let family = config.families[toolchain.family].id.as_str();
        let keys = ["all", family]
            .into_iter()
            .chain((toolchain.id != family).then_some(toolchain.id.as_str()));
        let parts = keys
            .filter_map(|key| variant.rules.flags.get(key))
            .chain([&variant.rules.opt]);
        let mut flags = String::with_capacity(32);
        parts
            .map(|part| part.trim())
            .filter(|part| !part.is_empty())
            .for_each(|part| flags.extend([" ", part]));
        flags
    }

    pub fn run_line(target: &Target, variant: Variant) -> String {
        const OFFLOAD: &str = "OMP_TARGET_OFFLOAD";
        let own = &variant.rules.run_env;
        let laid_over = target
            .run_env
            .iter()
            .map(|(name, value)| (name, own.get(name).unwrap_or(value)));
        let added = own
            .iter()
            .filter(|(name, _)| !target.run_env.contains_key(*name));
        let mut line = String::with_capacity(64);
        let mut mandatory = variant.rules.model == Model::Omp;
        for (name, value) in laid_over.chain(added) {
            line.extend([name, "=", &env_value(value), " "]);
            mandatory &= name != OFFLOAD;
        }
        if mandatory {
            line.extend([OFFLOAD, "=mandatory "]);
        }
        line + "./repro"
    }

    pub fn text(&self) -> String {
        let gap = if self.setup.is_empty() { "" } else { "\n" };
        [self.setup, gap, &self.compile, "\n", &self.run].concat()
    }
}

/// A value of `run_env`: `$NAME` stays a variable, anything else that the shell reads is quoted.
fn env_value(value: &str) -> Cow<'_, str> {
    let plain = value
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"_-+=.,:/%${}".contains(&byte));
    if plain {
        value.into()
    } else {
        shell_quote(value).into()
    }
}

/// Text as one shell word that expands to itself.
pub fn shell_quote(text: &str) -> String {
    let (mut quoted, mut copied) = (String::with_capacity(text.len() + text.len() / 8 + 2), 0);
    quoted.push('\'');
    for at in memchr::memchr_iter(b'\'', text.as_bytes()) {
        quoted.extend([&text[copied..at], r"'\''"]);
        copied = at + 1;
    }
    quoted + &text[copied..] + "'"
}

/// Fills each `{{ name }}`. The error is a name that has no value.
pub fn expand(template: &str, vars: &Pairs) -> Result<String, String> {
    let (mut out, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once("{{") {
        let (name, tail) = after
            .split_once("}}")
            .ok_or_else(|| after.trim().to_owned())?;
        out.extend([
            before,
            vars.get(name.trim())
                .ok_or_else(|| name.trim().to_owned())?,
        ]);
        rest = tail;
    }
    Ok(out + rest)
}

/// The variables that a recipe reads, and neither sets itself nor finds in every shell: the reader must set them.
pub fn placeholders(recipe: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for (at, _) in recipe.match_indices('$') {
        let rest = &recipe[at + 1..];
        let inner = rest.strip_prefix('{').unwrap_or(rest);
        let end = inner
            .find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .unwrap_or(inner.len());
        let name = &inner[..end];
        let has_default = rest.starts_with('{') && !inner[end..].starts_with('}');
        let is_ambient = [
            "HOME",
            "PWD",
            "USER",
            "TMPDIR",
            "PATH",
            "LD_LIBRARY_PATH",
            "LIBRARY_PATH",
        ]
        .contains(&name);
        if name.starts_with(|c: char| !c.is_ascii_digit())
            && !(has_default || is_ambient || names.contains(&name))
            && !recipe.split_whitespace().any(|word| {
                word.strip_prefix(name)
                    .is_some_and(|rest| rest.starts_with('='))
            })
        {
            names.push(name);
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholders_are_the_variables_left_to_the_reader() {
        let recipe = "export PATH=$CUDA/bin:$PATH\nX=1\n${AFAR}/cc $X ${OPT:-2} $1 $(date) $CUDA";
        assert_eq!(placeholders(recipe), ["CUDA", "AFAR"]);
    }
}
